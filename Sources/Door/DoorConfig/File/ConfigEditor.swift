import PlainText

/// Changes values in an INI file and leaves everything else as it is, comments included.
public struct ConfigEditor {
  private var lines: [[UInt8]] = []
  private let lineEnd: [UInt8]
  private let mark: [UInt8]

  /// A file in UTF-16 comes out as UTF-8.
  public init(_ bytes: [UInt8]) throws {
    // By the first line end, and past the zeros that UTF-16 puts between its bytes.
    let narrow = bytes.filter { $0 != 0 }
    let endsInReturn = narrow.firstIndex(of: 0x0A).map { $0 > 0 && narrow[$0 - 1] == 0x0D } ?? narrow.contains(0x0D)
    lineEnd = endsInReturn ? [0x0D, 0x0A] : [0x0A]
    mark = bytes.starts(with: LineReader.byteOrderMark) ? LineReader.byteOrderMark : []
    var reader = LineReader(longestLine: .max)
    var lines = [[UInt8]]()
    try reader.read(bytes) { line, _ in lines.append(line) }
    try reader.finish { line, _ in lines.append(line) }
    self.lines = lines
  }

  public var bytes: [UInt8] { mark + lines.flatMap { $0 + lineEnd } }

  public func value(of key: String, in section: String) -> String? {
    indices(of: section).compactMap { Self.entry(key, in: text(at: $0))?.value }.last
  }

  /// A new key goes below the comment that shows its default, or else below the section's heading.
  public mutating func set(_ key: String, in section: String, to value: String) {
    let own = indices(of: section)
    let new = Array("\(key) = \(value)".utf8)
    guard let heading = own.first else {
      lines += (lines.last?.isEmpty == false ? [[]] : []) + [Array("[\(section)]".utf8), new]
      return
    }
    for index in own.reversed() {
      var line = text(at: index)
      guard let range = Self.entry(key, in: line)?.range else { continue }
      let isLatin1 = !line.utf8.elementsEqual(lines[index])
      // Where there was no value, a comment may follow at once.
      line.replaceSubrange(range, with: range.isEmpty && range.upperBound < line.endIndex ? value + " " : value)
      let narrow = line.unicodeScalars.compactMap { UInt8(exactly: $0.value) }
      lines[index] = isLatin1 && narrow.count == line.unicodeScalars.count ? narrow : Array(line.utf8)
      return
    }
    let sample = own.first { Self.entry(key, in: String(text(at: $0).drop { $0 == "#" || $0 == ";" })) != nil }
    lines.insert(new, at: (sample ?? heading) + 1)
  }

  private func text(at index: Int) -> String { LineReader.text(of: lines[index]) }

  private func indices(of section: String) -> [Int] {
    var isInside = false
    return lines.indices.filter { index in
      if case .section(let name) = try? ConfigLine(text(at: index)) { isInside = name.folded == section.folded }
      return isInside
    }
  }

  private static func entry(_ key: String, in line: String) -> (value: String, range: Range<String.Index>)? {
    guard case .entry(let name, let value, let range) = try? ConfigLine(line), name.folded == key.folded else {
      return nil
    }
    return (value, range)
  }
}
