import Timekeeping

/// Everything that the door can be told.
public enum Event: Equatable, Sendable {
  case light(Reading)
  case temperature(Reading)
  /// The debounced reed switch; nil while it cannot be read.
  case boltSwitch(Position?)
  case actuator(ActuatorState)
  /// The same two, for the entry latch.
  case entrySwitch(Position?)
  case entryActuator(ActuatorState)
  case flap(Swing, isActive: Bool)
  case flapSwitches(areWorking: Bool)
  case reader(isWorking: Bool)
  /// The reader has sent much, and none of it a tag.
  case readerNoise
  /// Its frames show whether it is of a kind that reports each tag only once.
  case readerKind(reportsOnce: Bool)
  case tag(String)
  case insideReaderNoise
  case tagInside(String)
  /// Nil while it cannot be read.
  case outside(isActive: Bool?)
  case release(isActive: Bool)
  case button
  /// `lock`, `unlock` or, with nil, `auto`.
  case manual(Position?, Term)
  /// `lock off` or `unlock off`.
  case endManual(Position, by: Setter)
  /// Nil ends it.
  case keepIn(Term?)
  /// Nil ends it.
  case away(Term?)
  case petCurfew(pet: String, [Curfew.Window])
  /// With nil, `outdoor`.
  case indoor(pet: String, Term?)
  /// What this guest has set ends.
  case guestLeft(id: String)
  /// What the door started from may be out of date, because it could not be stored.
  case staleMemory
  case correction(pet: String, Whereabouts)
  /// A guest says that this pet is out.
  case hearsay(pet: String)
  /// These pets came with a backup, so the door has not been watching them.
  case petsRestored([String])
  /// Starts a pet's record of its ways in afresh.
  case recordReset(pet: String)
  /// Local clocks now show another time.
  case zoneChanged
  /// Calibration has the latch.
  case pause(Bool)
  /// The service is being stopped for good, so `on_stop` applies.
  case stop
}

public enum ActuatorState: Equatable, Sendable {
  case preparing, ready, failed
}

public enum Swing: Equatable, Sendable {
  case outward, inward
}

/// Everything that the door can ask for.
public enum Effect: Equatable, Sendable {
  case drive(Position)
  case rest
  case driveEntry(Position)
  case restEntry
  case notice(Notice)
}

/// Something that the owner may want to know.
public enum Notice: Equatable, Sendable {
  case decided(Decision)
  case confirmed(Position)
  case movedByHand(Position)
  case jammed(wanted: Position)
  case waitingForFlap
  /// One of those above, about the entry latch.
  indirect case ofEntryLatch(Notice)
  /// It has left the config, and was not known to be open.
  case entryLatchDropped
  /// Something pushed at the barred entry latch, and it may be a pet whose tag was not read.
  case knocked
  case overrideEnded(Position)
  case keepInEnded
  case awayEnded
  /// This pet was read outside during `away`, which has ended for that.
  case leftBehind(pet: String)
  case signOfPet(Away.Sign)
  /// The pet has left the config, or its `curfew` key was edited.
  case curfewCommandDropped(pet: String)
  case indoorPeriodEnded(pet: String)
  /// The pet has left the config, or its `indoor` key was edited.
  case indoorCommandDropped(pet: String)
  case buttonPressed(startsUnlock: Bool)
  case sensorFailed(Fault, Symptom)
  /// Without a name when several pets could have made it.
  case passage(Whereabouts, pet: String?, isDoubtful: Bool, began: Uptime)
  case strangerCameIn(tag: String, began: Uptime)
  case lostTrack(Doubt)
  case triedLockedDoor(pet: String?)
  case knownTag(String, pet: String)
  case knownTagInside(String, pet: String)
  case unknownTag(String, isInside: Bool = false)
  case flapStaysOpen
  /// From `AlertWatch`, not from the door itself.
  case alert(AlertNews)
}
