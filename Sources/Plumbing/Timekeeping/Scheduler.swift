/// Calls back at a set time: the event loop in the daemon, virtual time in tests.
public protocol Scheduler: AnyObject {
  var now: Uptime { get }
  func makeAlarm(_ action: @escaping () -> Void) -> any Alarm
  func makeWorker(name: String) -> any Worker
}

/// Rings once each time it is set. Dropping it cancels it.
public protocol Alarm: AnyObject {
  func set(_ time: Uptime?)
}

/// Runs jobs that may block, in order, away from the scheduler; their results come back on it.
public protocol Worker: AnyObject {
  func run<Value: Sendable>(_ job: @escaping @Sendable () -> Value, then finish: @escaping (Value) -> Void)
}
