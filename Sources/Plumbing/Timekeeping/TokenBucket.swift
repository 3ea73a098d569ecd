/// Allows a burst, then one action in each interval.
public struct TokenBucket: Sendable {
  private let burst: Int
  private let interval: Span
  private var fullAgain: Uptime?

  public init(burst: Int, thenEvery interval: Span) {
    self.burst = burst
    self.interval = interval
  }

  public mutating func take(at now: Uptime) -> Bool {
    let after = max(fullAgain ?? now, now) + interval
    guard after - now <= interval * burst else { return false }
    fullAgain = after
    return true
  }
}
