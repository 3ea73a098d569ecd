/// What the owner may want to be told at once.
public enum Alert: String, Codable, CaseIterable, Sendable {
  case cameIn = "came-in"
  case wentOut = "went-out"
  case stillOut = "still-out"
  case triedLockedDoor = "tried-locked-door"
  case unknownTag = "unknown-tag"
  case jam
  case sensorFailed = "sensor-failed"
  case lockedTooLong = "locked-too-long"
  case flapOpen = "flap-open"
  case shutOut = "shut-out"
  case longOut = "long-out"
  case indoorPetOut = "indoor-pet-out"
  case doorDown = "door-down"
  case doorUp = "door-up"

  public var isPassage: Bool { self == .cameIn || self == .wentOut }
  /// The others come from whatever watches the daemon.
  public var isRaisedByDoor: Bool { self != .doorDown && self != .doorUp }
}
