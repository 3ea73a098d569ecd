import Timekeeping

/// What bears on the alerts, and is not in the door itself.
public struct Circumstances: Sendable {
  /// What has just happened.
  public let notices: [Notice]
  /// Those of the devices and of the service.
  public let faults: [Fault]
  public let keepsRestarting: Bool

  public init(notices: [Notice], faults: [Fault], keepsRestarting: Bool = false) {
    self.notices = notices
    self.faults = faults
    self.keepsRestarting = keepsRestarting
  }
}

/// Finds the troubles that are true of a door now.
struct Survey {
  let door: Door
  let circumstances: Circumstances
  /// Some troubles begin with an event, and are then true for as long as what followed from it.
  let open: [Trouble]

  private static let longOpening: Span = .minutes(30)

  var troubles: [Trouble] {
    let restarts = circumstances.keepsRestarting ? Trouble(.restarts) : nil
    let ofPets = [shutOut, escaped, indoorPetOut, longOut, stillOut, tagUnread, leftBehind]
    let ofDoor = [door.isReleased ? Trouble(.released) : nil, leftOpen, lockedTooLong, restarts]
    return (ofPets + ofDoor).compactMap { $0 } + faults
  }

  /// How long a trouble must have been gone to be over, so that one which comes and goes stays one alert.
  func patience(with trouble: Trouble, isOpen: Bool) -> Span {
    switch trouble.cause {
    case .shutOut(let barrier): patience(withShutOutBy: barrier)
    // Without flap switches nothing shows that it has come in.
    case .indoorPetOut: door.rules.flap.isFitted || door.indoor.keptByOrder.isEmpty ? .zero : .hours(1)
    case .leftBehind: door.away == nil ? .zero : .days(1)
    case .leftOpen(.outsideSensor): .minutes(10)
    case .leftOpen: isOpen ? .zero : .minutes(10)
    case .fault(.power): isOpen ? .minutes(1) : .days(1)
    case .fault(.bluetooth): .minutes(1)
    // A device takes a moment to fail again after a restart.
    case .fault: .seconds(5)
    case .stillOut, .longOut, .escaped, .tagUnread, .lockedTooLong, .released, .jam, .entryJam, .flapOpen, .unchecked,
      .restarts:
      .zero
    }
  }

  func isOpen(_ cause: Trouble.Cause) -> Bool { open.contains { $0.cause == cause } }

  private var leftOpen: Trouble? {
    let mustKeepIn = door.keepIn != nil || !door.indoorPetsAtHome.isEmpty
    guard door.away == nil, door.latch.position != .locked, let decision = door.decision else { return nil }
    // A bolt that is on its way is no news, and one that cannot close has an alert of its own.
    guard decision.position == .unlocked else { return mustKeepIn ? open.first { $0.alert == .leftOpen } : nil }
    let isForSensor = decision.reason == .letIn && door.callerBeingLetIn == .animal && door.reasonToLock != nil
    guard isForSensor || mustKeepIn else { return nil }
    let opener: Trouble.Opener = isForSensor ? .outsideSensor : decision.reason == .manual ? .hand : .rules
    return Trouble(.leftOpen(opener), opensAfter: Self.longOpening)
  }

  private var lockedTooLong: Trouble? {
    // Letting a pet in does not end a frost.
    let goesOn = isOpen(.lockedTooLong) && door.away == nil && door.wayOut.position == .locked && door.shouldAllBeHome
    return door.isLockedTooLong || goesOn ? Trouble(.lockedTooLong) : nil
  }
}
