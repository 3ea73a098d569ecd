import DoorCore
import Timekeeping

/// Where the bolt really is, and whether a jam excuses that.
struct Bolt {
  private(set) var position: Position = .unlocked
  /// Where it was at the look before.
  private(set) var previous: Position = .unlocked
  /// It has not moved since it was jammed, so the door cannot know that it is free.
  private(set) var maySeemJammed: Bool = false
  private(set) var isJammed: Bool = false
  private var freeFor: Count = Count()

  /// After a jam the door tries again once a minute to unlock, and every five minutes to lock.
  func canMove(to goal: Position) -> Bool {
    !isJammed && (!maySeemJammed || freeFor.least >= .seconds(goal == .unlocked ? 75 : 320))
  }

  mutating func advance(to new: Position, by lapse: Lapse) {
    (previous, position) = (position, new)
    freeFor.add(lapse, unbrokenWhile: !isJammed)
    if !isJammed, previous != position { maySeemJammed = false }
  }

  mutating func note(jam isOn: Bool) {
    isJammed = isOn
    if isOn { maySeemJammed = true }
  }
}
