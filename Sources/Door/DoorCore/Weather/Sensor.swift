import Timekeeping

/// One sensor's last good reading, and whether it has gone without one for too long.
public struct Sensor: Equatable, Sendable {
  /// The last good reading, until the sensor has failed.
  public private(set) var value: Double?
  public private(set) var hasFailed: Bool
  private(set) var hasReported: Bool = false
  private(set) var lastReadWasGood: Bool = true
  /// Since the last good reading.
  private var age: Stopwatch
  private var lastError: Problem?

  init(hasFailed: Bool, unreadFor: Span? = nil, at now: Uptime) {
    self.hasFailed = hasFailed
    age = Stopwatch(showing: unreadFor ?? .zero, at: now)
  }

  /// Stored, because a door that keeps restarting must not go on for ever by what a dead sensor last said.
  func unreadFor(at now: Uptime, isExact: Bool) -> Span? {
    hasFailed || (hasReported && lastReadWasGood) ? nil : age.storedUnlessZero(at: now, isExact: isExact)
  }

  /// Why there is no reading. Bad reads are no problem while a good one still stands.
  public var problem: Problem? { value == nil ? lastError : nil }

  /// A read that hangs is reported as a failed one, so silence needs no rule of its own.
  mutating func record(_ reading: Reading, at now: Uptime) {
    hasReported = true
    switch reading {
    case .good(let good):
      value = good
      age = Stopwatch(startedAt: now)
      lastError = nil
      lastReadWasGood = true
      hasFailed = false
    case .failed(let why):
      lastError = why
      lastReadWasGood = false
    }
  }

  func failsAt(_ rule: SensorRule) -> Uptime? {
    hasFailed || lastReadWasGood ? nil : age.reaches(rule.timeout)
  }

  /// Returns the cause at the moment of failing.
  mutating func checkAge(_ rule: SensorRule, at now: Uptime) -> Problem? {
    guard let due = failsAt(rule), now >= due else { return nil }
    hasFailed = true
    value = nil
    return lastError
  }

  /// How a failed sensor's conditions start again. Where the failure locked the door, the first reading
  /// decides at once, so that it does not open for the length of a delay.
  static func forgotten(_ rule: SensorRule) -> Condition { Condition(rule.onFailure == .lock ? nil : false) }
}
