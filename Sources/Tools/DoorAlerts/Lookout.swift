import DoorProtocol
import Timekeeping

/// Raises `door-down` when the daemon has been silent for longer than a restart takes, and `door-up` when it is back.
public final class Lookout {
  public private(set) var isDown: Bool
  public var onAlert: (PendingAlert) -> Void = { _ in }

  private let scheduler: any Scheduler
  private let clock: () -> WallTime
  private let zone: Zone
  /// When it was last known to be running.
  private var lastHeard: Uptime
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [weak self] in self?.change(toDown: true) }

  private static let patience: Span = .seconds(30)

  public init(wasDown: Bool, scheduler: any Scheduler, clock: @escaping () -> WallTime, zone: Zone) {
    isDown = wasDown
    self.scheduler = scheduler
    self.clock = clock
    self.zone = zone
    lastHeard = scheduler.now
    alarm.set(lastHeard + Self.patience)
  }

  public func heardFromDoor() {
    lastHeard = scheduler.now
    alarm.set(lastHeard + Self.patience)
    change(toDown: false)
  }

  private func change(toDown: Bool) {
    guard toDown != isDown else { return }
    isDown = toDown
    let text = isDown ? "The door's controller has stopped answering" : "The door's controller answers again"
    let time = clock() - (scheduler.now - lastHeard)
    onAlert(PendingAlert(LogEntry(.alert, text, alert: isDown ? .doorDown : .doorUp), at: time, in: zone))
  }
}
