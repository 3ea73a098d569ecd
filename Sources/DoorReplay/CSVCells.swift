/// The cells of one CSV record, without their quotes and outer spaces. Nil if a quote is still open.
func cells(of line: [UInt8], separator: UInt8) -> [ArraySlice<UInt8>]? {
  let quote = UInt8(ascii: "\"")
  guard line.contains(quote) else {
    return line.split(separator: separator, omittingEmptySubsequences: false).map(trimmed)
  }
  var cells: [ArraySlice<UInt8>] = []
  var cell: [UInt8] = []
  var isQuoted = false
  var followsClosingQuote = false
  for byte in line {
    let closesQuote = isQuoted && byte == quote
    if byte == quote, isQuoted || followsClosingQuote || trimmed(cell[...]).isEmpty {
      if followsClosingQuote { cell.append(quote) }
      isQuoted.toggle()
    } else if byte == separator, !isQuoted {
      cells.append(trimmed(cell[...]))
      cell = []
    } else {
      cell.append(byte)
    }
    followsClosingQuote = closesQuote
  }
  return isQuoted ? nil : cells + [trimmed(cell[...])]
}

private func trimmed(_ cell: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
  var cell = cell
  while true {
    if cell.first == 0x20 || cell.first == 0x09 {
      cell.removeFirst()
    } else if cell.last == 0x20 || cell.last == 0x09 {
      cell.removeLast()
    } else if cell.first == 0xC2, cell.dropFirst().first == 0xA0 {
      cell.removeFirst(2)
    } else if cell.last == 0xA0, cell.dropLast().last == 0xC2 {
      cell.removeLast(2)
    } else {
      return cell
    }
  }
}
