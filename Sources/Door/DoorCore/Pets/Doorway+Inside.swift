import Timekeeping

/// What a tag at the inside reader means: its pet is home, and may want to go out.
extension Doorway {
  mutating func readInside(_ tag: String, rules: Rules, at now: Moment, effects: inout [Effect]) {
    guard !Tag.isNoise(tag) else { return }
    inside.noteAnyTag()
    guard let name = rules.pet(wearing: tag)?.name else {
      if tags.note(unknown: tag, at: now.uptime) { effects.append(.notice(.unknownTag(tag, isInside: true))) }
      return
    }
    if movement == nil { inside.listenForCrosstalk(from: name, isInside: true, at: now.uptime) }
    let passage = lastPassage.flatMap { now.uptime < $0.endsAt ? $0 : nil }
    let isEntering = movement.map { $0.firstSwing == .inward && !$0.seemsBarred } ?? false
    let isComingIn = isEntering || passage?.place == .home || requests.isAsking(.pet(name))
    if inside.note(name, isComingIn: isComingIn, at: now.uptime) {
      effects.append(.notice(.knownTagInside(tag, pet: name)))
    }
    guard rules.flap.isFitted else { return }
    if movement != nil {
      // Which side it ends up on is not known until the flap has settled.
      movement?.readInside.insert(name)
    } else if passage?.place == .out, household.member(name)?.mayBeOutside == true {
      // It has either stayed behind while another left, or is still so near that it is read through the door.
      withdrawPresumption(of: name, rules: rules, at: now)
    } else {
      if passage == nil, household.member(name)?.mayBeOutside == true { foundHome = (name, now.uptime) }
      seeInside(name, at: now)
    }
  }

  mutating func seeInside(_ name: String, at now: Moment) {
    guard household.member(name)?.mayBeOutside == true else { return }
    // Nothing has come in since it seemed to leave, so that may have been another.
    if presumedOut.contains(name) {
      household.lose(because: household.doubt ?? .unclearExit, at: now) { $0.place == .home }
    }
    correct(name, to: .home, at: now)
  }
}
