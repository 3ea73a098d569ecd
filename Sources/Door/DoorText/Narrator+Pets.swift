import DoorCore
import PlainText
import Timekeeping

/// Sentences about where the pets are. They claim only what the door knows.
extension Narrator {
  /// For a lock by hand.
  public var shutOutWarning: String? {
    let outside = door.petsBehindTheBolt
    return outside.isEmpty ? nil : outside.are("outside and cannot get in")
  }

  /// For a lock by hand on a door that cannot say who is out.
  var blindLockWarning: String? {
    guard rules.canBarWayIn, !rules.flap.isFitted else { return nil }
    return "the door cannot know where the pets are, and one that is outside cannot get in"
  }

  /// What `status` asks the owner to see to.
  public var petWarnings: [String] {
    var warnings = door.shutOut.map { [shutOutText($0.pets, by: $0.barrier)] } ?? []
    if let warning = rules.warning(forIndoorPets: door.indoor.keptByOrder.map(\.name)) {
      warnings.append(warning)
    }
    for pet in door.petCurfews.isEmpty ? [] : rules.pets {
      guard let problem = rules.curfew.problem(with: door.petCurfews.windows(of: pet.name)) else { continue }
      warnings.append("\(pet.name)'s curfew is not kept: \(problem)")
    }
    warnings += wayInWarnings
    if door.wayInDecision?.reason == .petOutside, !stranded.possible.isEmpty {
      let cause = door.doorway.household.doubt.map(Self.cause) ?? "a pet passed unnamed"
      let cure =
        (door.cannotWatchFlap ? "mend the flap's fault, then " : "") + "settle it with pet NAME home or pet NAME out"
      warnings.append(
        "the door stays open because it is not sure where \(stranded.possible.listed("and")) "
          + "\(stranded.possible.count == 1 ? "is" : "are") (\(cause)); \(cure)")
    }
    return warnings
  }

  var stranded: Absentees { door.doorway.household.absentees(where: door.isWaitedFor) }

  var whyWaitingForPets: String {
    guard rules.flap.isFitted else {
      return "\(lostParts.listed("and")) \(lostParts.count == 1 ? "has" : "have") failed, and a pet may be outside"
    }
    let isForWeather = members.allSatisfy { !door.isWaitedFor($0) || door.hasTrustedWayIn($0.pet) }
    return stranded.are(isForWeather ? exposure : "outside")
  }

  var startOfWaitingInHarshWeather: String {
    guard let time = door.waitsForWeatherFrom else { return "" }
    return ", or at \(clock(now.wall(at: time))) to wait for a pet that is out in the \(harshWeather)"
  }

  var harshWeather: String { door.weather.cold.isActive ? "cold" : door.weather.hot.isActive ? "heat" : "cold or heat" }

  private var exposure: String {
    "outside in the \(harshWeather) after \(Door.longestExposure.spoken) of a locked door"
  }

  var endOfWaitingForPets: String {
    guard rules.flap.isFitted else { return "locks when \(lostParts.listed("or")) works again" }
    return "locks when \(stranded.names.listed("and")) \(stranded.names.count == 1 ? "is" : "are") home"
  }

  var whyLettingIn: String {
    let caller = door.callerBeingLetIn?.name ?? "an animal"
    return caller + (door.doorway.requests.isHeldOpen ? " keeps coming to the door" : " is at the door")
  }

  var endOfLettingIn: String {
    if door.doorway.requests.isHeldOpen {
      return "goes back to the rules after \(Requests.quietTime.spoken) with nobody at the door"
    }
    return door.callerBeingLetIn == .animal
      ? "goes back to the rules \(rules.outside.openTime.spoken) after the animal has gone"
      : "goes back to the rules \(rules.reader.tagTime.spoken) after the tag \(rules.reader.reportsOnce ? "was read" : "has gone")"
  }

  func shutOutText(_ pets: Absentees, by barrier: Barrier) -> String {
    let cause =
      switch barrier {
      case .manualLock: "the door is locked by hand"
      case .away: "the door is barred because the pets are meant to be away"
      case .jam: "the \(door.entry == nil ? "bolt" : "entry latch") is jammed"
      case .deadActuator: "the \(door.entry == nil ? "" : "entry ")latch cannot be driven"
      case .calibration: "the rules are paused for calibration"
      case .selective: "it keeps coming back in the \(harshWeather), and the door opens only for a known tag"
      case .hearsay:
        "a guest says so, but the door saw no exit, and it stays locked "
          + (door.keepIn == nil ? "because \(whyIndoorPet)" : "for keep-in")
      case .houseRule:
        "it stays locked \(door.keepIn == nil ? "because \(whyIndoorPet)" : "for keep-in"), and opens only if asked"
      }
    if barrier == .houseRule { return "\(pets.are(exposure)): \(cause)" }
    return (pets.isEmpty ? "an animal is at the door with no way in" : pets.are("outside with no way in"))
      + ": \(cause)"
  }

  func longOutText(_ pets: Absentees, after limit: Span) -> String {
    let verb = pets.certain.isEmpty && pets.atLeast == 0 ? "may have" : "has"
    return "\(pets.names.listed("or")) \(verb) been outside for more than \(limit.spoken)"
  }

  static func cause(of doubt: Doubt) -> String {
    switch doubt {
    case .downtime: "petdoord was not running"
    case .lostState: "what the door had stored is out of date"
    case .unwatchedFlap: "the flap could not be watched"
    case .petsChanged: "the pets in the config changed"
    case .unclearExit: "it could not tell who went out"
    }
  }
}

extension Absentees {
  /// A sentence such as "Mia is outside" or "Mia or Tom may be outside", where `rest` is "outside".
  func are(_ rest: String, isStill: Bool = false) -> String {
    let still = isStill ? "still " : ""
    var subjects = certain
    if atLeast == 1, certain.isEmpty {
      subjects = [possible.listed("or")]
    } else if atLeast > 0 {
      subjects.append("\(atLeast) of \(possible.listed("and"))")
    }
    guard !subjects.isEmpty else { return "\(possible.listed("or")) may \(still)be \(rest)" }
    let known = "\(subjects.listed("and")) \(certain.count + atLeast == 1 ? "is" : "are") \(still)\(rest)"
    return atLeast > 0 || possible.isEmpty ? known : "\(known), and \(possible.listed("or")) may be too"
  }
}
