extension Door {
  /// Each sensor in use has given a reading, or failed to.
  public var hasHeardFromSensors: Bool { weather.hasHeardFromAll(rules) }

  /// The faults that the rules themselves find, each with its cause.
  public var problems: [Fault: String] {
    var found: [Fault: String] = [:]
    if let why = weather.isDarkTooLong ? Weather.tooDark(rules.light) : weather.light.problem { found[.light] = why }
    if let why = weather.temperature.problem { found[.temperature] = why }
    if let goal = latch.jammedShortOf { found[.latch] = "jammed: the switch does not confirm \(goal.rawValue)" }
    if curfew.lacksClock { found[.clock] = "the clock is not known to be right, so curfews are suspended" }
    if rules.flap.isFitted, let why = flapProblem { found[.flap] = why }
    if rules.reader.isFitted, let why = readerProblem { found[.reader] = why }
    if rules.outside.isFitted, let why = outsideProblem { found[.outside] = why }
    return found
  }

  /// While this lasts, every pet counts as outside whatever the owner says.
  public var cannotWatchFlap: Bool { rules.flap.isFitted && !doorway.flapHealth.isWorking(rules) }

  private var flapProblem: String? {
    if doorway.flap.staysOpen { return "the flap stays open, so the bolt cannot close" }
    if let way = doorway.flapHealth.onlyWay(rules) {
      let (seen, missing) = way == .out ? ("go out", "in") : ("come in", "out")
      return
        "pets only ever seem to \(seen); check the switch on flap.\(missing)_gpio, then hold the flap \(missing)ward"
    }
    guard doorway.flapHealth.silence.isTooLong else { return nil }
    return "it has not moved in \(rules.flap.maxSilence.spoken) unlocked; check the switches, then push the flap"
  }

  private var readerProblem: String? {
    if doorway.reader.isGarbled {
      return "it sends nothing that reads as a tag; check rfid.format and the wiring, then show it a tag"
    }
    if doorway.reader.missesEveryPet {
      return "it read no tag on the last \(ReaderHealth.mostUnread) ways in; check the collars and the antenna, "
        + "then show it a tag"
    }
    guard doorway.reader.isSilent else { return nil }
    return "it has read no tag in \(rules.reader.maxSilence.spoken) of use; check the wiring, then show it a tag"
  }

  private var outsideProblem: String? {
    if doorway.outside.isStuck {
      return "it has been active for \(OutsideSensor.longestVisit.spoken) without a break; look for something in its "
        + "view, and check outside.active"
    }
    guard doorway.outside.silence.isTooLong else { return nil }
    return "it has seen nothing in \(rules.outside.maxSilence.spoken) unlocked; check the wiring, then walk past it"
  }
}
