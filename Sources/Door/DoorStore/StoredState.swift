import DoorConfig
import DoorCore
import DoorProtocol

/// The contents of state.json. It changes only as `Memory` may.
public struct StoredState: Equatable, Codable, Sendable {
  /// A button in an alert that is open, which has not been pressed.
  public struct Button: Equatable, Codable, Sendable {
    public let code: String
    public let subject: String
    public let offer: Trouble.Offer

    public init(code: String, subject: String, offer: Trouble.Offer) {
      self.code = code
      self.subject = subject
      self.offer = offer
    }
  }

  public static let currentVersion: Int = 2

  public private(set) var version: Int = StoredState.currentVersion
  public var door: Memory = Memory()
  public var overrides: [String: Configuration.Override] = [:]
  public var petChanges: [PetChange]?
  public var access: Access.Stored = Access.Stored()
  public var alerts: [AlertWatch.Record] = []
  public var buttons: [Button] = []
  public var runs: Runs = Runs()
  /// Present while there is a `petdoor-notify` to take them.
  public var outbox: AlertBatch?
  /// When it was written, for a door that tracks its pets.
  public var lastSeen: LifeSign?
  /// Why the state before this one could not be used, until the owner has seen to that.
  public var lostBecause: String?
  /// Only in a backup: the name of the time zone that its curfew went by.
  public var zone: String?

  public init() {}
}
