import DoorConfig
import DoorCore
import PlainText

/// Finds tags in a reader's bytes. After noise it tries each later byte as the start of a frame.
public struct TagFrames {
  private enum Match {
    case incomplete, noise
    case tag(String, length: Int)
  }

  /// Bytes thrown away since the last good frame.
  public private(set) var noise: Int = 0
  /// The last good frame was an ID-20LA's or a WL-134's, neither of which repeats a tag that stays in range.
  public private(set) var isSentOnce: Bool = false
  private let format: Wiring.Reader.Format
  private var held: [UInt8] = []

  private static let longestRepeatedFrame: Int = 14

  public init(format: Wiring.Reader.Format) { self.format = format }

  public mutating func read(_ bytes: [UInt8]) -> [String] {
    var tags: [String] = []
    var rest = (held.isEmpty ? bytes : held + bytes)[...]
    scan: while let first = rest.first {
      let frame = first == 0x02 ? Array(rest.prefix(30)) : []
      switch first != 0x02 ? .noise : format == .em4100 ? Self.collarTag(frame) : Self.microchip(frame) {
      case .incomplete:
        break scan
      case .noise:
        rest.removeFirst()
        noise += 1
      case .tag(let tag, let length) where Tag.isNoise(tag):
        rest.removeFirst(length)
        noise += length
      case .tag(let tag, let length):
        tags.append(tag)
        isSentOnce = length > Self.longestRepeatedFrame
        rest.removeFirst(length)
        noise = 0
      }
    }
    held = Array(rest)
    return tags
  }

  /// STX, five bytes and their XOR in hex, ETX. An ID-20LA puts CR LF before the ETX, and some boards send the XOR
  /// as one raw byte.
  private static func collarTag(_ frame: [UInt8]) -> Match {
    guard frame.count >= 13 else { return .incomplete }
    if frame[12] == 0x03, let number = hex(frame[1...10]), xor(ofBytesOf: number) == frame[11] {
      return .tag(capitals(frame[1...10]), length: 13)
    }
    guard frame.count >= 14 else { return .incomplete }
    let ending: [UInt8] = frame[13] == 0x0D ? [0x0D, 0x0A, 0x03] : [0x03]
    guard let number = hex(frame[1...12]) else { return .noise }
    guard frame.count >= 13 + ending.count else { return .incomplete }
    guard frame[13...].starts(with: ending), xor(ofBytesOf: number) == 0 else { return .noise }
    return .tag(capitals(frame[1...10]), length: 13 + ending.count)
  }

  /// STX, id and country in hex with the lowest digit first, 12 more bytes, the XOR of all those, its
  /// complement, and ETX (or BEL for an HDX tag).
  private static func microchip(_ frame: [UInt8]) -> Match {
    guard frame.count == 30 else { return .incomplete }
    let sum = frame[1...26].reduce(0, ^)
    guard frame[27] == sum, frame[28] == ~sum, frame[29] == 0x03 || frame[29] == 0x07,
      let id = hex(frame[1...10].reversed()), let country = hex(frame[11...14].reversed()),
      id < 1_000_000_000_000, country < 1000
    else { return .noise }
    return .tag(country.zeroPadded(to: 3) + id.zeroPadded(to: 12), length: 30)
  }

  private static func xor(ofBytesOf number: Int) -> UInt8 {
    (0..<6).reduce(0) { $0 ^ UInt8(truncatingIfNeeded: number >> (8 * $1)) }
  }

  /// This and `capitals` work on bytes, because a pet is waiting and `Character` is slow.
  private static func hex(_ digits: some Sequence<UInt8>) -> Int? {
    var number = 0
    for digit in digits {
      switch digit {
      case UInt8(ascii: "0")...UInt8(ascii: "9"): number = number << 4 | Int(digit - UInt8(ascii: "0"))
      case UInt8(ascii: "A")...UInt8(ascii: "F"): number = number << 4 | Int(digit - UInt8(ascii: "A") + 10)
      case UInt8(ascii: "a")...UInt8(ascii: "f"): number = number << 4 | Int(digit - UInt8(ascii: "a") + 10)
      default: return nil
      }
    }
    return number
  }

  private static func capitals(_ hexDigits: ArraySlice<UInt8>) -> String {
    String(decoding: hexDigits.map { $0 >= UInt8(ascii: "a") ? $0 - 0x20 : $0 }, as: UTF8.self)
  }
}
