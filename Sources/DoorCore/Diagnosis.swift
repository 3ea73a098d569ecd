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
    if doorway.flap.staysOpen { found[.flap] = "the flap stays open, so the bolt cannot close" }
    if rules.reader.isFitted, doorway.reader.isGarbled {
      found[.reader] = "it sends nothing that reads as a tag; check rfid.format and the wiring, then show it a tag"
    }
    return found
  }
}
