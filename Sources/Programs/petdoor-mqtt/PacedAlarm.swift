import DoorProtocol
import Timekeeping

/// Does something as soon as it is asked, but at most once a second.
final class PacedAlarm {
  private let scheduler: any Scheduler
  private let action: () -> Void
  private var notBefore: Uptime = .zero
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [unowned self] in
    notBefore = scheduler.now + .seconds(1)
    action()
  }

  init(on scheduler: any Scheduler, _ action: @escaping () -> Void) {
    self.scheduler = scheduler
    self.action = action
  }

  func request() { alarm.set(notBefore) }
}
