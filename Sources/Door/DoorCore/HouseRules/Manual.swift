import Timekeeping

/// The owner's `lock` or `unlock`, in three layers: one that stands, a timed one over it, and the button's over both.
public struct Manual: Equatable, Sendable {
  public struct Timed: Equatable, Sendable {
    let position: Position
    public let period: Period

    public var endsAt: Uptime { period.endsAt ?? .zero }
  }

  private(set) var standing: Position?
  private var commanded: Timed?
  private var button: Timed?

  public static let buttonUnlock: Span = .minutes(10)

  init(memory: Memory, at now: Moment) {
    standing = memory.manual
    commanded = memory.timed.map { Timed(position: $0.position, period: Period($0.period, at: now)) }
    button = memory.button.map { Timed(position: .unlocked, period: Period($0, at: now)) }
  }

  /// The timed layer that is on top.
  public var timed: Timed? { button ?? commanded }
  public var position: Position? { timed?.position ?? standing }

  /// What follows when the timed layer on top ends.
  public var nextPosition: Position? {
    guard let button, let commanded, commanded.endsAt > button.endsAt else { return standing }
    return commanded.position
  }

  /// Whether any layer is a lock, even one that an unlock covers for now.
  public var holdsALock: Bool { standing == .locked || commanded?.position == .locked }
  /// A guest's commands always end, so one that stands is an owner's. The button is nobody's.
  public var setter: Setter? { standing != nil ? .owner : commanded?.period.setter }

  var deadline: Uptime? { earliest(button?.endsAt, commanded?.endsAt) }

  func remember(in memory: inout Memory, at now: Uptime, isExact: Bool) {
    memory.manual = standing
    memory.timed = commanded.map { Memory.Timed($0.position, period: $0.period.memory(at: now, isExact: isExact)) }
    memory.button = button?.period.memory(at: now, isExact: isExact)
  }

  mutating func command(_ position: Position?, for term: Term, at now: Moment) {
    button = nil
    if let position, term.length != nil {
      commanded = Timed(position: position, period: Period(term, from: now))
    } else {
      standing = position
      commanded = nil
    }
  }

  /// Returns whether this press began an unlock, rather than ended one.
  mutating func pressButton(at now: Moment) -> Bool {
    let unlock = Timed(position: .unlocked, period: Period(Term(length: Self.buttonUnlock), from: now))
    button = button == nil ? unlock : nil
    return button != nil
  }

  mutating func advance(to now: Moment, guests: Guests, effects: inout [Effect]) {
    commanded = commanded?.advanced(to: now, guests: guests, effects: &effects)
    button = button?.advanced(to: now, guests: guests, effects: &effects)
  }
}

extension Manual.Timed {
  /// Nil once it has ended.
  fileprivate func advanced(to now: Moment, guests: Guests, effects: inout [Effect]) -> Manual.Timed? {
    guard let period = period.advanced(to: now), guests.admit(period.setter) else {
      effects.append(.notice(.overrideEnded(position)))
      return nil
    }
    return Manual.Timed(position: position, period: period)
  }
}
