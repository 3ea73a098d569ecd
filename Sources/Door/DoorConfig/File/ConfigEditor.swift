import PlainText

/// Changes values in an INI file and leaves everything else as it is, comments included.
public struct ConfigEditor {
  private var lines: [String] = []
  private let lineEnd: [UInt8]
  private let mark: [UInt8]

  /// The result is in UTF-8.
  public init(_ stored: [UInt8]) throws {
    let bytes = stored.upgradedToUTF8
    let endsInReturn = bytes.firstIndex(of: 0x0A).map { $0 > 0 && bytes[$0 - 1] == 0x0D } ?? bytes.contains(0x0D)
    lineEnd = endsInReturn ? [0x0D, 0x0A] : [0x0A]
    mark = bytes.starts(with: LineReader.byteOrderMark) ? LineReader.byteOrderMark : []
    var reader = LineReader(longestLine: .max)
    var lines: [String] = []
    try reader.read(bytes) { line, _ in lines.append(String(decoding: line, as: UTF8.self)) }
    try reader.finish { line, _ in lines.append(String(decoding: line, as: UTF8.self)) }
    self.lines = lines
  }

  public var bytes: [UInt8] { mark + lines.flatMap { Array($0.utf8) + lineEnd } }

  public func value(of key: String, in section: String) -> String? {
    indices(of: section).compactMap { Self.entry(key, in: lines[$0])?.value }.last
  }

  /// A new key goes below the comment that shows its default, or else below the section's heading.
  public mutating func set(_ key: String, in section: String, to value: String) {
    let own = indices(of: section)
    let new = "\(key) = \(value)"
    guard let heading = own.first else {
      add(section: section)
      return lines.append(new)
    }
    for index in own.reversed() {
      guard let range = Self.entry(key, in: lines[index])?.range else { continue }
      // Where there was no value, a comment may follow at once.
      let needsSpace = range.isEmpty && range.upperBound < lines[index].endIndex
      lines[index].replaceSubrange(range, with: needsSpace ? value + " " : value)
      // Earlier lines of a key that may be repeated would add to the new value.
      for earlier in own where earlier < index && Self.entry(key, in: lines[earlier]) != nil {
        lines[earlier] = "# " + lines[earlier]
      }
      return
    }
    let sample = own.first { Self.entry(key, in: String(lines[$0].drop { $0 == "#" || $0 == ";" })) != nil }
    lines.insert(new, at: (sample ?? heading) + 1)
  }

  /// This does nothing if the file has that section.
  public mutating func add(section: String) {
    guard indices(of: section).isEmpty else { return }
    lines += (lines.last?.isEmpty == false ? [""] : []) + ["[\(section)]"]
  }

  /// Puts another key in its place, and keeps the line's comment.
  public mutating func replace(_ key: String, in section: String, with newKey: String, value: String) {
    for index in indices(of: section) {
      guard let range = Self.entry(key, in: lines[index])?.range else { continue }
      let rest = lines[index][range.upperBound...].drop { !$0.isBlank }
      lines[index] = "\(newKey) = \(value)\(rest)"
    }
  }

  private func indices(of section: String) -> [Int] {
    var isInside = false
    return lines.indices.filter { index in
      if case .section(let name) = try? ConfigLine(lines[index]) { isInside = Self.plain(name) == Self.plain(section) }
      return isInside
    }
  }

  /// As the parser reads a heading: a pet's name may be in quotes, and a dash in it is not a space.
  private static func plain(_ heading: String) -> [String] {
    guard heading.words.first?.folded == "pet" else { return [heading.folded] }
    return ["pet"] + heading.dropFirst(3).trimmed.unquoted.lowercased().words
  }

  private static func entry(_ key: String, in line: String) -> (value: String, range: Range<String.Index>)? {
    guard case .entry(let name, let value, let range) = try? ConfigLine(line), name.folded == key.folded else {
      return nil
    }
    return (value, range)
  }
}
