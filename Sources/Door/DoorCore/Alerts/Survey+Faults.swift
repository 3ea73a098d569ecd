import Timekeeping

/// The troubles that are about a part.
extension Survey {
  var faults: [Trouble] {
    let symptoms = door.symptoms
    let present = Fault.allCases.compactMap { fault in
      symptoms[fault] != nil || circumstances.faults.contains(fault) ? trouble(for: fault, symptoms[fault]) : nil
    }
    // A restart forgets for how long the flap has been open.
    let staysOpen = isOpen(.flapOpen) && door.doorway.tracker.swinging != nil ? [Trouble(.flapOpen)] : []
    return present + staysOpen + unchecked
  }

  /// Silence counts as a fault only while pets may pass, so a part could die unnoticed behind a door that stays locked.
  private var unchecked: [Trouble] {
    guard door.rules.latch.blocks == .both else { return [] }
    let sensors = door.doorway.sensors
    return (sensors.reader.lockedSilence.isTooLong ? [Trouble(.unchecked(.reader))] : [])
      + (sensors.outside.lockedSilence.isTooLong ? [Trouble(.unchecked(.outside))] : [])
  }

  private func trouble(for fault: Fault, _ symptom: Symptom?) -> Trouble? {
    var trouble = Trouble(.fault(fault), opensAfter: fault.reporting.after)
    switch symptom {
    case .jammed(let goal):
      // The latch calls it a jam until the move has ended, a moment after the bolt has got there.
      guard (fault == .latch ? door.latch : door.entry?.latch)?.position != goal else { return nil }
      trouble = Trouble(fault == .latch ? .jam(shortOf: goal) : .entryJam(shortOf: goal))
    case .flapStaysOpen: trouble = Trouble(.flapOpen)
    case .badReads:
      // It has its timeout in which to give a first reading.
      guard (fault == .light ? door.weather.light : door.weather.temperature).hasFailed else { return nil }
    case .readerMissedEntries:
      // That happens to a good reader by chance, and to any whose pet has lost its collar. `tag-unread` tells of it.
      if !circumstances.faults.contains(fault), !door.doorway.sensors.reader.isSilent { trouble.opensAfter = .days(1) }
    case .untrustedClock, nil: break
    default: trouble.opensAfter = .zero
    }
    if fault == (door.entry == nil ? .latch : .entryLatch), let latch = door.wayInLatch, latch.position != .unlocked {
      trouble.isStuckShut = latch.jammedShortOf == .unlocked || latch.actuator == .failed
    }
    return trouble
  }
}
