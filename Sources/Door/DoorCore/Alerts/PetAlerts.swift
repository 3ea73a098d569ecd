import Timekeeping

/// Decides when the owner is told about a pet that is outside, and keeps that from being said too often.
struct PetAlerts: Sendable {
  /// How many pets were outside at the last `still-out`. Nil while no rule calls for locking.
  private var toldStillOut: Int?
  private var stillOutIsDueAgain: Uptime?
  private var wasEvening: Bool
  private var toldShutOut: [String]
  private var lastShutOut: Uptime?
  private var lastAttempt: Uptime?
  private var escapes: EscapeAlerts

  private static let stillOutRepeats: Span = .days(1)
  private static let shutOutRepeats: Span = .hours(1)

  init(memory: Memory) {
    toldStillOut = memory.alerts.stillOut
    toldShutOut = memory.alerts.shutOut
    escapes = EscapeAlerts(told: memory.alerts.indoorPetsOut)
    wasEvening = memory.conditions.dark == true || memory.inCurfew
  }

  var memory: Memory.Alerts { Memory.Alerts(stillOut: toldStillOut, shutOut: toldShutOut, indoorPetsOut: escapes.told) }

  mutating func follow(_ change: RosterChange) {
    toldShutOut = toldShutOut.compactMap(change.newName)
    escapes.follow(change)
  }

  /// `caller` is a pet that has just begun to ask in.
  mutating func raise(for door: Door, caller: String?, at now: Moment, effects: inout [Effect]) {
    if let name = caller, door.isTurnedAway(name, at: now.uptime) {
      effects.append(.notice(.triedLockedDoor(pet: name)))
    }
    dropRepeatedAttempts(from: &effects, at: now.uptime)
    escapes.raise(for: door, caller: caller, at: now.uptime, effects: &effects)
    raiseStillOut(for: door, at: now.uptime, effects: &effects)
    raiseShutOut(for: door, at: now.uptime, effects: &effects)
  }

  var deadline: Uptime? { stillOutIsDueAgain }

  private mutating func dropRepeatedAttempts(from effects: inout [Effect], at now: Uptime) {
    effects = effects.filter { effect in
      guard case .notice(.triedLockedDoor) = effect else { return true }
      if let lastAttempt, now < lastAttempt + TagLog.sameVisit { return false }
      lastAttempt = now
      return true
    }
  }

  private mutating func raiseStillOut(for door: Door, at now: Uptime, effects: inout [Effect]) {
    // In a long frost the rules call for locking all day, and the owner still wants to know each evening.
    let isEvening = door.weather.dark.isActive || door.curfew.isActive
    let beginsAfresh = toldStillOut == nil || (isEvening && !wasEvening) || stillOutIsDueAgain.map { now >= $0 } == true
    wasEvening = isEvening
    let outside = door.doorway.household.members.count { $0.place == .out }
    guard door.shouldAllBeHome, outside > 0 else {
      toldStillOut = door.shouldAllBeHome ? 0 : nil
      stillOutIsDueAgain = nil
      return
    }
    // A pet that has been let out on purpose, or is being let in, is not late until that is over.
    let isOpenedForPet = door.decision?.position == .unlocked && door.decision?.reason != .petOutside
    if beginsAfresh || (outside > toldStillOut ?? 0 && !isOpenedForPet) {
      effects.append(.notice(.stillOut(door.doorway.household.absentees())))
      toldStillOut = outside
      stillOutIsDueAgain = nil
    }
    stillOutIsDueAgain = stillOutIsDueAgain ?? now + Self.stillOutRepeats
  }

  private mutating func raiseShutOut(for door: Door, at now: Uptime, effects: inout [Effect]) {
    let shutOut = door.shutOut
    if door.barrier == nil { lastShutOut = nil }
    // Without flap switches a pet is known only while it asks, and must not be news each time that it does.
    if door.barrier == nil || door.rules.flap.isFitted {
      toldShutOut.removeAll { shutOut?.pets.names.contains($0) != true }
    }
    guard let (barrier, pets) = shutOut else { return }
    let newNames = pets.names.filter { !toldShutOut.contains($0) }
    // Whoever asks in is let in past a house rule.
    let asksAgain =
      barrier != .houseRule && !door.doorway.requests.callers.isEmpty
      && lastShutOut.map { now >= $0 + Self.shutOutRepeats } ?? true
    guard !newNames.isEmpty || asksAgain else { return }
    effects.append(.notice(.shutOut(pets, by: barrier)))
    toldShutOut += newNames
    lastShutOut = now
  }
}
