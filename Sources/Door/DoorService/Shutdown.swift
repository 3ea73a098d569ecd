import DoorProtocol
import Timekeeping

/// A shutdown that is under way. It lets the latch finish, then stores everything. Each wait has a limit.
struct Shutdown {
  /// Not for a restart or a reboot, so `on_stop` applies.
  let isForGood: Bool
  fileprivate let latchDeadline: Uptime
  fileprivate(set) var isClosing: Bool = false

  static let refusal: String = "the door is stopping"
  /// Together these stay inside the unit's TimeoutStopSec.
  fileprivate static let latchPatience: Span = .seconds(20)
  fileprivate static let diskPatience: Span = .seconds(5)

  func mayClose(_ runner: DoorRunner, at now: Uptime) -> Bool {
    let latch = runner.door.latch
    let areSettled = latch.isSettled && runner.door.entry?.latch.isSettled != false
    let isDone = areSettled && !(isForGood && latch.isWaitingForFlap) && !runner.actuatorIsBusy
    return !isClosing && (isDone || now >= latchDeadline)
  }
}

extension DoorService {
  public func stop(isForGood: Bool) {
    guard shutdown == nil else { return }
    let deadline = scheduler.now + Shutdown.latchPatience
    shutdown = Shutdown(isForGood: isForGood, latchDeadline: deadline)
    output(.stopping)
    shutdownAlarm.set(deadline)
    log.add(composer.flush())
    if isForGood { runner.tell(.stop) } else { continueShutdown() }
  }

  /// Runs whenever a wait is over, by its limit or sooner: first that for the latch, then that for the disk.
  func continueShutdown() {
    guard let shutdown else { return }
    if shutdown.isClosing { return output(.stopped) }
    guard shutdown.mayClose(runner, at: scheduler.now) else { return shutdownAlarm.set(shutdown.latchDeadline) }
    self.shutdown?.isClosing = true
    runner.halt()
    output(.closing)
    log.add(composer.flush())
    let state = runner.door.latch.state(settings.rules.latch).rawValue
    let entry = Status.Entry(of: runner.door).map { ", and the entry latch \($0.latch.rawValue)" } ?? ""
    let text = "\(shutdown.isForGood ? "Stopped" : "Stopped for a restart"); the latch is \(state)\(entry)"
    log.add(LogEntry(.service, text, priority: .notice, trace: "stop"))
    refresh()
    shutdownAlarm.set(scheduler.now + Shutdown.diskPatience)
    store.close { [shutdownAlarm, scheduler] in shutdownAlarm.set(scheduler.now) }
  }
}
