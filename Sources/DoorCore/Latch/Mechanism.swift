import Timekeeping

/// What differs between the three things that can move a latch. The defaults are a servo's.
protocol Mechanism: Sendable {
  /// It can be sent the other way in mid-move.
  var canTurnBack: Bool { get }
  /// The position lasts only while the output does, so a bolt that is already there is driven without moving.
  var holdsItsPosition: Bool { get }
  /// Its output may be on from before, and closing the bolt just now.
  var hasUnknownOutput: Bool { get }
  /// The goal of a pulse that the switch has not confirmed.
  var unconfirmedPulse: Position? { get }

  /// Whether it must be driven even though the bolt seems to be at `goal`.
  func needsDrive(at goal: Position, positionIsInDoubt: Bool) -> Bool
  func mayDrive(to goal: Position, from sensed: Position?) -> Bool
  mutating func noteDrive(to goal: Position)
  mutating func forgetOutput()
  mutating func forgetPulse()
}

extension Mechanism {
  var canTurnBack: Bool { true }
  var holdsItsPosition: Bool { false }
  var hasUnknownOutput: Bool { false }
  var unconfirmedPulse: Position? { nil }

  func needsDrive(at goal: Position, positionIsInDoubt: Bool) -> Bool { positionIsInDoubt }
  func mayDrive(to goal: Position, from sensed: Position?) -> Bool { true }
  mutating func noteDrive(to goal: Position) {}
  mutating func forgetOutput() {}
  mutating func forgetPulse() {}
}

/// Goes where it is sent, and stays there without power.
struct ServoMechanism: Mechanism {}

/// A solenoid or magnet that is locked at one level of its relay and unlocked at the other.
struct HeldRelay: Mechanism {
  private var level: Position?

  var holdsItsPosition: Bool { true }
  var hasUnknownOutput: Bool { level == nil }

  func needsDrive(at goal: Position, positionIsInDoubt: Bool) -> Bool { positionIsInDoubt || level != goal }
  mutating func noteDrive(to goal: Position) { level = goal }
  mutating func forgetOutput() { level = nil }
}

/// A motorised door with a push-button input: each pulse asks for the other position, whichever that is.
struct PulsedDoor: Mechanism {
  var unconfirmedPulse: Position?

  var canTurnBack: Bool { false }

  func needsDrive(at goal: Position, positionIsInDoubt: Bool) -> Bool { false }

  /// A second pulse could reverse the door, and so could one from an unknown position.
  func mayDrive(to goal: Position, from sensed: Position?) -> Bool { unconfirmedPulse != goal && sensed != nil }

  mutating func noteDrive(to goal: Position) { unconfirmedPulse = goal }
  mutating func forgetPulse() { unconfirmedPulse = nil }
}

extension LatchRule {
  func mechanism(pulsedFor goal: Position? = nil) -> any Mechanism {
    if isPulsed { return PulsedDoor(unconfirmedPulse: goal) }
    return isHeld ? HeldRelay() : ServoMechanism()
  }

  /// How long after a drive the switch should agree.
  var timeToArrive: Span { isPulsed ? max(travelTime, pulseTime) : travelTime }
}
