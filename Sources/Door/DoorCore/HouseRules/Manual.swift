import Timekeeping

/// A `lock` or `unlock`, in layers: one that stands, timed ones over it, and the button's over them all.
public struct Manual: Equatable, Sendable {
  public struct Timed: Equatable, Sendable {
    let position: Position
    public let period: Period

    public var endsAt: Uptime { period.endsAt ?? .zero }
  }

  private(set) var standing: Position?
  private var standingSetter: Setter
  /// The one on top is last, and each ends before the one below it.
  private var commanded: [Timed]
  private var button: Timed?

  public static let buttonUnlock: Span = .minutes(10)
  /// More than a person would pile up, so that a program cannot fill the state file.
  private static let mostLayers: Int = 8

  init(memory: Memory, at now: Moment) {
    standing = memory.manual
    standingSetter = memory.manualSetter ?? .owner
    // One that is stored without its length is damaged, and would never end.
    commanded = memory.timed.filter { $0.period.duration != nil }.map {
      Timed(position: $0.position, period: Period($0.period, at: now))
    }
    button = memory.button.flatMap {
      $0.duration == nil ? nil : Timed(position: .unlocked, period: Period($0, at: now))
    }
  }

  /// The timed layer that is on top.
  public var timed: Timed? { button ?? commanded.last }
  public var position: Position? { button?.position ?? commanded.last?.position ?? standing }

  /// What follows when the timed layer on top ends.
  public var nextPosition: Position? {
    guard let timed else { return standing }
    return commanded.last { $0.endsAt > timed.endsAt }?.position ?? standing
  }

  /// Each layer that a command has set, even one that another covers for now. The button is nobody's.
  public var orders: [(position: Position, setter: Setter, endsAt: Uptime?)] {
    (standing.map { [($0, standingSetter, nil)] } ?? []) + commanded.map { ($0.position, $0.period.setter, $0.endsAt) }
  }

  var holdsAGuestsOrder: Bool { commanded.contains(where: \.period.setter.isGuest) }

  var deadline: Uptime? { commanded.reduce(button?.endsAt) { earliest($0, $1.endsAt) } }

  func remember(in memory: inout Memory, at now: Uptime, isExact: Bool) {
    memory.manual = standing
    memory.manualSetter = standing == nil || standingSetter == .owner ? nil : standingSetter
    memory.timed = commanded.map { Memory.Timed($0.position, period: $0.period.memory(at: now, isExact: isExact)) }
    memory.button = button?.period.memory(at: now, isExact: isExact)
  }

  mutating func command(_ position: Position?, for term: Term, at now: Moment) {
    // Whoever pressed the button is at the door, and only an owner or a lock overrules them.
    if term.setter == .owner || position == .locked { button = nil }
    guard let position else { return withdraw(where: term.setter.mayEnd) }
    if term.length != nil {
      let new = Timed(position: position, period: Period(term, from: now))
      // It lies over the opposite command, which goes on afterwards, and replaces one that says the same.
      commanded.removeAll { $0.endsAt <= new.endsAt }
      if commanded.last?.position == position { commanded.removeLast() }
      commanded = commanded.suffix(Self.mostLayers - 1) + [new]
    } else {
      standing = position
      standingSetter = term.setter
      commanded = []
    }
  }

  mutating func withdraw(where isEnded: (Setter) -> Bool) {
    if isEnded(standingSetter) { standing = nil }
    commanded.removeAll { isEnded($0.period.setter) }
  }

  /// Ends the orders for one position, and leaves any for the other in force.
  mutating func end(_ position: Position, by setter: Setter) {
    if setter == .owner, position == .unlocked { button = nil }
    if standing == position, setter.mayEnd(whatWasSetBy: standingSetter) { standing = nil }
    commanded.removeAll { $0.position == position && setter.mayEnd(whatWasSetBy: $0.period.setter) }
  }

  /// Returns whether this press began an unlock, rather than ended one.
  mutating func pressButton(at now: Moment) -> Bool {
    let unlock = Timed(position: .unlocked, period: Period(Term(length: Self.buttonUnlock), from: now))
    button = button == nil ? unlock : nil
    return button != nil
  }

  mutating func advance(to now: Moment, effects: inout [Effect]) {
    if !commanded.isEmpty { commanded = commanded.compactMap { $0.advanced(to: now, effects: &effects) } }
    button = button?.advanced(to: now, effects: &effects)
  }
}

extension Manual.Timed {
  /// Nil once it has ended.
  fileprivate func advanced(to now: Moment, effects: inout [Effect]) -> Manual.Timed? {
    guard let period = period.advanced(to: now) else {
      effects.append(.notice(.overrideEnded(position)))
      return nil
    }
    return Manual.Timed(position: position, period: period)
  }
}
