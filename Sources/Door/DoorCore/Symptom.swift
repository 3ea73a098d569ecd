import Timekeeping

/// Why a part does not work, as its driver puts it. The rules pass this on and never look inside.
public struct Problem: Error, Equatable, Sendable, CustomStringConvertible {
  /// The causes for which `doctor` has one cure, whatever the part.
  public enum Cause: String, Codable, Sendable { case permission, setting, gpio }

  public let description: String
  public let cause: Cause?

  public init(_ description: String, cause: Cause? = nil) {
    self.description = description
    self.cause = cause
  }
}

/// A sign of a fault that the rules notice by themselves.
public enum Symptom: Equatable, Sendable {
  case badReads(Problem)
  case darkTooLong
  case jammed(shortOf: Position)
  case untrustedClock
  case flapStaysOpen
  case passagesOnlyTo(Whereabouts)
  case flapSilent
  case readerGarbled
  case readerMissedEntries(Int)
  case readerSilent
  case crosstalk
  case outsideStuck(for: Span)
  case outsideSilent
}

extension Door {
  /// Each sensor in use has given a reading, or failed to.
  public var hasHeardFromSensors: Bool { weather.hasHeardFromAll(rules) }

  /// While this lasts, every pet counts as outside whatever the owner says.
  public var cannotWatchFlap: Bool { rules.flap.isFitted && !doorway.sensors.flapHealth.isWorking(rules) }

  public var symptoms: [Fault: Symptom] {
    var found: [Fault: Symptom] = [:]
    if let problem = weather.light.problem { found[.light] = .badReads(problem) }
    if weather.isDarkTooLong { found[.light] = .darkTooLong }
    if let problem = weather.temperature.problem { found[.temperature] = .badReads(problem) }
    if let goal = latch.jammedShortOf { found[.latch] = .jammed(shortOf: goal) }
    if let goal = entry?.latch.jammedShortOf { found[.entryLatch] = .jammed(shortOf: goal) }
    if curfew.lacksClock || petCurfews.lackClock { found[.clock] = .untrustedClock }
    if rules.flap.isFitted, let flapSymptom { found[.flap] = flapSymptom }
    if rules.reader.isFitted, let readerSymptom { found[.reader] = readerSymptom }
    if rules.reader.hasInside, let insideReaderSymptom { found[.insideReader] = insideReaderSymptom }
    if rules.outside.isFitted, let outsideSymptom { found[.outside] = outsideSymptom }
    return found
  }

  private var flapSymptom: Symptom? {
    if doorway.sensors.flap.staysOpen { return .flapStaysOpen }
    if let place = doorway.sensors.flapHealth.onlyWay(rules) { return .passagesOnlyTo(place) }
    return doorway.sensors.flapHealth.silence.isTooLong ? .flapSilent : nil
  }

  private var readerSymptom: Symptom? {
    if doorway.sensors.reader.isGarbled { return .readerGarbled }
    if doorway.sensors.reader.missesEveryPet { return .readerMissedEntries(ReaderHealth.mostUnread) }
    return doorway.sensors.reader.isSilent ? .readerSilent : nil
  }

  private var insideReaderSymptom: Symptom? {
    if doorway.sensors.inside.isGarbled { return .readerGarbled }
    if doorway.sensors.inside.hasCrosstalk { return .crosstalk }
    return doorway.sensors.inside.silence.isTooLong ? .readerSilent : nil
  }

  private var outsideSymptom: Symptom? {
    if doorway.sensors.outside.isStuck { return .outsideStuck(for: OutsideSensor.longestVisit) }
    return doorway.sensors.outside.silence.isTooLong ? .outsideSilent : nil
  }
}
