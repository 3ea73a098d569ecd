import DoorProtocol
import LinuxSystem
import Timekeeping

/// Lets the latch finish, stores everything, and ends the loop. Each wait has a limit.
final class Shutdown {
  private(set) var isClosing: Bool = false
  let isForGood: Bool
  private unowned let daemon: Daemon
  private var deadline: Uptime?
  private lazy var alarm: any Alarm = daemon.loop.makeAlarm { [unowned self] in isClosing ? daemon.loop.exit() : check()
  }

  /// Together these stay inside the unit's TimeoutStopSec.
  private static let latchPatience: Span = .seconds(20)
  private static let diskPatience: Span = .seconds(5)

  init(daemon: Daemon, isForGood: Bool) {
    self.daemon = daemon
    self.isForGood = isForGood
  }

  func begin() {
    guard deadline == nil else { return }
    deadline = daemon.loop.now + Self.latchPatience
    Process.notifySystemd("STOPPING=1")
    alarm.set(deadline)
    daemon.flushStory()
    if isForGood { daemon.runner.tell(.stop) } else { check() }
  }

  func check() {
    guard !isClosing, let deadline else { return }
    let latch = daemon.runner.door.latch
    let isDone =
      latch.isSettled && !(isForGood && latch.isWaitingForFlap) && daemon.runner.hardware.actuator?.isBusy != true
    guard isDone || daemon.loop.now >= deadline else { return }
    isClosing = true
    daemon.runner.halt()
    alarm.set(daemon.loop.now + Self.diskPatience)
    daemon.control.close()
    daemon.flushStory()
    let state = latch.state(daemon.runner.door.rules.latch).rawValue
    daemon.record(
      LogEntry(.service, "\(isForGood ? "Stopped" : "Stopped for a restart"); the latch is \(state)", priority: .notice)
    )
    if daemon.lifeSign != nil { daemon.keeper.markForWriting() }
    daemon.refresh()
    daemon.keeper.whenStored { [daemon] _ in
      daemon.leaveLifeSign(isLast: true)
      daemon.downtimeWatch.whenWritten {
        daemon.history.close { daemon.journal.whenWritten { daemon.loop.exit() } }
      }
    }
  }
}
