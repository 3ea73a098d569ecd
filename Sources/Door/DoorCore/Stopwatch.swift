import Timekeeping

/// Counts how long something has lasted, leaving out the time that the daemon was not running.
struct Stopwatch: Equatable, Sendable {
  private var zero: Uptime?
  /// When it was taken up from an earlier run, unless it has stopped since.
  private var resumed: Uptime?
  private let coarsestStep: Span

  private static let finestStep: Span = .seconds(5)
  private static let usualStep: Span = .hours(2)

  init(showing elapsed: Span?, at now: Uptime, coarsestStep: Span = Stopwatch.usualStep) {
    self.coarsestStep = coarsestStep
    zero = elapsed.map { now - max($0, .zero) }
    resumed = elapsed == nil ? nil : now
  }

  init(startedAt now: Uptime) {
    coarsestStep = Self.usualStep
    zero = now
  }

  mutating func run(_ isRunning: Bool, at now: Uptime) {
    zero = isRunning ? zero ?? now : nil
    if !isRunning { resumed = nil }
  }

  func elapsed(at now: Uptime) -> Span? { zero.map { now - $0 } }
  func reaches(_ span: Span) -> Uptime? { zero.map { $0 + span } }

  func stored(at now: Uptime, isExact: Bool) -> Span? {
    guard let zero, !isExact else { return elapsed(at: now) }
    let start = resumed ?? zero
    return (start - zero) + Self.worthStoring(of: now - start, isResumed: resumed != nil, coarsestStep: coarsestStep)
  }

  /// For a count that comes and goes often, and must not cost a write each time that it starts.
  func storedUnlessZero(at now: Uptime, isExact: Bool) -> Span? {
    stored(at: now, isExact: isExact).flatMap { $0 > .zero ? $0 : nil }
  }

  /// A stored count moves in steps, so that the state file is seldom written. After a restart the steps begin small and
  /// double, so that a door which keeps crashing still counts half of its time.
  static func worthStoring(of counted: Span, isResumed: Bool, coarsestStep: Span = usualStep) -> Span {
    var step = isResumed ? finestStep : coarsestStep
    while step < coarsestStep, step * 2 <= counted { step = min(step * 2, coarsestStep) }
    return counted.roundedDown(to: step)
  }
}
