import DoorCore

extension Narrator {
  /// The faults that the rules themselves find, in words.
  public var problems: [Fault: Problem] { door.symptoms.mapValues(problem) }

  func problem(for symptom: Symptom) -> Problem {
    switch symptom {
    case .badReads(let problem): problem
    case .darkTooLong:
      Problem("dark for \(rules.light.maxDark.spoken); look for a broken wire or a covered photoresistor")
    case .jammed(let goal): Problem("jammed: the switch does not confirm \(goal.rawValue)")
    case .untrustedClock: Problem("the clock is not known to be right, so curfews are suspended")
    case .flapStaysOpen: Problem("the flap stays open, so the bolt cannot close")
    case .passagesOnlyTo(.out):
      Problem("pets only ever seem to go out; check the switch on flap.in_gpio, then hold the flap inward")
    case .passagesOnlyTo(.home):
      Problem("pets only ever seem to come in; check the switch on flap.out_gpio, then hold the flap outward")
    case .flapSilent:
      Problem("it has not moved in \(rules.flap.maxSilence.spoken) unlocked; check the switches, then push the flap")
    case .readerGarbled:
      Problem("it sends nothing that reads as a tag; check rfid.format and the wiring, then show it a tag")
    case .readerMissedEntries(let count):
      Problem("it read no tag on the last \(count) ways in; check the collars and the antenna, then show it a tag")
    case .readerSilent:
      Problem("it has read no tag in \(rules.reader.maxSilence.spoken) of use; check the wiring, then show it a tag")
    case .crosstalk:
      Problem("both antennas read one tag at once, so the door cannot tell in from out; move them further apart")
    case .outsideStuck(let time):
      Problem(
        "it has been active for \(time.spoken) without a break; look for something in its view, and check outside.active"
      )
    case .outsideSilent:
      Problem(
        "it has seen nothing in \(rules.outside.maxSilence.spoken) unlocked; check the wiring, then walk past it")
    }
  }
}
