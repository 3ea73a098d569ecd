import Timekeeping

/// A scheduler whose time passes only when it is told to, and whose workers run on the calling thread.
public final class VirtualScheduler: Scheduler {
  private final class VirtualAlarm: Alarm {
    var time: Uptime?
    let action: () -> Void

    init(_ action: @escaping () -> Void) { self.action = action }
    func set(_ time: Uptime?) { self.time = time }
  }

  private struct HeldWeakly {
    weak var alarm: VirtualAlarm?
  }

  private final class VirtualWorker: Worker {
    unowned let scheduler: VirtualScheduler

    init(_ scheduler: VirtualScheduler) { self.scheduler = scheduler }

    func run<Value: Sendable>(_ job: @escaping @Sendable () -> Value, then finish: @escaping (Value) -> Void) {
      scheduler.jobs.append { finish(job()) }
    }
  }

  public private(set) var now: Uptime = Uptime.zero + .seconds(100)
  /// Workers finish nothing while this is set.
  public var workersHang: Bool = false
  private var alarms: [HeldWeakly] = []
  private var jobs: [() -> Void] = []

  public init() {}

  public func makeAlarm(_ action: @escaping () -> Void) -> any Alarm {
    let alarm = VirtualAlarm(action)
    alarms.removeAll { $0.alarm == nil }
    alarms.append(HeldWeakly(alarm: alarm))
    return alarm
  }

  public func makeWorker(name: String) -> any Worker { VirtualWorker(self) }

  public func run(for span: Span) {
    let end = now + span
    while true {
      while !workersHang, !jobs.isEmpty { jobs.removeFirst()() }
      guard let (alarm, time) = firstAlarm(notAfter: end) else { break }
      (now, alarm.time) = (max(now, time), nil)
      alarm.action()
    }
    now = end
  }

  private func firstAlarm(notAfter end: Uptime) -> (alarm: VirtualAlarm, time: Uptime)? {
    var first: (alarm: VirtualAlarm, time: Uptime)?
    for held in alarms {
      guard let alarm = held.alarm, let time = alarm.time, time <= end else { continue }
      if first.map({ time < $0.time }) ?? true { first = (alarm, time) }
    }
    return first
  }
}
