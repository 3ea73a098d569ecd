import Timekeeping

/// How long a sensor has noticed nothing while pets were free to pass it. A dead one looks just like a quiet one.
struct Silence: Sendable {
  private(set) var isTooLong: Bool = false
  private var counted: Span
  private var countingSince: Uptime?

  /// The stored count moves in steps, so that the state file is seldom written.
  private static let step: Span = .hours(2)

  init(stored: Span, limit: Span) {
    counted = max(stored, .zero)
    isTooLong = limit > .zero && counted >= limit
  }

  mutating func end() { self = Silence(stored: .zero, limit: .zero) }

  /// A limit of zero is none.
  mutating func advance(to now: Uptime, isCounting: Bool, limit: Span) {
    counted = limit > .zero ? min(elapsed(at: now), limit) : .zero
    isTooLong = limit > .zero && counted >= limit
    countingSince = isCounting && limit > .zero && !isTooLong ? now : nil
  }

  func deadline(limit: Span) -> Uptime? { countingSince.map { $0 + (limit - counted) } }

  func stored(at now: Uptime, isExact: Bool) -> Span {
    isExact || isTooLong ? elapsed(at: now) : elapsed(at: now).roundedDown(to: Self.step)
  }

  private func elapsed(at now: Uptime) -> Span { counted + (countingSince.map { now - $0 } ?? .zero) }
}
