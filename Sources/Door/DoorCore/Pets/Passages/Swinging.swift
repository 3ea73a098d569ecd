import Timekeeping

/// What the other sensors notice while the flap swings, from its first edge until it has settled.
struct Swinging: Sendable {
  let began: Moment
  let firstSwing: Swing
  /// Whether a two-way bolt has seemed locked throughout, and whether it surely was.
  var seemsBarred: Bool
  var isSurelyBarred: Bool
  /// The outside sensor had seen something in time to open a locked door.
  let sensorHadTripped: Bool
  /// The door was open only because someone had asked in.
  var wasLetIn: Bool = false
  /// Heard during an outward swing, so probably leaving rather than asking in.
  var leaving: [Caller] = []
  /// The one pet that was waiting at the inside reader when it began.
  var waitingInside: String?
  var readInside: Set<String> = []

  func mayBePassing(_ way: Swing) -> Bool { firstSwing == way && !seemsBarred }

  mutating func follow(_ change: RosterChange) {
    leaving = leaving.compactMap { $0.following(change) }
    waitingInside = waitingInside.flatMap(change.newName)
    readInside = Set(readInside.compactMap(change.newName))
  }
}
