import Timekeeping

/// The owner's `lock` or `unlock`: one that stands, and a timed one on top of it.
public struct Manual: Equatable, Sendable {
  public struct Timed: Equatable, Sendable {
    public var endsAt: Uptime
    var stored: Memory.Timed
    /// It was restored with no clock to tell how much of it is left.
    var awaitsClock: Bool = false
  }

  public private(set) var standing: Position?
  public private(set) var timed: Timed?

  public static let buttonUnlock: Span = .minutes(10)

  init(memory: Memory, at now: Moment) {
    standing = memory.manual
    timed = memory.timed.map { stored in
      let left = now.clockIsTrusted ? stored.end.map { $0 - now.wall } : nil
      let duration = max(stored.duration, .zero)
      return Timed(
        endsAt: now.uptime + (left ?? duration).clamped(to: .zero...duration), stored: stored,
        awaitsClock: !now.clockIsTrusted)
    }
  }

  public var position: Position? { timed?.stored.position ?? standing }

  mutating func command(_ position: Position?, for duration: Span?, at now: Moment) {
    if let position, let duration {
      timed = Timed(endsAt: now.uptime + duration, stored: Memory.Timed(position: position, duration: duration))
    } else {
      standing = position
      timed = nil
    }
  }

  /// Returns whether this press began an unlock, rather than ended one.
  mutating func pressButton(at now: Moment) -> Bool {
    if timed?.stored.isFromButton == true {
      timed = nil
      return false
    }
    command(.unlocked, for: Self.buttonUnlock, at: now)
    timed?.stored.isFromButton = true
    return true
  }

  mutating func advance(to now: Moment, effects: inout [Effect]) {
    guard var running = timed else { return }
    if running.awaitsClock, now.clockIsTrusted {
      if let end = running.stored.end { running.endsAt = min(running.endsAt, now.uptime + (end - now.wall)) }
      running.awaitsClock = false
      timed = running
    }
    if now.uptime >= running.endsAt {
      timed = nil
      effects.append(.notice(.overrideEnded(running.stored.position)))
    } else if now.clockIsTrusted {
      // The stored end follows the clock when that is set, but not its drift.
      let end = now.wall(at: running.endsAt)
      if running.stored.end.map({ ($0 - end).magnitude > .seconds(2) }) ?? true { timed?.stored.end = end }
    }
  }
}
