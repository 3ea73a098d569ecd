import Timekeeping

/// Counts how long the rules have called for locking against a pet that was seen to leave.
struct Lockout: Sendable {
  /// It has lasted long enough to harm a pet in frost or heat.
  private(set) var isLong: Bool
  private var stopwatch: Stopwatch

  init(stored: Span?, at now: Uptime) {
    stopwatch = Stopwatch(showing: stored, at: now, coarsestStep: .minutes(15))
    isLong = stored ?? .zero >= Door.longestExposure
  }

  var deadline: Uptime? { isLong ? nil : stopwatch.reaches(Door.longestExposure) }

  func stored(at now: Uptime, isExact: Bool) -> Span? {
    isLong ? Door.longestExposure : stopwatch.stored(at: now, isExact: isExact)
  }

  mutating func advance(to now: Uptime, isRunning: Bool) {
    stopwatch.run(isRunning, at: now)
    isLong = stopwatch.elapsed(at: now) ?? .zero >= Door.longestExposure
  }
}
