import DoorConfig
import DoorCore
import Timekeeping

/// A relay that holds a level, or gives one pulse for each move.
public final class Relay: Actuator {
  public private(set) var problem: Problem?
  public private(set) var isBusy: Bool = false
  private let wiring: Wiring.Relay
  private let pulseTime: Span?
  private let output: Output
  private let scheduler: any Scheduler
  private let report: (Event) -> Void
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [weak self] in self?.prepare() }

  private static let retryInterval: Span = .seconds(1)

  public init(
    _ wiring: Wiring, rule: LatchRule, on board: any Board, scheduler: any Scheduler, report: @escaping (Event) -> Void
  ) {
    self.wiring = wiring.relay
    self.scheduler = scheduler
    self.report = report
    pulseTime = rule.isPulsed ? rule.pulseTime : nil
    output = Output(pin: wiring.relay.pin, active: wiring.relay.active, chip: wiring.gpioChip, on: board)
    report(.actuator(.preparing))
    prepare()
  }

  deinit { if isBusy { try? output.set(false) } }

  public func drive(to position: Position) {
    guard set(pulseTime != nil || position == wiring.energised), let pulseTime else { return }
    isBusy = true
    alarm.set(scheduler.now + pulseTime)
  }

  /// A held level stays, and a pulse ends by itself.
  public func rest() {}

  /// Also ends a pulse. A held relay is not touched until its level is known, so that a restart does not drop it.
  private func prepare() {
    isBusy = false
    if pulseTime == nil || set(false) { report(.actuator(.ready)) }
  }

  private func set(_ isEnergised: Bool) -> Bool {
    do {
      try output.set(isEnergised)
      problem = nil
    } catch {
      problem = explain(error, cause: .gpio)
      alarm.set(scheduler.now + Self.retryInterval)
      report(.actuator(.failed))
    }
    return problem == nil
  }
}
