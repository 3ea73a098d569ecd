import DoorConfig
import DoorCore
import Timekeeping

/// What the Bluetooth front end is shown of the door after each step.
public struct Snapshot: Equatable, Sendable {
  /// What is to be offered, and to whom.
  public struct Access: Equatable, Sendable {
    public let settings: BluetoothSettings
    /// The role of a device that is not paired.
    public let strangers: Role
    /// The paired ones.
    public let phones: [Phone]
    public let isPairing: Bool

    public init(settings: BluetoothSettings, strangers: Role, phones: [Phone], isPairing: Bool) {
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
