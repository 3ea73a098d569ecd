import Timekeeping

/// Unlocks a latch that nothing will drive again, and then lets go of it.
final class PartingMove {
  private var actuator: (any Actuator)?
  private var isResting: Bool = false
  private let scheduler: any Scheduler
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [weak self] in self?.finish() }

  init(of actuator: any Actuator, taking travelTime: Span, scheduler: any Scheduler) {
    self.actuator = actuator
    self.scheduler = scheduler
    actuator.drive(to: .unlocked)
    alarm.set(scheduler.now + travelTime)
  }

  private func finish() {
    if !isResting { actuator?.rest() }
    isResting = true
    if actuator?.isBusy == true { alarm.set(scheduler.now + .milliseconds(100)) } else { actuator = nil }
  }
}
