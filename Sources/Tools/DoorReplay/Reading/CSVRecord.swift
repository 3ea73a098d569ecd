import PlainText

/// The cells of one CSV record, without their quotes and outer spaces. It is used again for each row, because a year has
/// half a million.
struct CSVRecord {
  let separator: UInt8
  private(set) var bytes: [UInt8] = []
  /// Where each cell is in `bytes`.
  private(set) var cells: [Range<Int>] = []

  init(separator: UInt8) { self.separator = separator }

  /// Empty past the end of a short row.
  subscript(column: Int) -> Range<Int> { column < cells.count ? cells[column] : 0..<0 }

  func text(_ column: Int) -> String { String(cell: bytes[self[column]]) }
  var texts: [String] { cells.indices.map(text) }

  /// Returns false if a quote is still open.
  mutating func load(_ line: [UInt8]) -> Bool {
    bytes.removeAll(keepingCapacity: true)
    cells.removeAll(keepingCapacity: true)
    var start = 0
    for index in line.indices {
      if line[index] == UInt8(ascii: "\"") { return loadQuoted(line) }
      guard line[index] == separator else { continue }
      cells.append(trimmed(start..<index, in: line))
      start = index + 1
    }
    cells.append(trimmed(start..<line.count, in: line))
    bytes += line
    return true
  }

  private mutating func loadQuoted(_ line: [UInt8]) -> Bool {
    guard let unquoted = unquote(line, separator: separator) else { return false }
    cells.removeAll(keepingCapacity: true)
    for cell in unquoted {
      bytes += cell
      cells.append(trimmed(bytes.count - cell.count..<bytes.count, in: bytes))
    }
    return true
  }
}

extension String {
  /// Excel's plain CSV is not in UTF-8, so its degree sign arrives as the mark for a byte that cannot be read.
  init(cell bytes: ArraySlice<UInt8>) {
    self.init(decoding: bytes, as: UTF8.self)
    guard unicodeScalars.contains("\u{FFFD}") else { return }
    for letter in ["C", "F"] { replace("\u{FFFD}\(letter)", with: "°\(letter)") }
  }
}

private func unquote(_ line: [UInt8], separator: UInt8) -> [[UInt8]]? {
  let quote = UInt8(ascii: "\"")
  var cells: [[UInt8]] = []
  var cell: [UInt8] = []
  var isQuoted = false
  var followsClosingQuote = false
  for byte in line {
    let closesQuote = isQuoted && byte == quote
    if byte == quote, isQuoted || followsClosingQuote || trimmed(cell.indices, in: cell).isEmpty {
      if followsClosingQuote { cell.append(quote) }
      isQuoted.toggle()
    } else if byte == separator, !isQuoted {
      cells.append(cell)
      cell = []
    } else {
      cell.append(byte)
    }
    followsClosingQuote = closesQuote
  }
  return isQuoted ? nil : cells + [cell]
}

/// Without spaces, tabs and no-break spaces.
private func trimmed(_ cell: Range<Int>, in line: [UInt8]) -> Range<Int> {
  var start = cell.lowerBound
  var end = cell.upperBound
  while start < end {
    if line[start] == 0x20 || line[start] == 0x09 {
      start += 1
    } else if line[end - 1] == 0x20 || line[end - 1] == 0x09 {
      end -= 1
    } else if line[start] == 0xC2, end - start >= 2, line[start + 1] == 0xA0 {
      start += 2
    } else if line[end - 1] == 0xA0, end - start >= 2, line[end - 2] == 0xC2 {
      end -= 2
    } else {
      break
    }
  }
  return start..<end
}
