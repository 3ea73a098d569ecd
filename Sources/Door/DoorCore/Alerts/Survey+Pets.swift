import Timekeeping

/// The troubles that are about a pet.
extension Survey {
  var shutOut: Trouble? {
    if let (barrier, pets) = door.shutOut {
      let wait = barrier == .deadActuator ? Fault.latch.reporting.after : .zero
      return Trouble(.shutOut(barrier), pets: withEarlierCallers(pets), opensAfter: wait)
    }
    // It is not over until the bolt has opened.
    if door.wayInLatch?.isOpening == true, let before = open.first(where: { $0.alert == .shutOut }) { return before }
    guard door.turnsAwayAnAnimalInHarshWeather else { return nil }
    // That is a third visit, or a long one.
    return Trouble(.shutOut(.selective), opensAfter: door.rules.outside.openTime * 2 + .seconds(15))
  }

  func patience(withShutOutBy barrier: Barrier) -> Span {
    if barrier == .selective {
      // Opening for a moment for a known tag does not help the animal that has none.
      let decision = door.wayInDecision
      let staysBarred = decision?.position == .locked || (door.isSelective && decision?.reason == .letIn)
      return staysBarred && door.weather.isHarsh ? .hours(1) : .zero
    }
    if barrier == .deadActuator, door.wayInLatch?.actuator == .preparing { return .seconds(5) }
    // A pet that is known only while it asks is still out there between its tries.
    let isKnownOnlyWhileAsking = !door.rules.flap.isFitted || open.contains { $0.alert == .shutOut && $0.pets.isEmpty }
    return isKnownOnlyWhileAsking && door.barrier != nil ? .hours(2) : .zero
  }

  /// Those that may have gone out against keep-in just now. An indoor pet has an alert of its own.
  var newEscapees: [String] {
    guard door.keepIn != nil else { return [] }
    return circumstances.notices.flatMap { notice -> [String] in
      guard case .passage(.out, let pet, _, _) = notice else { return [] }
      guard let pet else { return household.absentees().names }
      return door.indoor.contains(pet) ? [] : [pet]
    }
  }

  var escaped: Trouble? {
    guard door.keepIn != nil else { return nil }
    let names = newEscapees + (open.first { $0.cause == .escaped }?.pets.names ?? [])
    return trouble(.escaped, about: household.absentees { names.contains($0.pet.name) })
  }

  var indoorPetOut: Trouble? {
    guard !door.indoor.pets.isEmpty else { return nil }
    guard door.rules.flap.isFitted else {
      let asking = door.rules.reader.side == .outside ? door.doorway.requests.callers.compactMap(\.name) : []
      return trouble(.indoorPetOut, about: Absentees(certain: asking.filter(door.indoor.isKeptInByOrder)))
    }
    // A pet that was out when its curfew began is only late.
    let gotOut = newlyOut + (open.first { $0.cause == .indoorPetOut }?.pets.names ?? [])
    return trouble(
      .indoorPetOut,
      about: household.absentees {
        door.indoor.isKeptInByOrder($0.pet.name) || (door.indoor.contains($0.pet.name) && gotOut.contains($0.pet.name))
      })
  }

  var leftBehind: Trouble? {
    for case .signOfPet(let sign) in circumstances.notices {
      // One alert will do, unless a tag turns a suspicion into a fact.
      if case .readInside = sign { return Trouble(.leftBehind(sign)) }
      return open.first { $0.alert == .leftBehind } ?? Trouble(.leftBehind(sign))
    }
    return nil
  }

  var longOut: Trouble? {
    let household = household
    let overdue = household.members.filter { $0.place == .out && $0.stay.wasReportedAsLong }
    guard let limit = overdue.compactMap(household.outAlert).min() else { return nil }
    var pets = household.absentees { member in
      member.isCertain ? overdue.contains(member) : overdue.contains { !$0.isCertain }
    }
    pets.atLeast = min(pets.atLeast, 1)
    return Trouble(.longOut(after: limit), pets: pets)
  }

  var stillOut: Trouble? {
    guard household.members.contains(where: { $0.place == .out }) else { return nil }
    // That pet is shut out, as soon as the latch has closed.
    guard door.away == nil || !door.rules.canBarWayIn else { return open.first { $0.cause == .stillOut } }
    guard door.shouldAllBeHome else {
      guard !door.indoor.pets.isEmpty else { return nil }
      return trouble(.stillOut, about: household.absentees { door.indoor.isInOnlyForCurfew($0.pet.name) })
    }
    // A pet that has been let out on purpose, or is being let in, is not late until that is over.
    let isOpenedForPet = door.decision?.position == .unlocked && door.decision?.reason != .petOutside
    guard !isOpenedForPet else { return open.first { $0.cause == .stillOut } }
    return Trouble(.stillOut, pets: household.absentees())
  }

  var tagUnread: Trouble? {
    guard door.rules.reader.isFitted else { return nil }
    let unread = door.rules.pets.filter { pet in
      door.doorway.records.record(of: .tag, for: pet).trust != .trusted
        || (door.doorway.sensors.reader.hasMissed(pet.name) && !door.indoor.isKeptInByOrder(pet.name))
    }
    return trouble(.tagUnread, about: Absentees(certain: unread.map(\.name)))
  }

  private var household: Household { door.doorway.household }

  /// Those that may have made an exit in this step.
  private var newlyOut: [String] {
    circumstances.notices.flatMap { notice -> [String] in
      guard case .passage(.out, let pet, _, _) = notice else { return [] }
      return pet.map { [$0] }
        ?? household.members.filter { !$0.isCertain || household.members.count == 1 }.map(\.pet.name)
    }
  }

  /// Without flap switches, a pet that has stopped asking is still out there.
  private func withEarlierCallers(_ pets: Absentees) -> Absentees {
    guard !door.rules.flap.isFitted, let before = open.first(where: { $0.alert == .shutOut })?.pets else { return pets }
    let names = door.rules.pets.map(\.name)
    return Absentees(
      certain: names.filter((pets.certain + before.certain).contains),
      possible: names.filter((pets.possible + before.possible).contains))
  }

  private func trouble(_ cause: Trouble.Cause, about pets: Absentees) -> Trouble? {
    pets.isEmpty ? nil : Trouble(cause, pets: pets)
  }
}
