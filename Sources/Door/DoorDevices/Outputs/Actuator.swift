import DoorConfig
import DoorCore
import Timekeeping

/// Whatever moves the latch. It reports its state as `.actuator` events.
public protocol Actuator: AnyObject {
  var problem: Problem? { get }
  /// It has something to finish before the process may end.
  var isBusy: Bool { get }
  func drive(to position: Position)
  func rest()
}

func makeActuator(
  _ wiring: Wiring, rule: LatchRule, on board: any Board, scheduler: any Scheduler, report: @escaping (Event) -> Void
) -> any Actuator {
  switch rule.driver {
  case .servo: Servo(wiring.servo, files: board.files, scheduler: scheduler, report: report)
  case .relay: Relay(wiring, rule: rule, on: board, scheduler: scheduler, report: report)
  }
}
