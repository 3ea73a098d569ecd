/// Splits a text file into lines as it streams past, whichever way it was saved: LF, CRLF or CR;
/// UTF-8 or UTF-16, with or without a byte-order mark.
public struct LineReader {
  private enum Encoding { case undecided, bytes, utf16Little, utf16Big }

  public static let byteOrderMark: [UInt8] = [0xEF, 0xBB, 0xBF]

  /// The number of the line last handed out.
  public private(set) var number: Int = 0
  private let limit: Int
  private var encoding: Encoding = .undecided
  private var held: [UInt8] = []
  private var line: [UInt8] = []
  private var highSurrogate: UInt16?
  private var followsReturn: Bool = false

  public init(longestLine: Int) { limit = longestLine }

  public mutating func read(_ chunk: [UInt8], into take: ([UInt8], Int) throws -> Void) throws {
    var chunk = chunk
    if encoding != .bytes {
      held += chunk
      guard encoding != .undecided || held.count >= 3 else { return }
      if encoding == .undecided { decideEncoding() }
      chunk = drainHeld()
    }
    for byte in chunk {
      if byte == 0x0D || (byte == 0x0A && !followsReturn) {
        try endLine(take)
      } else if byte != 0x0A {
        guard line.count < limit else {
          number += 1
          throw InputError("the line is longer than \(limit) bytes; is this a text file?")
        }
        line.append(byte)
      }
      followsReturn = byte == 0x0D
    }
  }

  public mutating func finish(into take: ([UInt8], Int) throws -> Void) throws {
    if encoding == .undecided {
      decideEncoding()
      try read(drainHeld(), into: take)
    }
    if !line.isEmpty { try endLine(take) }
  }

  /// A line that is not UTF-8 is taken as Latin-1.
  public static func text(of line: some Collection<UInt8>) -> String {
    let decoded = String(decoding: line, as: UTF8.self)
    return decoded.utf8.elementsEqual(line)
      ? decoded : String(String.UnicodeScalarView(line.map { Unicode.Scalar($0) }))
  }

  private mutating func endLine(_ take: ([UInt8], Int) throws -> Void) throws {
    number += 1
    try take(line, number)
    line.removeAll(keepingCapacity: true)
  }

  private mutating func decideEncoding() {
    let marks: [([UInt8], Encoding)] = [
      (Self.byteOrderMark, .bytes), ([0xFF, 0xFE], .utf16Little), ([0xFE, 0xFF], .utf16Big),
    ]
    if let (mark, marked) = marks.first(where: { held.starts(with: $0.0) }) {
      encoding = marked
      held.removeFirst(mark.count)
    } else if held.count >= 2, (held[0] == 0) != (held[1] == 0) {
      encoding = held[0] == 0 ? .utf16Big : .utf16Little
    } else {
      encoding = .bytes
    }
  }

  private mutating func drainHeld() -> [UInt8] {
    defer { held.removeFirst(encoding == .bytes ? held.count : held.count & ~1) }
    guard encoding != .bytes else { return held }
    let (low, high) = encoding == .utf16Little ? (0, 1) : (1, 0)
    var units = highSurrogate.map { [$0] } ?? []
    for index in stride(from: 0, to: held.count - 1, by: 2) {
      units.append(UInt16(held[index + high]) << 8 | UInt16(held[index + low]))
    }
    highSurrogate = units.last.map(UTF16.isLeadSurrogate) == true ? units.removeLast() : nil
    return Array(String(decoding: units, as: UTF16.self).utf8)
  }
}

extension [UInt8] {
  /// Without the empty ones.
  public var textLines: [String] { split { $0 == 0x0A || $0 == 0x0D }.map { LineReader.text(of: $0) } }
}
