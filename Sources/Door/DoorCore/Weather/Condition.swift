import Timekeeping

/// A state such as "dark" that begins or ends only after the readings have agreed for a delay.
public struct Condition: Equatable, Sendable {
  /// Nil until the first good reading.
  public private(set) var state: Bool?
  /// When the state will flip if the readings stay as they are.
  public private(set) var flipsAt: Uptime?
  /// How long the readings had to agree before this update flipped the state; otherwise zero.
  public private(set) var heldFor: Span = .zero
  private var disagreeingSince: Uptime?

  init(_ state: Bool?) { self.state = state }

  public var isActive: Bool { state == true }

  /// Whether it is settled, and such a reading leaves it so.
  func stands(begins: Bool, ends: Bool) -> Bool { flipsAt == nil && state.map { $0 ? !ends : !begins } == true }

  mutating func update(first: Bool, begins: Bool, ends: Bool, delays: (begin: Span, end: Span), at now: Uptime) {
    guard let active = state else {
      self = Condition(first)
      return
    }
    guard active ? ends : begins else {
      self = Condition(active)
      return
    }
    let since = disagreeingSince ?? now
    let due = since + (active ? delays.end : delays.begin)
    if now >= due {
      self = Condition(!active)
      heldFor = due - since
    } else {
      disagreeingSince = since
      flipsAt = due
      heldFor = .zero
    }
  }
}
