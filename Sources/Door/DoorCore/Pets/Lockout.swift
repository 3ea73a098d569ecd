import Timekeeping

/// Counts how long the rules have called for locking against a pet that was seen to leave.
struct Lockout: Sendable {
  /// It has lasted long enough to harm a pet in frost or heat.
  private(set) var isLong: Bool
  private var stopwatch: Stopwatch

  /// The most that a crash can lose.
  private static let step: Span = .minutes(15)

  init(stored: Span?, at now: Uptime) {
    stopwatch = Stopwatch(showing: stored, at: now, coarsestStep: Self.step)
    isLong = stored ?? .zero >= Door.longestExposure
  }

  var deadline: Uptime? { isLong ? nil : stopwatch.reaches(Door.longestExposure) }

  func stored(at now: Uptime, isExact: Bool) -> Span? {
    isLong ? Door.longestExposure : stopwatch.stored(at: now, isExact: isExact)
  }

  /// `oldestExit` is nil if that was before this run.
  mutating func advance(to now: Uptime, isRunning: Bool, oldestExit: Uptime?) {
    stopwatch.run(isRunning, at: now)
    // The pet that it began with has come home, and those that are still out left later.
    if let oldestExit, let elapsed = stopwatch.elapsed(at: now), now - oldestExit < elapsed {
      stopwatch = Stopwatch(showing: now - oldestExit, at: now, coarsestStep: Self.step)
    }
    isLong = stopwatch.elapsed(at: now) ?? .zero >= Door.longestExposure
  }
}
