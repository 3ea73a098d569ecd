import DoorCore
import DoorProtocol
import Timekeeping

/// Raises `door-down` when the daemon has been silent for longer than a restart takes, and `door-up` when it has spoken again.
public final class SilenceWatch {
  public private(set) var isDown: Bool
  public var onAlert: (PendingAlert) -> Void = { _ in }

  private let scheduler: any Scheduler
  private let clock: () -> WallTime
  private let zone: Zone
  /// When it was last known to be running.
  private var lastHeard: Uptime
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [weak self] in self?.raise(.doorDown) }

  private static let patience: Span = .seconds(30)
  private static let repeatsAfter: Span = .days(1)

  public init(wasDown: Bool, scheduler: any Scheduler, clock: @escaping () -> WallTime, zone: Zone) {
    isDown = wasDown
    self.scheduler = scheduler
    self.clock = clock
    self.zone = zone
    lastHeard = scheduler.now
    alarm.set(lastHeard + (wasDown ? Self.repeatsAfter : Self.patience))
  }

  public func heardFromDoor() {
    lastHeard = scheduler.now
    alarm.set(lastHeard + Self.patience)
    if isDown { raise(.doorUp) }
  }

  private func raise(_ alert: Alert) {
    isDown = alert == .doorDown
    if isDown { alarm.set(scheduler.now + Self.repeatsAfter) }
    let text =
      isDown
      ? "The door's controller has stopped answering, so the latch stays as it is, even for a pet that asks in"
      : "The door's controller answers again"
    var entry = LogEntry(.alert, text, alert: alert)
    entry.handling = Handling(
      priority: alert.usualPriority,
      advice: isDown ? "check the Pi, and that no pet is shut out" : "check where the pets are",
      subject: Alert.doorDown.rawValue)
    onAlert(PendingAlert(entry, at: clock() - (scheduler.now - lastHeard), in: zone))
  }
}
