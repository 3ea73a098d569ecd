/// Splits a text file into lines as it streams past, whichever way it was saved: LF, CRLF or CR;
/// UTF-8 or UTF-16, with or without a byte-order mark. The lines of a file in UTF-16 come out as UTF-8.
public struct LineReader {
  private enum Encoding {
    case bytes
    case utf16(isBigEndian: Bool)
  }

  public static let byteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]

  /// Nil until three bytes have come.
  private var encoding: Encoding?
  /// Too few to tell the encoding by, or half of a UTF-16 unit.
  private var held: [UInt8] = []
  private var narrow: LineSplitter<UInt8>
  private var wide: LineSplitter<UInt16>

  public init(longestLine: Int) {
    narrow = LineSplitter(limit: longestLine)
    wide = LineSplitter(limit: longestLine)
  }

  /// The number of the line last handed out.
  public var number: Int { narrow.number + wide.number }

  public mutating func read(_ chunk: [UInt8], into take: ([UInt8], Int) throws -> Void) throws {
    try read(chunk, isLast: false, into: take)
  }

  public mutating func finish(into take: ([UInt8], Int) throws -> Void) throws {
    try read([], isLast: true, into: take)
  }

  /// A line that is not UTF-8 is taken as Latin-1.
  public static func text(of line: some Collection<UInt8>) -> String {
    String(validating: line, as: UTF8.self) ?? String(decoding: line.map(UInt16.init), as: UTF16.self)
  }

  private mutating func read(_ chunk: [UInt8], isLast: Bool, into take: ([UInt8], Int) throws -> Void) throws {
    held += chunk
    if encoding == nil, held.count >= 3 || isLast { encoding = takeEncoding() }
    switch encoding {
    case nil:
      break
    case .bytes:
      defer { held = [] }
      try narrow.split(held, isLast: isLast, into: take)
    case .utf16(let isBigEndian):
      let units = held.withUnsafeBytes { Array($0.bindMemory(to: UInt16.self)) }
      held.removeFirst(units.count * 2)
      try wide.split(units.map(isBigEndian ? UInt16.init(bigEndian:) : UInt16.init(littleEndian:)), isLast: isLast) {
        try take(Array(String(decoding: $0, as: UTF16.self).utf8), $1)
      }
    }
  }

  private mutating func takeEncoding() -> Encoding {
    let marks: [([UInt8], Encoding)] = [
      (Self.byteOrderMark, .bytes), ([0xFF, 0xFE], .utf16(isBigEndian: false)),
      ([0xFE, 0xFF], .utf16(isBigEndian: true)),
    ]
    if let (mark, marked) = marks.first(where: { held.starts(with: $0.0) }) {
      held.removeFirst(mark.count)
      return marked
    }
    // Without a mark, UTF-16 shows by the zero in its first character.
    return held.count >= 2 && (held[0] == 0) != (held[1] == 0) ? .utf16(isBigEndian: held[0] == 0) : .bytes
  }
}

/// Finds the line ends before anything is decoded, so that no character is ever cut in two.
private struct LineSplitter<Unit: FixedWidthInteger> {
  private(set) var number: Int = 0
  private let limit: Int
  private var line: [Unit] = []
  private var followsReturn: Bool = false

  init(limit: Int) { self.limit = limit }

  mutating func split(_ units: [Unit], isLast: Bool, into take: ([Unit], Int) throws -> Void) throws {
    var start = 0
    while start < units.count {
      var end = start
      while end < units.count, units[end] != 0x0D, units[end] != 0x0A { end += 1 }
      guard line.count + end - start <= limit else {
        number += 1
        throw InputError("the line is longer than \(limit) bytes; is this a text file?")
      }
      line += units[start..<end]
      if end < units.count, units[end] == 0x0D || end > start || !followsReturn { try endLine(take) }
      followsReturn = end < units.count && units[end] == 0x0D
      start = end + 1
    }
    if isLast, !line.isEmpty { try endLine(take) }
  }

  private mutating func endLine(_ take: ([Unit], Int) throws -> Void) throws {
    number += 1
    try take(line, number)
    line.removeAll(keepingCapacity: true)
  }
}

extension [UInt8] {
  /// Without the empty ones.
  public var textLines: [String] { split { $0 == 0x0A || $0 == 0x0D }.map { LineReader.text(of: $0) } }
}
