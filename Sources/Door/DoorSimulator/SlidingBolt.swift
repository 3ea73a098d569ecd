import DoorCore
import Timekeeping

/// A bolt that takes time to travel, and can jam.
public struct SlidingBolt: Sendable {
  public private(set) var position: Position
  public private(set) var isJammed: Bool
  public private(set) var target: Position?
  private(set) var arrival: Uptime?

  init(at position: Position, isJammed: Bool = false) {
    self.position = position
    self.isJammed = isJammed
  }

  /// Nil lets it stay where it is.
  mutating func drive(to goal: Position?, rule: LatchRule, at now: Uptime) {
    let travel = min(Span.milliseconds(300), .milliseconds(rule.travelTime.milliseconds / 2))
    let isUnderWay = goal == target && arrival != nil
    target = goal
    arrival = isJammed || goal == nil || goal == position ? nil : isUnderWay ? arrival : now + travel
  }

  mutating func jam(_ isOn: Bool, rule: LatchRule, at now: Uptime) {
    isJammed = isOn
    drive(to: target, rule: rule, at: now)
  }

  /// Returns where it is, if it has just got there.
  mutating func takeArrival(at now: Uptime) -> Position? {
    guard let due = arrival, due <= now, let target else { return nil }
    position = target
    arrival = nil
    return target
  }
}
