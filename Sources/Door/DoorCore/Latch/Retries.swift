import Timekeeping

/// Counts the failed attempts of one move, and says how long to wait before the next.
struct Retries: Sendable {
  private(set) var failures: Int = 0
  private var firstAttempt: Uptime?
  private var slowPause: Span = Retries.firstSlowPause
  /// How often someone has moved the bolt by hand since the last command or decision.
  private var disturbances: Int = 0

  private static let firstSlowPause: Span = .seconds(15)
  private static let jamReportedWithin: Span = .seconds(18)

  /// When the move counts as jammed, even if quick attempts are left.
  var jamIsDue: Uptime? { failures > 0 ? firstAttempt.map { $0 + Self.jamReportedWithin } : nil }

  mutating func noteAttempt(at now: Uptime) { if failures == 0 { firstAttempt = now } }

  mutating func noteFailure(ofAttemptAt start: Uptime) {
    firstAttempt = firstAttempt ?? start
    failures += 1
  }

  mutating func forgetFailures() {
    failures = 0
    firstAttempt = nil
  }

  mutating func noteSuccess() {
    forgetFailures()
    slowPause = Self.firstSlowPause
  }

  /// For when the quick attempts are used up. Each pause is twice the last.
  mutating func takeSlowPause(before goal: Position?) -> Span {
    // Being shut out is worse than being left open, so unlocking is tried more often.
    defer { slowPause = min(slowPause * 2, goal == .unlocked ? .minutes(1) : .minutes(5)) }
    return slowPause
  }

  /// Fingers may still be there, and a loose wire must not keep the servo running. Only a first locking by hand is
  /// undone at once.
  mutating func takePause(afterMoveByHandTo position: Position) -> Span {
    defer { disturbances += 1 }
    return position == .locked && disturbances == 0 ? .zero : .seconds(2 << min(disturbances, 5))
  }
}
