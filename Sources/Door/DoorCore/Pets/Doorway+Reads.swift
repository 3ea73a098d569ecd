import Timekeeping

/// What a tag or the outside sensor means: a request to come in or go out, or only a pet that is passing.
extension Doorway {
  /// Returns the pet, if it has just begun to ask in.
  mutating func read(_ tag: String, rules: Rules, at now: Moment, effects: inout [Effect]) -> String? {
    guard !Tag.isNoise(tag) else { return nil }
    let pet = rules.pet(wearing: tag)
    sensors.reader.noteRead(of: pet?.name)
    guard let name = pet?.name else {
      if sensors.tags.note(unknown: tag, at: now.uptime) { effects.append(.notice(.unknownTag(tag))) }
      return nil
    }
    records.noteRead(of: name)
    if tracker.swinging == nil { sensors.inside.listenForCrosstalk(from: name, isInside: false, at: now.uptime) }
    if sensors.tags.note(pet: name, rule: rules.reader, at: now.uptime) {
      effects.append(.notice(.knownTag(tag, pet: name)))
    }
    if requests.isStillArriving(name, antenna: rules.reader.side, at: now.uptime) { return nil }
    let isNew = !requests.isAsking(.pet(name))
    if isNew, holdIfLeaving(.pet(name)) { return nil }
    if isNew, let place = tracker.takeLateRead(of: name, antenna: rules.reader.side, at: now) {
      if place == .home { requests.noteEntry(of: name, at: now.uptime) }
      return nil
    }
    ask(.pet(name), rules: rules, at: now)
    return isNew ? name : nil
  }

  mutating func readInside(_ tag: String, rules: Rules, at now: Moment, effects: inout [Effect]) {
    guard !Tag.isNoise(tag) else { return }
    sensors.inside.noteAnyTag()
    guard let name = rules.pet(wearing: tag)?.name else {
      if sensors.tags.note(unknown: tag, at: now.uptime) { effects.append(.notice(.unknownTag(tag, isInside: true))) }
      return
    }
    if tracker.swinging == nil { sensors.inside.listenForCrosstalk(from: name, isInside: true, at: now.uptime) }
    let isComingIn =
      tracker.swinging?.mayBePassing(.inward) == true || tracker.passageJustMade(at: now.uptime)?.place == .home
      || requests.isAsking(.pet(name))
    if sensors.inside.note(name, isComingIn: isComingIn, at: now.uptime) {
      effects.append(.notice(.knownTagInside(tag, pet: name)))
    }
    if rules.flap.isFitted { tracker.takeReadInside(of: name, at: now) }
  }

  mutating func outsideChanged(to level: Bool?, rules: Rules, at now: Moment) {
    let isActive = level == true
    let wasActive = sensors.outside.isActive
    guard rules.outside.isFitted, !(isActive && wasActive) else { return }
    // `open_time` runs from the last moment of activity, so the end of a visit is heard too.
    if isActive || (wasActive && requests.isAsking(.animal)) { hearOutsideSensor(isNewTrip: isActive, at: now) }
    sensors.outside.change(isActive: level, at: now.uptime)
  }

  /// A sensor stays active for a while after the pet that tripped it has gone through the flap.
  mutating func hearOutsideSensor(isNewTrip: Bool, at now: Moment) {
    let isPassing = tracker.passageJustMade(at: now.uptime).map { $0.place == .out || !isNewTrip } ?? false
    guard requests.isAsking(.animal) || !(isPassing || holdIfLeaving(.animal)) else { return }
    requests.hear(.animal, at: now.uptime)
  }

  mutating func ask(_ caller: Caller, rules: Rules, at now: Moment) {
    requests.hear(caller, at: now.uptime)
    if let name = caller.name, rules.flap.isFitted, rules.reader.side == .outside {
      tracker.change { $0.seeOutside(name, at: now) }
    }
  }

  private mutating func holdIfLeaving(_ caller: Caller) -> Bool {
    guard tracker.swinging?.mayBePassing(.outward) == true, !sensors.flap.staysOpen else { return false }
    tracker.whileSwinging { if !$0.leaving.contains(caller) { $0.leaving.append(caller) } }
    return true
  }
}
