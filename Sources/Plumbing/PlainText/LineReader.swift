/// Splits UTF-8 into lines as it streams past, whether they end in LF, CRLF or CR. A byte-order mark is left out.
public struct LineReader {
  public static let byteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]

  /// The number of the line last handed out.
  public private(set) var number: Int = 0
  private let limit: Int
  private var line: [UInt8] = []
  private var followsReturn: Bool = false

  public init(longestLine: Int) { limit = longestLine }

  public mutating func read(_ chunk: [UInt8], into take: ([UInt8], Int) throws -> Void) throws {
    var start = 0
    while start < chunk.count {
      var end = start
      while end < chunk.count, chunk[end] != 0x0D, chunk[end] != 0x0A { end += 1 }
      guard line.count + end - start <= limit else {
        number += 1
        throw InputError("the line is longer than \(limit) bytes; is this a text file?")
      }
      line += chunk[start..<end]
      if end < chunk.count, chunk[end] == 0x0D || end > start || !followsReturn { try endLine(take) }
      followsReturn = end < chunk.count && chunk[end] == 0x0D
      start = end + 1
    }
  }

  public mutating func finish(into take: ([UInt8], Int) throws -> Void) throws {
    if !line.isEmpty { try endLine(take) }
  }

  private mutating func endLine(_ take: ([UInt8], Int) throws -> Void) throws {
    number += 1
    if number == 1, line.starts(with: Self.byteOrderMark) { line.removeFirst(Self.byteOrderMark.count) }
    try take(line, number)
    line.removeAll(keepingCapacity: true)
  }
}

extension [UInt8] {
  /// Without the empty ones.
  public var textLines: [String] {
    let text = dropFirst(starts(with: LineReader.byteOrderMark) ? LineReader.byteOrderMark.count : 0)
    return text.split { $0 == 0x0A || $0 == 0x0D }.map { String(decoding: $0, as: UTF8.self) }
  }
}
