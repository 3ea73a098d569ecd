import PlainText
import Timekeeping

/// Turns one client's writes into commands.
public struct UARTInput {
  public enum Message: Equatable {
    /// `1` or `0`.
    case digit(locks: Bool)
    case words(String, endedInSilence: Bool)
    case refused(String)
  }

  public static let longestCommand: Int = 256
  private static let silence: Span = .milliseconds(300)
  private static let digitPause: Span = .seconds(5)

  /// When silence will end the command that is arriving.
  public private(set) var deadline: Uptime?
  private var buffer: [UInt8] = []
  private var isDiscarding: Bool = false
  private var digitsResume: Uptime?

  public init() {}

  public mutating func receive(_ bytes: [UInt8], at now: Uptime) -> [Message] {
    var messages = expire(at: now).map { [$0] } ?? []
    for byte in bytes {
      if byte == 0x0A || byte == 0x0D {
        if let message = finish(inSilence: false, at: now) { messages.append(message) }
      } else if buffer.count < Self.longestCommand {
        buffer.append(byte)
      } else {
        isDiscarding = true
      }
    }
    if Self.digit(in: buffer[...]) != nil, let message = finish(inSilence: false, at: now) { messages.append(message) }
    deadline = buffer.isEmpty ? nil : now + Self.silence
    return messages
  }

  public mutating func expire(at now: Uptime) -> Message? {
    guard let deadline, now >= deadline else { return nil }
    self.deadline = nil
    return finish(inSilence: true, at: now)
  }

  /// A refused command that ended in silence may be the start of one typed slowly, such as `701`.
  public mutating func holdDigits(at now: Uptime) { digitsResume = now + Self.digitPause }

  private static func digit(in bytes: ArraySlice<UInt8>) -> Bool? {
    guard bytes.count == 1 else { return nil }
    return switch bytes.first {
    case 0x00, 0x30: false
    case 0x01, 0x31: true
    default: nil
    }
  }

  private mutating func finish(inSilence: Bool, at now: Uptime) -> Message? {
    defer {
      buffer.removeAll(keepingCapacity: true)
      isDiscarding = false
    }
    if isDiscarding {
      if inSilence { holdDigits(at: now) }
      return .refused("longer than \(Self.longestCommand) bytes")
    }
    // Phone keyboards add a space, and some apps a NUL.
    var bytes = buffer.drop { $0 == 0x20 }
    while bytes.last == 0x20 || (bytes.last == 0 && bytes.count > 1) { bytes.removeLast() }
    guard !bytes.isEmpty else { return nil }
    guard let locks = Self.digit(in: bytes) else {
      return .words(String(decoding: bytes, as: UTF8.self), endedInSilence: inSilence)
    }
    return now < digitsResume ?? now
      ? .refused("1 and 0 are ignored for 5 s after a refused command") : .digit(locks: locks)
  }
}
