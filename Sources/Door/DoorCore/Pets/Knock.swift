import Timekeeping

/// A push at the barred entry latch that may have been a pet's. A stranger tries the flap and moves on, and a pet keeps
/// coming back, so the latch opens only a while later.
struct Knock: Sendable {
  private(set) var isAnswered: Bool = false
  private var since: Stopwatch

  private static let answeredAfter: Span = .minutes(5)
  /// A cat that found the way barred may wander off, and take most of this to try again.
  private static let forgottenAfter: Span = .minutes(50)

  init(ago: Span?, at now: Uptime) {
    since = Stopwatch(showing: ago, at: now, coarsestStep: Self.answeredAfter)
    advance(to: now)
  }

  var deadline: Uptime? { since.reaches(isAnswered ? Self.forgottenAfter : Self.answeredAfter) }

  func ago(at now: Uptime, isExact: Bool) -> Span? { since.stored(at: now, isExact: isExact) }

  /// Returns whether it is the first, since further ones must not put the answer off.
  mutating func hear(at now: Uptime) -> Bool {
    defer { since.run(true, at: now) }
    return since.elapsed(at: now) == nil
  }

  mutating func forget(at now: Uptime) {
    since.run(false, at: now)
    isAnswered = false
  }

  mutating func advance(to now: Uptime) {
    guard let elapsed = since.elapsed(at: now) else { return }
    if elapsed >= Self.forgottenAfter { forget(at: now) } else { isAnswered = elapsed >= Self.answeredAfter }
  }
}
