import DoorConfig
import DoorCore
import Timekeeping

/// What the Bluetooth front end is shown of the door after each step.
public struct Snapshot: Equatable, Sendable {
  /// What is to be offered, and to whom.
  public struct Access: Equatable, Sendable {
    public let settings: BluetoothSettings
    public let strangers: StrangerRights
    public let phones: [Phone]
    public let isPairing: Bool

    public init(settings: BluetoothSettings, strangers: StrangerRights, phones: [Phone], isPairing: Bool) {
      self.settings = settings
      self.strangers = strangers
      self.phones = phones
      self.isPairing = isPairing
    }
  }

  public let access: Access
  /// The switch's word, or else the last finished move.
  public let position: Position?
  /// Like `position`, but nil while a switch that is fitted cannot be read.
  public let confirmedPosition: Position?
  public let celsius: Double?
  /// In per cent; nil without a battery.
  public let charge: UInt8?
  public let hasProblem: Bool

  public init(_ door: Door, access: Access, charge: UInt8?, hasProblem: Bool) {
    self.access = access
    position = door.latch.position
    confirmedPosition = door.rules.latch.hasSwitch ? door.latch.sensed : door.latch.position
    celsius = door.weather.temperature.value
    self.charge = charge
    self.hasProblem = hasProblem
  }
}

/// A phone that paired inside a pairing window, or was invited to the web page. It is stored, so a field may be added only as an optional.
public struct Phone: Equatable, Codable, Sendable {
  /// For an invited one, a made-up id.
  public var address: String
  public var name: String?
  public var pairedAt: WallTime
  /// The door's `Guests` know for how long.
  public var isGuest: Bool?
  /// Present if it was invited.
  public var tokenHash: String?

  public init(address: String, name: String?, pairedAt: WallTime) {
    self.address = address
    self.name = name
    self.pairedAt = pairedAt
  }

  public var isInvited: Bool { tokenHash != nil }
  public var label: String { isInvited ? name ?? address : address + (name.map { " (\($0))" } ?? "") }
  /// For a link that has proved to be this phone's.
  public var origin: Origin {
    if isInvited { return .web(label, id: address, isGuest: isGuest == true) }
    return isGuest == true ? .guest(label, id: address) : .phone(label, isPaired: true)
  }
}
