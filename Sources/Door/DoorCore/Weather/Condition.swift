import Timekeeping

/// A state such as "dark" that begins or ends only after the readings have agreed for a delay.
public struct Condition: Equatable, Sendable {
  /// Nil until the first good reading.
  public private(set) var state: Bool?
  /// When the state will flip if the readings stay as they are.
  public private(set) var flipsAt: Uptime?
  /// How long the readings had to agree before this update flipped the state; otherwise zero.
  public private(set) var heldFor: Span = .zero
  private var disagreement: Stopwatch?
  /// How long the readings had disagreed before a restart. The first reading decides whether they still do.
  private var carried: Span?

  init(_ state: Bool?) { self.state = state }

  init(restoring state: Bool?, turningFor: Span?) {
    self.state = state
    carried = turningFor ?? .zero
  }

  func turningFor(at now: Uptime, isExact: Bool) -> Span? {
    guard let disagreement else { return carried == .zero ? nil : carried }
    return disagreement.storedUnlessZero(at: now, isExact: isExact)
  }

  public var isActive: Bool { state == true }

  /// Whether it is settled, and such a reading leaves it so.
  func stands(begins: Bool, ends: @autoclosure () -> Bool) -> Bool {
    guard case nil = flipsAt, let state else { return false }
    return state ? !ends() : !begins
  }

  mutating func update(
    first: Bool, begins: Bool, ends: @autoclosure () -> Bool, delays: (begin: Span, end: Span), at now: Uptime
  ) {
    guard let active = state else {
      self = Condition(first)
      return
    }
    guard active ? ends() : begins else {
      self = Condition(active)
      return
    }
    let stopwatch = disagreement ?? carried.map { Stopwatch(showing: $0, at: now) } ?? Stopwatch(startedAt: now)
    let delay = active ? delays.end : delays.begin
    let due = stopwatch.reaches(delay) ?? now
    if now >= due {
      self = Condition(!active)
      heldFor = delay
    } else {
      disagreement = stopwatch
      flipsAt = due
      heldFor = .zero
    }
  }
}
