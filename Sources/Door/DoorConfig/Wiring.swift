import DoorCore

/// What is connected where. The values here are the reference wiring; nil is `auto` or `none`.
public struct Wiring: Equatable, Sendable {
  public enum Level: String, CaseIterable, Sendable { case high, low }
  public enum Bias: String, CaseIterable, Sendable { case down, up, none }

  public struct Light: Equatable, Sendable {
    public enum Chip: String, CaseIterable, Sendable { case mcp3008, mcp3002, mcp3208 }

    public var device: String = "/dev/spidev0.0"
    public var chip: Chip = .mcp3008
    public var channel: Int = 0
  }

  public struct Probe: Equatable, Sendable {
    public var id: String?
    public var resolution: Int = 9
  }

  public struct Servo: Equatable, Sendable {
    public var chip: Int?
    public var channel: Int = 0
    public var lockedAngle: Int = 180
    public var unlockedAngle: Int = 65
    public var minPulse: Int = 544
    public var maxPulse: Int = 2400

    /// Microseconds, rounded down as the Arduino's library does.
    public func pulse(atAngle angle: Int) -> Int { minPulse + (maxPulse - minPulse) * angle / 180 }
    public func angle(for position: Position) -> Int { position == .locked ? lockedAngle : unlockedAngle }
  }

  public struct Relay: Equatable, Sendable {
    public var pin: Int = 16
    public var active: Level = .high
    public var energised: Position = .locked
  }

  public struct BoltSwitch: Equatable, Sendable {
    public var pin: Int? = 17
    public var open: Level = .high
    public var bias: Bias = .down
  }

  public struct EntryLatch: Equatable, Sendable {
    public var isFitted: Bool = false
    public var servo: Servo = Servo(channel: 1)
    public var relay: Relay = Relay(pin: 21)
    public var boltSwitch: BoltSwitch = BoltSwitch(pin: 20)
  }

  public struct Contact: Equatable, Sendable {
    public var pin: Int?
    public var active: Level = .low
  }

  public struct FlapSwitches: Equatable, Sendable {
    public var outPin: Int?
    public var inPin: Int?
    public var active: Level = .low
  }

  public struct Reader: Equatable, Sendable {
    public enum Format: String, CaseIterable, Sendable {
      case em4100
      case fdxB = "fdx-b"

      /// Whether a reader of this kind can report the tag.
      public func carries(_ tag: String) -> Bool {
        self == .em4100
          ? tag.utf8.count == 10 && UInt64(tag, radix: 16) != nil : tag.utf8.count == 15 && UInt64(tag) != nil
      }
    }

    public var device: String?
    public var insideDevice: String?
    public var format: Format = .em4100

    public var devices: [String] { [device, insideDevice].compactMap { $0 } }
  }

  public struct LED: Equatable, Sendable {
    public var redPin: Int?
    public var greenPin: Int?
    public var bluePin: Int?
    public var active: Level = .high
  }

  public var light: Light = Light()
  public var probe: Probe = Probe()
  public var servo: Servo = Servo()
  public var relay: Relay = Relay()
  public var boltSwitch: BoltSwitch = BoltSwitch()
  public var entry: EntryLatch = EntryLatch()
  public var gpioChip: String?
  public var flap: FlapSwitches = FlapSwitches()
  public var reader: Reader = Reader()
  public var outside: Contact = Contact(active: .high)
  public var release: Contact = Contact()
  public var button: Contact = Contact()
  public var led: LED = LED()

  public init() {}

  /// With the entry latch in the place of the first one, so that whatever serves that serves both.
  public var ofEntryLatch: Wiring {
    var wiring = self
    (wiring.servo, wiring.relay, wiring.boltSwitch) = (entry.servo, entry.relay, entry.boltSwitch)
    wiring.entry.isFitted = false
    return wiring
  }
}
