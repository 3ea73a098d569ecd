import Timekeeping

/// One way in which a promise binds the door. The words say what went wrong, if it was broken.
public enum Clause: String, CaseIterable, Sendable {
  case tagAsks = "way home: barred while a known tag asks in"
  case sensorAsks = "way home: barred while the outside sensor asks in"
  case noTrustedWay = "way home: barred while a pet may be outside with no trusted way in"
  case waysLost = "way home: barred after a pet lost its ways in"
  case frostOrHeat = "way home: barred after two hours of frost or heat"
  case noRule = "way home: barred with no rule to lock"
  case ownersUnlock = "way home: barred during an owner's unlock"
  case stoppedBolt = "way home: barred by a door that has stopped"
  case tagAtEntry = "way home: the entry latch is shut while a known tag asks in"
  case strandedAtEntry = "way home: the entry latch is shut while a pet with no tag may be out, or in frost or heat"
  case noRuleAtEntry = "way home: the entry latch is shut with no rule to lock it"
  case stoppedEntry = "way home: the entry latch is left shut by a stop"
  case keepIn = "kept in: open during keep-in"
  case indoorPet = "kept in: open while an indoor pet may be home"
  case ownersLock = "kept in: open during an owner's lock"
  case stoppedCatch = "kept in: left open by a stop"
  case lockedOut = "told: silent while an owner's lock bars a pet"
  case overruledGuest = "told: silent while keep-in bars a pet that a guest says is out"
  case jammedOut = "told: silent while a jam bars a pet"
  case standsOpen = "told: silent after half an hour open against keep-in or an indoor pet"
  case released = "told: silent during a release"
  case deadReader = "told: silent while the reader does not work"
  case deadSensor = "told: silent while the outside sensor does not work"
  case crashLoop = "told: silent after three crashes in an hour"
  case allClear = "told: no all-clear once the way in is free and the release is over"
}

/// A property of the running door. To check another, write one of these and give it to `Judge`.
protocol Promise {
  /// The clauses that surely bind just now.
  func clauses(bindingOn facts: Facts) -> [Clause]
  /// Those that bind a door which is stopping for good. One that does so from the start of the stop to its end goes on
  /// binding until the daemon is started again.
  func clauses(bindingAtStop facts: Facts) -> [Clause]
  func keeps(_ clause: Clause, in facts: Facts) -> Bool
  /// How long the door has to hear of something and to act on it.
  var grace: Span { get }
}
