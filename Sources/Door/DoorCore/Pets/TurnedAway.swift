import Timekeeping

/// Who finds the door locked against it.
extension Door {
  /// Who is or may be outside with no way in. No names means an animal that only the outside sensor knows of.
  public var shutOut: (barrier: Barrier, pets: Absentees)? {
    guard let barrier else { return nil }
    let callers = doorway.requests.callers
    if barrier == .houseRule { return (barrier, doorway.household.absentees(where: isExposed)) }
    if barrier == .hearsay {
      return (barrier, doorway.household.absentees { isBarredDespiteHearsay($0) || isExposed($0) })
    }
    var pets = petsBehindTheBolt
    if !rules.flap.isFitted {
      let names = callers.compactMap(\.name)
      pets = rules.reader.side == .outside ? Absentees(certain: names) : Absentees(possible: names)
    }
    // While the pets are away, an animal at the door is most likely a stray.
    return pets.isEmpty && (barrier == .away || !callers.contains(.animal)) ? nil : (barrier, pets)
  }

  /// It may be a stray, or a pet that has lost its collar.
  var turnsAwayAnAnimalInHarshWeather: Bool {
    guard isSelective, away == nil, wayInDecision?.position == .locked else { return false }
    return weather.isHarsh && doorway.requests.isAsking(.animal)
  }

  /// Whether this pet, whose tag has just been read, finds the door locked against it.
  func isTurnedAway(_ name: String, at now: Uptime) -> Bool {
    let barsWayOut = rules.reader.side == .both && entry == nil && decision?.position == .locked
    guard wayInDecision?.position == .locked || barsWayOut else { return false }
    // A pet that has just come in is still beside a coil that reads through the door when the bolt closes behind it.
    let hasJustPassed = doorway.tracker.lastPassage.map { now < $0.countedAt + rules.reader.openTime * 2 } ?? false
    return !(hasJustPassed && doorway.household.member(name)?.mayBeOutside == false)
  }
}
