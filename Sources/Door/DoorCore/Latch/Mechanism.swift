import Timekeeping

/// The three things that can move a latch, each with the state that it alone has, and all that differs between them.
enum Mechanism: Sendable {
  /// Goes where it is sent, and stays there without power.
  case servo
  /// A solenoid or magnet that is locked at one level of its relay and unlocked at the other. Nil is not known.
  case heldRelay(level: Position?)
  /// A motorised door with a push-button input: each pulse asks for the other position, whichever that is.
  case pulsedDoor(unconfirmedPulse: Position?)

  init(_ rule: LatchRule, pulsedFor goal: Position? = nil) {
    self = rule.isPulsed ? .pulsedDoor(unconfirmedPulse: goal) : rule.isHeld ? .heldRelay(level: nil) : .servo
  }

  /// It can be sent the other way in mid-move.
  var canTurnBack: Bool { if case .pulsedDoor = self { false } else { true } }
  /// The position lasts only while the output does, so a bolt that is already there is driven without moving.
  var holdsItsPosition: Bool { if case .heldRelay = self { true } else { false } }
  /// Its output may be on from before, and closing the bolt just now.
  var hasUnknownOutput: Bool { if case .heldRelay(level: nil) = self { true } else { false } }
  /// The goal of a pulse that the switch has not confirmed.
  var unconfirmedPulse: Position? { if case .pulsedDoor(let goal) = self { goal } else { nil } }

  /// Whether it must be driven even though the bolt seems to be at `goal`.
  func needsDrive(at goal: Position, positionIsInDoubt: Bool) -> Bool {
    switch self {
    case .servo: positionIsInDoubt
    case .heldRelay(let level): positionIsInDoubt || level != goal
    case .pulsedDoor: false
    }
  }

  /// A second pulse could reverse a pulsed door, and so could one from an unknown position.
  func mayDrive(to goal: Position, from sensed: Position?) -> Bool {
    canTurnBack || (unconfirmedPulse != goal && sensed != nil)
  }

  mutating func noteDrive(to goal: Position) {
    switch self {
    case .servo: break
    case .heldRelay: self = .heldRelay(level: goal)
    case .pulsedDoor: self = .pulsedDoor(unconfirmedPulse: goal)
    }
  }

  mutating func forgetOutput() { if case .heldRelay = self { self = .heldRelay(level: nil) } }
  mutating func forgetPulse() { if case .pulsedDoor = self { self = .pulsedDoor(unconfirmedPulse: nil) } }
}

extension LatchRule {
  /// How long after a drive the switch should agree.
  var timeToArrive: Span { isPulsed ? max(travelTime, pulseTime) : travelTime }
}
