import DoorCore
import DoorProtocol
import PlainText
import Timekeeping

extension Narrator {
  /// The line for the present decision, in two wordings: the bolt may not get there.
  public var decisionEntries: (confirmed: LogEntry, unconfirmed: LogEntry) {
    let cause = "\(decision.reason.rawValue) (\(why(isNew: true)))"
    let verb = decision.position == .locked ? "lock" : "unlock"
    return (
      LogEntry(.decision, "\(decision.position.rawValue.capitalised): \(cause)", priority: .notice, decision: decision),
      LogEntry(.decision, "Wants to \(verb): \(cause)", priority: .notice, decision: decision)
    )
  }

  public static func entry(forFault fault: Fault, _ cause: String) -> LogEntry {
    LogEntry(.fault, "Fault: \(fault.rawValue) (\(cause))", priority: .error, fault: fault)
  }

  public static func entry(forEndOf fault: Fault) -> LogEntry {
    LogEntry(.recovery, "Recovered: \(fault.rawValue)", priority: .notice, fault: fault)
  }

  public func entry(for notice: Notice) -> LogEntry {
    switch notice {
    case .decided:
      return decisionEntries.unconfirmed
    case .confirmed(let position):
      let text =
        door.latch.sensed == nil
        ? "The latch was driven to \(position.rawValue); no switch confirms it"
        : "\(position.rawValue.capitalised): the switch confirms it"
      return LogEntry(.latch, text, priority: .notice)
    case .movedByHand(let position):
      return LogEntry(
        .latch, "The switch says \(position.rawValue), but the latch was not driven; putting it back",
        priority: .warning)
    case .jammed(let goal):
      return Self.entry(forFault: .latch, problem(for: .jammed(shortOf: goal)).description)
    case .flapStaysOpen:
      return Self.entry(forFault: .flap, problem(for: .flapStaysOpen).description)
    case .sensorFailed(let fault, let symptom):
      let why = problem(for: symptom).description
      let rule = fault == .light ? rules.light.sensor : rules.temperature.sensor
      return Self.entry(
        forFault: fault, why + (rule.onFailure == .lock ? "; on_failure locks the door" : "; its rule is dropped"))
    case .waitingForFlap:
      return LogEntry(.latch, "Waiting for the flap to settle before locking")
    case .overrideEnded(let position):
      return LogEntry(.command, "The timed \(position == .locked ? "lock" : "unlock") has ended", origin: "timer")
    case .ofEntryLatch(let notice):
      return entry(forEntryLatch: notice)
    case .entryLatchDropped:
      let text =
        "The entry latch has left the settings while it was shut, so the door cannot tell whether a pet can get in"
      var entry = LogEntry(.alert, text, priority: .error, alert: .fault)
      entry.handling = Handling(priority: Alert.topPriority, advice: "see that it is open, or open it by hand")
      return entry
    case .knocked:
      return LogEntry(.outside, Self.knock.capitalised, priority: .notice, trace: "knock")
    case .awayEnded:
      return LogEntry(.command, "Away has ended", origin: "timer", trace: "away off")
    case .leftBehind(let pet):
      return entry(forLeftBehind: pet)
    case .signOfPet(let sign):
      return LogEntry(.outside, Self.finding(of: sign))
    case .curfewCommandDropped(let pet):
      let text = "The config has changed for \(pet), so the file decides again about its curfew"
      return LogEntry(.setting, text, priority: .notice, pet: pet)
    case .keepInEnded:
      return LogEntry(.command, "Keep-in has ended", origin: "timer", trace: "keep-in off")
    case .indoorPeriodEnded(let pet):
      return LogEntry(.command, "\(pet)'s time as an indoor pet has ended", origin: "timer", pet: pet)
    case .indoorCommandDropped(let pet):
      let text = "The config has changed for \(pet), so the file decides again whether it is an indoor pet"
      return LogEntry(.setting, text, priority: .notice, pet: pet)
    case .buttonPressed(let startsUnlock):
      let command = startsUnlock ? "unlock \(Manual.buttonUnlock.compact)" : "end the timed unlock"
      return LogEntry(
        .command, "Command from the button: \(command)", priority: .notice, origin: "button", trace: "button")
    case .passage(let place, let pet, let isDoubtful, let began):
      let deed = place == .home ? "came in" : isDoubtful ? "may have gone out, and counts as outside" : "went out"
      var entry = LogEntry(
        .passage, "\(pet ?? "A pet") \(deed)", priority: .notice, alert: place == .home ? .cameIn : .wentOut, pet: pet,
        trace: place == .home ? "in" : "out")
      entry.age = now.uptime - began
      return entry
    case .strangerCameIn(let tag, let began):
      var entry = LogEntry(.passage, "An animal with the unknown tag \(tag) came in", priority: .warning, trace: "in")
      entry.age = now.uptime - began
      return entry
    case .lostTrack(let doubt):
      return LogEntry(.passage, "Every pet counts as outside, because \(Self.cause(of: doubt))", priority: .warning)
    case .alert(let news):
      return entry(for: news)
    case .triedLockedDoor(let pet):
      let text = "\(pet ?? "A pet") tried the locked door (\((door.wayInDecision ?? decision).reason.rawValue))"
      var entry = LogEntry(.alert, text, priority: .warning, alert: .triedLockedDoor, pet: pet)
      entry.handling = Handling(
        priority: Alert.triedLockedDoor.usualPriority, advice: "see whether it needs letting in")
      entry.handling?.coveredBy = door.shutOut == nil ? nil : .shutOut
      return entry
    case .knownTag(let tag, let pet):
      return LogEntry(.tag, "\(pet) is at the door", pet: pet, trace: "tag \(tag)")
    case .knownTagInside(let tag, let pet):
      return LogEntry(.tag, "\(pet) is at the door, inside", pet: pet, trace: "tag \(tag) inside")
    case .unknownTag(let tag, let isInside):
      var entry = LogEntry(
        .alert, "Unknown tag \(tag) at the door\(isInside ? ", inside" : "")", priority: .warning, alert: .unknownTag,
        trace: "tag \(tag)\(isInside ? " inside" : "")")
      entry.handling = Handling(
        priority: Alert.unknownTag.usualPriority, advice: "if it is your pet's, name it on the page or with pets add")
      return entry
    }
  }
}
