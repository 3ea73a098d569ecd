import PlainText
import Timekeeping

public struct Pet: Equatable, Sendable {
  public var name: String
  public var tag: String?
  /// As the config has it; `IndoorPets` knows what holds now.
  public var isIndoor: Bool = false
  /// As the config has it; `PetCurfews` knows what holds now.
  public var curfew: [Curfew.Window] = []
  /// How long it may be outside before the owner is told. Zero is never.
  public var outAlert: Span = .hours(12)
  /// It has no section in the config, and its name is only a number.
  public let isUnnamed: Bool

  public init(name: String, tag: String? = nil, isUnnamed: Bool = false) {
    self.isUnnamed = isUnnamed
    self.name = name
    self.tag = tag
  }
}

public enum Tag {
  /// A reader with nothing in range can invent a frame of all zeros or all ones, and its checksum is then right.
  public static func isNoise(_ tag: String) -> Bool {
    tag.utf8.allSatisfy { $0 == UInt8(ascii: "0") } || tag.utf8.allSatisfy { $0 == UInt8(ascii: "F") }
  }

  /// The number that is printed on a collar tag: the low 32 bits of what a reader reports, in decimal.
  public static func printedNumber(of tag: String) -> String? {
    guard tag.utf8.count == 10, let number = UInt64(tag, radix: 16) else { return nil }
    return (number & 0xFFFF_FFFF).zeroPadded(to: 10)
  }

  public static func isSame(_ one: String, _ other: String) -> Bool {
    one == other || printedNumber(of: one) == other || printedNumber(of: other) == one
  }
}

extension Rules {
  /// The config may give a tag as the reader reports it, or as it is printed.
  public func pet(wearing tag: String) -> Pet? {
    if let pet = pets.first(where: { $0.tag == tag }) { return pet }
    return Tag.printedNumber(of: tag).flatMap { printed in pets.first { $0.tag == printed } }
  }
}
