import Timekeeping

final class VirtualScheduler: Scheduler {
  private final class VirtualAlarm: Alarm {
    var time: Uptime?
    let action: () -> Void

    init(_ action: @escaping () -> Void) { self.action = action }
    func set(_ time: Uptime?) { self.time = time }
  }

  private final class VirtualWorker: Worker {
    unowned let scheduler: VirtualScheduler

    init(_ scheduler: VirtualScheduler) { self.scheduler = scheduler }

    func run<Value: Sendable>(_ job: @escaping @Sendable () -> Value, then finish: @escaping (Value) -> Void) {
      scheduler.jobs.append { finish(job()) }
    }
  }

  private(set) var now = Uptime.zero + .seconds(100)
  /// Workers finish nothing while this is set.
  var workersHang = false
  private var alarms: [() -> VirtualAlarm?] = []
  private var jobs: [() -> Void] = []

  func makeAlarm(_ action: @escaping () -> Void) -> any Alarm {
    let alarm = VirtualAlarm(action)
    alarms.append { [weak alarm] in alarm }
    return alarm
  }

  func makeWorker(name: String) -> any Worker { VirtualWorker(self) }

  func run(for span: Span) {
    let end = now + span
    while true {
      while !workersHang, !jobs.isEmpty { jobs.removeFirst()() }
      let due = alarms.compactMap { $0() }.filter { $0.time.map { $0 <= end } == true }
      guard let next = due.min(by: { $0.time! < $1.time! }) else { break }
      (now, next.time) = (max(now, next.time!), nil)
      next.action()
    }
    now = end
  }
}
