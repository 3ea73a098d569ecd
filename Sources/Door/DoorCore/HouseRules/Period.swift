import Timekeeping

/// A term that is running. Across a restart it keeps its end if there is a clock to trust, and otherwise counts the time
/// that the daemon has run.
public struct Period: Equatable, Sendable {
  public let setter: Setter
  /// Nil if it lasts until it is ended.
  public private(set) var endsAt: Uptime?
  private let length: Span?
  private let followsClock: Bool
  /// Nil while there has been no clock to trust.
  private var end: WallTime?
  /// When it would end by running time alone.
  private let runsOutAt: Uptime?
  private let ran: Stopwatch
  /// It was restored, and has yet to be compared with a clock.
  private var awaitsClock: Bool

  /// More than a clock drifts between two looks at it.
  private static let clockStep: Span = .seconds(2)
  /// A clock that is set far back must not keep the door locked for as long.
  private static let longestDelay: Span = .hours(2)

  package init(_ term: Term, from now: Moment) {
    let end = term.end ?? (now.clockIsTrusted ? term.length.map { now.wall + $0 } : nil)
    var fresh = Memory.Period(duration: term.length, end: end)
    fresh.followsClock = term.end != nil
    fresh.setter = term.setter
    self.init(fresh, at: now)
  }

  package init(_ stored: Memory.Period, at now: Moment) {
    setter = stored.setter
    length = stored.duration.map { max($0, .zero) }
    followsClock = stored.followsClock
    end = stored.end
    // A power cut loses at most one step of the count.
    let step = Span.milliseconds((length ?? .zero).milliseconds / 32).clamped(to: .minutes(10) ... .hours(1))
    var ran = Stopwatch(showing: stored.ran, at: now.uptime, coarsestStep: step)
    ran.run(length != nil, at: now.uptime)
    self.ran = ran
    runsOutAt = length.map { now.uptime + ($0 - max(stored.ran ?? .zero, .zero)) }
    endsAt = runsOutAt
    awaitsClock = true
  }

  /// The two clocks are never read at quite the same moment, and 07:00 must not be shown as 06:59.
  public func end(seenFrom now: Moment) -> WallTime? {
    guard let estimate = endsAt.map(now.wall(at:)) else { return nil }
    return end.flatMap { ($0 - estimate).magnitude <= Self.clockStep ? $0 : nil } ?? estimate
  }

  package func memory(at now: Uptime, isExact: Bool) -> Memory.Period {
    var memory = Memory.Period(duration: length, end: end)
    memory.ran = ran.stored(at: now, isExact: isExact)
    memory.followsClock = followsClock
    memory.setter = setter
    return memory
  }

  /// Nil once it has ended.
  package func advanced(to now: Moment) -> Period? {
    var period = self
    if now.clockIsTrusted { period.compare(withClock: now) }
    return period.endsAt.map { now.uptime >= $0 } == true ? nil : period
  }

  private mutating func compare(withClock now: Moment) {
    defer { awaitsClock = false }
    guard let expected = endsAt, let runsOutAt else { return }
    guard let byClock = end.map({ now.uptime + ($0 - now.wall) }) else {
      end = now.wall(at: expected)
      return
    }
    guard awaitsClock || (byClock - expected).magnitude > Self.clockStep else { return }
    if followsClock {
      endsAt = min(byClock, runsOutAt + Self.longestDelay)
    } else {
      let due = awaitsClock ? min(byClock, expected) : expected
      endsAt = due
      if (byClock - due).magnitude > Self.clockStep { end = now.wall(at: due) }
    }
  }
}
