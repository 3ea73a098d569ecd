import Timekeeping

/// The owner's `lock` or `unlock`, in three layers: one that stands, a timed one over it, and the button's over both.
public struct Manual: Equatable, Sendable {
  public struct Timed: Equatable, Sendable {
    public private(set) var endsAt: Uptime
    private(set) var stored: Memory.Timed
    /// It was restored with no clock to tell how much of it is left.
    private var awaitsClock: Bool = false

    fileprivate init(_ stored: Memory.Timed, from now: Moment) {
      self.stored = stored
      endsAt = now.uptime + stored.duration
    }

    fileprivate init(restoring stored: Memory.Timed, at now: Moment) {
      let left = now.clockIsTrusted ? stored.end.map { $0 - now.wall } : nil
      let duration = max(stored.duration, .zero)
      self.stored = stored
      endsAt = now.uptime + (left ?? duration).clamped(to: .zero...duration)
      awaitsClock = !now.clockIsTrusted
    }

    /// Nil once it has ended.
    fileprivate func advanced(to now: Moment, effects: inout [Effect]) -> Timed? {
      var timed = self
      if awaitsClock, now.clockIsTrusted {
        if let end = stored.end { timed.endsAt = min(endsAt, now.uptime + (end - now.wall)) }
        timed.awaitsClock = false
      }
      guard now.uptime < timed.endsAt else {
        effects.append(.notice(.overrideEnded(stored.position)))
        return nil
      }
      // The stored end follows the clock when that is set, but not its drift.
      let end = now.wall(at: timed.endsAt)
      if now.clockIsTrusted, stored.end.map({ ($0 - end).magnitude > .seconds(2) }) ?? true { timed.stored.end = end }
      return timed
    }
  }

  private(set) var standing: Position?
  private var commanded: Timed?
  private var button: Timed?

  public static let buttonUnlock: Span = .minutes(10)

  init(memory: Memory, at now: Moment) {
    let layers = [memory.timed, memory.timedUnderButton].compactMap { $0.map { Timed(restoring: $0, at: now) } }
    standing = memory.manual
    commanded = layers.first { !$0.stored.isFromButton }
    button = layers.first { $0.stored.isFromButton }
  }

  /// The timed layer that is on top.
  public var timed: Timed? { button ?? commanded }
  public var position: Position? { timed?.stored.position ?? standing }

  /// What follows when the timed layer on top ends.
  public var nextPosition: Position? {
    guard let button, let commanded, commanded.endsAt > button.endsAt else { return standing }
    return commanded.stored.position
  }

  var deadline: Uptime? { earliest(button?.endsAt, commanded?.endsAt) }

  func remember(in memory: inout Memory) {
    memory.manual = standing
    memory.timed = timed?.stored
    memory.timedUnderButton = button == nil ? nil : commanded?.stored
  }

  mutating func command(_ position: Position?, for duration: Span?, at now: Moment) {
    button = nil
    if let position, let duration {
      commanded = Timed(Memory.Timed(position: position, duration: duration), from: now)
    } else {
      standing = position
      commanded = nil
    }
  }

  /// Returns whether this press began an unlock, rather than ended one.
  mutating func pressButton(at now: Moment) -> Bool {
    let unlock = Memory.Timed(position: .unlocked, duration: Self.buttonUnlock, isFromButton: true)
    button = button == nil ? Timed(unlock, from: now) : nil
    return button != nil
  }

  mutating func advance(to now: Moment, effects: inout [Effect]) {
    commanded = commanded?.advanced(to: now, effects: &effects)
    button = button?.advanced(to: now, effects: &effects)
  }
}
