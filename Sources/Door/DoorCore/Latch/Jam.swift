/// Whether the bolt is jammed. Being wanted where it is stuck proves nothing, so only movement ends a jam.
struct Jam: Sendable {
  /// The position that could not be reached.
  private(set) var shortOf: Position?
  /// Attempts that failed since the switch last changed, whichever commands they served.
  var failuresInPlace: Int = 0
  private var hasMovedSince: Bool = false

  init(shortOf goal: Position?) { shortOf = goal }

  func isFreed(sensed: Position?) -> Bool { hasMovedSince || sensed == shortOf }

  mutating func begin(shortOf goal: Position, effects: inout [Effect]) {
    hasMovedSince = false
    if goal != shortOf { effects.append(.notice(.jammed(wanted: goal))) }
    shortOf = goal
  }

  mutating func end() { shortOf = nil }

  mutating func noteMovement() {
    failuresInPlace = 0
    hasMovedSince = true
  }
}
