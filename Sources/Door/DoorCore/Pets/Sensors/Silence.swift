import Timekeeping

/// How long a sensor has noticed nothing while pets were free to pass it. A dead one looks just like a quiet one.
struct Silence: Sendable {
  private(set) var isTooLong: Bool = false
  private var counted: Span
  private var countingSince: Uptime?
  /// What an earlier run had counted, unless the sensor has noticed something since.
  private var restored: Span?

  init(stored: Span?, limit: Span) {
    counted = max(stored ?? .zero, .zero)
    restored = stored.map { max($0, .zero) }
    isTooLong = limit > .zero && counted >= limit
  }

  mutating func end() { self = Silence(stored: nil, limit: .zero) }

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

  private func elapsed(at now: Uptime) -> Span { counted + (countingSince.map { now - $0 } ?? .zero) }
}
