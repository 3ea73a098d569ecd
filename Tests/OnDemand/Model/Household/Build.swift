import DoorConfig
import DoorCore

/// The parts that an owner has fitted. Every other setting has its default.
public struct Build: Hashable, Sendable, CustomStringConvertible {
  public enum Part: String, Sendable {
    case flap = "flap switches"
    case reader
    case throughCoil = "a coil that reads through the door"
    case outside = "outside sensor"
    case insideReader = "inside reader"
  }

  public let parts: [Part]
  private var isOneWay: Bool = false
  /// It is `selective`, which is what it is for.
  private(set) var hasEntryLatch: Bool = false

  public static func bolt(_ parts: Part...) -> Build { Build(parts: parts) }
  public static let oneWayCatch: Build = Build(parts: [], isOneWay: true)
  public static let twoLatches: Build = Build(parts: [.flap, .reader], isOneWay: true, hasEntryLatch: true)

  public static let all: [Build] = [
    .bolt(), .bolt(.flap), .bolt(.flap, .throughCoil), .bolt(.reader), .bolt(.flap, .reader), .bolt(.outside),
    .bolt(.flap, .outside), .bolt(.reader, .outside), .bolt(.flap, .reader, .outside), .oneWayCatch,
    .twoLatches,
  ]

  public func with(_ part: Part) -> Build {
    Build(parts: parts + [part], isOneWay: isOneWay, hasEntryLatch: hasEntryLatch)
  }

  /// Whether this is `other` with one more sensor.
  public func addsOneSensor(to other: Build) -> Bool {
    isOneWay == other.isOneWay && hasEntryLatch == other.hasEntryLatch && parts.count == other.parts.count + 1
      && Set(parts).isSuperset(of: other.parts)
  }

  public var description: String {
    ([hasEntryLatch ? "Two latches, selective" : isOneWay ? "One-way catch" : "Bolt"] + parts.map(\.rawValue)).joined(
      separator: ", ")
  }

  static func tag(ofCat index: Int) -> String { "0F00A1B2C\(index)" }

  /// `edition` changes the cats' names, as an owner might.
  func rules(for habits: Habits, edition: Int = 0) throws -> Rules {
    let hasReader = parts.contains(.reader) || parts.contains(.throughCoil)
    var text = isOneWay ? "[latch]\nblocks = exit\n" : ""
    if parts.contains(.flap) { text += "[flap]\nout_gpio = 23\nin_gpio = 24\n" }
    if parts.contains(.outside) { text += "[outside]\ngpio = 26\n" }
    if hasReader { text += "[rfid]\ndevice = /dev/serial0\n" }
    if parts.contains(.throughCoil) { text += "side = both\n" }
    if hasEntryLatch { text += "selective = yes\n[entry_latch]\ndriver = servo\n" }
    if parts.contains(.insideReader) { text += "[rfid]\ninside_device = /dev/ttyUSB0\n" }
    for index in 0..<habits.allCats {
      text += "[pet Cat\(index)v\(edition)]\n"
      if hasReader || parts.contains(.insideReader) { text += "tag = \(Self.tag(ofCat: index))\n" }
      if habits.isKitten(index) { text += "indoor = yes\n" }
    }
    return try ConfigFile(Array(text.utf8), path: "model").settings.rules
  }
}
