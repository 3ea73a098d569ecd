import PlainText

/// The control socket takes one command a line, and answers each with these lines.
public enum ControlLine: Equatable, Sendable {
  case output(String)
  case note(String)
  /// The reply as a phone would get it; only for a connection that has shown a token.
  case field(Field)
  case end(ExitStatus)

  public static let defaultSocket: String = "/run/petdoor/control"
  public static let longestCommand: Int = 4096

  public init?(_ bytes: ArraySlice<UInt8>) {
    guard let colon = bytes.firstIndex(of: UInt8(ascii: ":")) else { return nil }
    let text = String(decoding: bytes[(colon + 1)...], as: UTF8.self)
    switch String(decoding: bytes[..<colon], as: UTF8.self) {
    case "out": self = .output(text)
    case "err": self = .note(text)
    case "key":
      let key = text.utf8.prefix { $0 != UInt8(ascii: ":") }
      self = .field(
        Field(String(decoding: key, as: UTF8.self), String(decoding: text.utf8.dropFirst(key.count + 1), as: UTF8.self))
      )
    case "exit": self = .end(Int32(text).flatMap(ExitStatus.init) ?? .failed)
    default: return nil
    }
  }

  public var bytes: [UInt8] {
    switch self {
    case .output(let text): Array("out:\(text.printable)\n".utf8)
    case .note(let text): Array("err:\(text.printable)\n".utf8)
    case .field(let field): Array("key:\(field.key.printable):\(field.value.printable)\n".utf8)
    case .end(let status): Array("exit:\(status.rawValue)\n".utf8)
    }
  }
}

/// Collects a socket's bytes and hands out whole lines.
public struct LineBuffer {
  private var bytes: [UInt8] = []
  private var start: Int = 0

  public init() {}

  /// Bytes that have not been handed out.
  public var count: Int { bytes.count - start }

  public mutating func append(_ more: [UInt8]) {
    bytes = bytes[start...] + more
    start = 0
  }

  public mutating func next() -> ArraySlice<UInt8>? {
    guard let end = bytes[start...].firstIndex(of: 0x0A) else { return nil }
    defer { start = end + 1 }
    return bytes[start..<end]
  }
}
