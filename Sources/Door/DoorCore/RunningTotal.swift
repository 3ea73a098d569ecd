import Timekeeping

/// Adds up the times in which something was so, such as a sensor's silence while pets could pass it, up to a limit.
struct RunningTotal: Sendable {
  private(set) var isTooLong: Bool = false
  private var counted: Span
  private var countingSince: Uptime?
  /// What an earlier run had counted, unless the count has ended since.
  private var restored: Span?

  init(stored: Span?, limit: Span) {
    counted = max(stored ?? .zero, .zero)
    restored = stored.map { max($0, .zero) }
    isTooLong = limit > .zero && counted >= limit
  }

  mutating func end() { self = RunningTotal(stored: nil, limit: .zero) }

  /// A limit of zero is none.
  mutating func advance(to now: Uptime, isCounting: Bool, limit: Span) {
    counted = limit > .zero ? min(elapsed(at: now), limit) : .zero
    isTooLong = limit > .zero && counted >= limit
    countingSince = isCounting && limit > .zero && !isTooLong ? now : nil
  }

  func deadline(limit: Span) -> Uptime? { countingSince.map { $0 + (limit - counted) } }

  func stored(at now: Uptime, isExact: Bool) -> Span {
    let elapsed = elapsed(at: now)
    guard !isExact, !isTooLong else { return elapsed }
    let start = min(restored ?? .zero, elapsed)
    return start + Stopwatch.worthStoring(of: elapsed - start, isResumed: restored != nil)
  }

  func elapsed(at now: Uptime) -> Span { counted + (countingSince.map { now - $0 } ?? .zero) }
}
