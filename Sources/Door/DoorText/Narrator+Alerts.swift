import DoorCore
import DoorProtocol
import PlainText
import Timekeeping

/// What an alert says: what has happened, what that means for the pets, and what to do. Devices, paths and error
/// numbers are left to the journal's line for the fault.
extension Narrator {
  typealias Wording = (text: String, advice: String)

  func entry(for news: AlertNews) -> LogEntry {
    let trouble = news.trouble
    guard news.kind != .ended else {
      var entry = LogEntry(
        .alert, allClear(after: trouble), priority: .notice, fault: trouble.fault, alert: .allClear,
        pet: trouble.pets.only)
      entry.ends = trouble.alert
      entry.handling = Handling(priority: news.priority, subject: trouble.subject)
      return entry
    }
    let wording = wording(of: trouble)
    var entry = LogEntry(
      .alert, wording.text, priority: trouble.priority == Alert.topPriority ? .error : .warning, fault: trouble.fault,
      alert: trouble.alert, pet: trouble.pets.only)
    entry.handling = Handling(priority: trouble.priority, advice: wording.advice, subject: trouble.subject)
    return entry
  }

  public func report(on trouble: Trouble, since: WallTime) -> Status.OpenAlert {
    let wording = wording(of: trouble)
    return Status.OpenAlert(trouble, text: wording.text, advice: wording.advice, since: door.zone.iso(since))
  }

  public static func label(of offer: Trouble.Offer) -> String {
    switch offer {
    case .unlock: "Unlock for \(Manual.buttonUnlock.spoken)"
    case .markHome(let pet): "\(pet) is home"
    }
  }

  private func wording(of trouble: Trouble) -> Wording {
    let pets = trouble.pets
    let orCorrect = rules.flap.isFitted ? ", or tell the door if it is home" : ""
    switch trouble.cause {
    case .shutOut(let barrier):
      let text = shutOutText(pets, by: barrier)
      let advice = barrier == .selective ? "see whether it is a pet that has lost its tag" : nil
      return (pets.isEmpty ? text.capitalised : text, advice ?? "open the door or let the pet in now")
    case .stillOut:
      let rule = door.shouldAllBeHome ? door.reasonToLock ?? .curfew : .curfew
      let text = "\(pets.are("outside at locking time", isStill: true)) (\(rule.rawValue))"
      return (text, "call the pet in")
    case .longOut(let limit): return (longOutText(pets, after: limit), "look for the pet\(orCorrect)")
    case .indoorPetOut: return (indoorPetOutText(pets), "bring the pet in\(orCorrect)")
    case .escaped: return ("A pet went out during keep-in, and \(pets.are("outside"))", "bring the pet in\(orCorrect)")
    case .tagUnread: return tagUnread(pets)
    case .lockedTooLong: return (lockedTooLongText, "check that you still want that")
    case .released:
      let text = "The emergency release is active, so the door is unlocked and any pet can go out"
      return (text, "check what has set it off")
    case .leftOpen(.hand), .leftOpen(.rules):
      let rule = door.keepIn != nil ? "keep-in is on" : whyIndoorPet
      let text = "The door has stood open for half an hour though \(rule), because \(whyLeftOpen)"
      // Locking it by hand would shut out the pet that it is waiting for.
      let waits = decision.reason == .petOutside
      return (
        text, waits ? "keep the pets away from it, and call in any that is out" : "lock it, or keep the pets away"
      )
    case .leftOpen(.outsideSensor):
      let text =
        "The door has stood open for half an hour for the outside sensor, but nobody comes in and pets can go out"
      return (text, "look for a plant or anything else that keeps setting the sensor off")
    case .jam(let goal):
      return (jamText(shortOf: goal), "free the bolt by hand" + (goal == .unlocked ? ", then unlock to test it" : ""))
    case .entryJam(let goal):
      let text = goal == .unlocked ? "shut, so no pet can come in" : "open, so any animal can come in"
      return ("The entry latch is jammed \(text)", "free it by hand")
    case .leftBehind(let sign): return wording(of: sign)
    case .flapOpen: return ("The flap is being held open, so the door cannot lock", "see what is holding the flap")
    case .fault(let fault): return wording(of: fault, isStuckShut: trouble.isStuckShut)
    case .unchecked(let fault):
      let limit = fault == .reader ? rules.reader.maxSilence : rules.outside.maxSilence
      let text =
        "The \(Self.name(of: fault)) has noticed nothing in \(limit.spoken) of a locked door, so it may have stopped "
        + "working, and would then let no pet in"
      return (text, fault == .reader ? "hold a tag to it" : "walk past it")
    case .restarts:
      let text = "The door's controller has crashed three times within an hour, so it may miss a pet that wants in"
      return (text, "check that no pet is shut out, and the Pi's power supply")
    }
  }

  /// It claims no more than the door knows: an alert also ends when the rule that made it a trouble does.
  private func allClear(after trouble: Trouble) -> String {
    let gone = trouble.pets.names.filter { door.doorway.household.member($0) == nil }
    if !gone.isEmpty { return "The door's settings no longer list \(gone.listed("or"))" }
    let outside = door.doorway.household.absentees { trouble.pets.names.contains($0.pet.name) }
    let isHome = rules.flap.isFitted && outside.isEmpty && !trouble.pets.isEmpty
    let place = door.away == nil ? "home" : "counted as away with you"
    let home = trouble.pets.only.map { "\($0) is \(place)" } ?? "The pets are \(place)"
    let stillOut = outside.isEmpty ? "" : "; \(outside.are("outside", isStill: true))"
    switch trouble.cause {
    case .shutOut where isHome, .stillOut where isHome, .longOut where isHome, .indoorPetOut where isHome,
      .escaped where isHome:
      return home
    case .stillOut where !rules.flap.isFitted, .escaped where !rules.flap.isFitted, .longOut where !rules.flap.isFitted:
      return "The door no longer tracks who is home"
    case .shutOut(.selective) where !door.weather.isHarsh: return "The frost or heat is over"
    case .shutOut(let barrier):
      if (door.wayInLatch ?? door.latch).position == .unlocked { return "The door is unlocked now" + stillOut }
      let isStillBarred = door.barrier != nil || barrier == .selective
      return
        (isStillBarred
        ? "The door is still locked, but nobody has asked to come in lately" : "The way in is no longer barred")
        + stillOut
    case .stillOut: return "It is no longer locking time" + stillOut
    case .escaped: return "Keep-in has ended" + stillOut
    case .longOut: return "The door no longer counts the outing as a long one" + stillOut
    case .indoorPetOut:
      let names = trouble.pets.names.listed("and")
      guard trouble.pets.names.contains(where: door.indoor.contains) else { return "\(names) may go out now" }
      return "\(names) has not asked to come in for an hour, and may be home"
    case .tagUnread: return "The door counts on \(trouble.pets.names.map { "\($0)'s" }.listed("and")) tag again"
    case .lockedTooLong: return "The door's long spell of being locked is over"
    case .released: return "The emergency release is no longer active"
    case .leftOpen(.hand), .leftOpen(.rules):
      if door.latch.position == .locked { return "The door is locked again" }
      let gotOut = door.doorway.household.absentees { door.indoor.contains($0.pet.name) }
      return gotOut.isEmpty ? "No pet has to stay in now" : "The door no longer has to lock: \(gotOut.are("outside"))"
    case .leftOpen(.outsideSensor): return "The outside sensor no longer holds the door open"
    case .jam: return "The bolt moves again"
    case .entryJam: return "The entry latch moves again"
    case .leftBehind: return door.away == nil ? "Away has ended" : "There has been no sign of a pet for a day"
    case .flapOpen: return "The flap has closed"
    case .fault(let fault), .unchecked(let fault): return "The trouble with the \(Self.name(of: fault)) is over"
    case .restarts: return "The door's controller has run for an hour without a crash"
    }
  }

  private func tagUnread(_ pets: Absentees) -> Wording {
    let tags = pets.names.map { "\($0)'s" }.listed("and") + (pets.only == nil ? " tags are" : " tag is")
    let meaning =
      !rules.canBarWayIn || (door.entry != nil && !rules.reader.isSelective)
      ? "the door cannot tell who comes in"
      : rules.flap.isFitted ? "the door may have to stay open at night" : "a pet could be shut out"
    return ("\(tags) going unread, so \(meaning)", "check the collar and the reader's antenna")
  }

  private var lockedTooLongText: String {
    guard door.manual.position != .locked else {
      return "The door has been locked for \(Door.longLock.spoken), and stays so by hand"
    }
    return "The rules have kept the door locked for \(Door.longLock.spoken) (\(door.reasonToLock?.rawValue ?? "rules"))"
  }

  private var whyLeftOpen: String {
    switch decision.reason {
    case .manual: "it is unlocked by hand"
    case .petOutside: whyWaitingForPets
    case .letIn, .letOut: why()
    default: "it has not been able to lock"
    }
  }

  private func jamText(shortOf goal: Position) -> String {
    guard goal == .unlocked else { return "The bolt is jammed open, so the door cannot lock and pets can go out" }
    return "The bolt is jammed shut, so no pet can \(rules.latch.blocks == .both ? "come in or " : "")go out"
  }
}
