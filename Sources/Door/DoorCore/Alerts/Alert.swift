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
  case fault, restarts, released
  case leftOpen = "left-open"
  case escaped
  case tagUnread = "tag-unread"
  case leftBehind = "left-behind"
  case allClear = "all-clear"
  case doorDown = "door-down"
  case doorUp = "door-up"

  /// At this priority a phone can be set to ring through its silent mode.
  public static let topPriority: Int = 5

  public var isPassage: Bool { self == .cameIn || self == .wentOut }
  /// The others come from whatever watches the daemon.
  public var isRaisedByDoor: Bool { self != .doorDown && self != .doorUp }

  /// On ntfy's scale, from 1 to 5. A `Trouble` can be more or less urgent than is usual for its alert.
  public var usualPriority: Int {
    switch self {
    case .shutOut: Self.topPriority
    case .doorDown, .jam, .indoorPetOut, .longOut, .triedLockedDoor, .restarts, .released, .leftOpen, .escaped,
      .leftBehind:
      4
    case .stillOut, .flapOpen, .sensorFailed, .lockedTooLong, .doorUp, .fault, .tagUnread: 3
    case .unknownTag, .cameIn, .wentOut, .allClear: 2
    }
  }
}
