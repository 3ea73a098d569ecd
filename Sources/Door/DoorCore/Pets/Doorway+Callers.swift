import Timekeeping

/// What a tag or the outside sensor means: a request to come in, or only a pet that is passing.
extension Doorway {
  /// Returns the pet, if it has just begun to ask in.
  mutating func read(_ tag: String, rules: Rules, at now: Moment, effects: inout [Effect]) -> String? {
    guard !Tag.isNoise(tag) else { return nil }
    let pet = rules.pet(wearing: tag)
    reader.noteRead(of: pet)
    guard let name = pet?.name else {
      if tags.note(unknown: tag, at: now.uptime) { effects.append(.notice(.unknownTag(tag))) }
      return nil
    }
    if rules.reader.side == .outside { presumedOut.remove(name) }
    if movement == nil { inside.listenForCrosstalk(from: name, isInside: false, at: now.uptime) }
    if tags.note(pet: name, rule: rules.reader, at: now.uptime) { effects.append(.notice(.knownTag(tag, pet: name))) }
    if requests.isStillArriving(name, at: now.uptime) { return nil }
    if !requests.isAsking(.pet(name)) {
      if holdIfLeaving(.pet(name)) { return nil }
      if claimLastPassage(for: name, rules: rules, at: now) { return nil }
    }
    let isNew = !requests.isAsking(.pet(name))
    ask(.pet(name), rules: rules, at: now)
    return isNew ? name : nil
  }

  mutating func outsideChanged(isActive: Bool, rules: Rules, at now: Moment) {
    guard rules.outside.isFitted, isActive != outside.isActive || !isActive else { return }
    // `open_time` runs from the last moment of activity, so the end of a visit is heard too.
    if isActive || (outside.isActive && requests.isAsking(.animal)) { hearOutsideSensor(isNewTrip: isActive, at: now) }
    outside.change(isActive: isActive, at: now.uptime)
  }

  /// A sensor stays active for a while after the pet that tripped it has gone through the flap.
  mutating func hearOutsideSensor(isNewTrip: Bool, at now: Moment) {
    let isPassing = lastPassage.map { now.uptime < $0.endsAt && ($0.place == .out || !isNewTrip) } ?? false
    guard requests.isAsking(.animal) || !(isPassing || holdIfLeaving(.animal)) else { return }
    requests.hear(.animal, at: now.uptime)
  }

  mutating func ask(_ caller: Caller, rules: Rules, at now: Moment) {
    requests.hear(caller, at: now.uptime)
    if let name = caller.name, rules.flap.isFitted, rules.reader.side == .outside {
      household.seeOutside(name, at: now)
    }
  }

  private mutating func holdIfLeaving(_ caller: Caller) -> Bool {
    guard let movement, movement.firstSwing == .outward, !movement.seemsBarred, !flap.staysOpen else { return false }
    if !movement.leaving.contains(caller) { self.movement?.leaving.append(caller) }
    return true
  }
}
