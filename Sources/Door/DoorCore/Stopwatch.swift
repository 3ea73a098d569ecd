import Timekeeping

/// Counts how long something has lasted, leaving out the time that the daemon was not running.
struct Stopwatch: Equatable, Sendable {
  private var zero: Uptime?
  /// When it was taken up from an earlier run, unless it has stopped since.
  private var resumed: Uptime?
  private let coarsestStep: Span

  private static let finestStep: Span = .seconds(15)

  init(showing elapsed: Span?, at now: Uptime, coarsestStep: Span = .hours(2)) {
    self.coarsestStep = coarsestStep
    zero = elapsed.map { now - max($0, .zero) }
    resumed = elapsed == nil ? nil : now
  }

  mutating func run(_ isRunning: Bool, at now: Uptime) {
    zero = isRunning ? zero ?? now : nil
    if !isRunning { resumed = nil }
  }

  func elapsed(at now: Uptime) -> Span? { zero.map { now - $0 } }
  func reaches(_ span: Span) -> Uptime? { zero.map { $0 + span } }

  /// Unless exact, it moves in steps, so that the state file is seldom written. After a restart the steps
  /// begin small and double, so that a door which keeps crashing still counts half of its time.
  func stored(at now: Uptime, isExact: Bool) -> Span? {
    guard let zero, !isExact else { return elapsed(at: now) }
    let start = resumed ?? zero
    var step = resumed == nil ? coarsestStep : Self.finestStep
    while step < coarsestStep, step * 2 <= now - start { step = min(step * 2, coarsestStep) }
    return (start - zero) + (now - start).roundedDown(to: step)
  }
}
