import Timekeeping

/// Turns a movement of the flap into passages, and puts names to them.
extension Doorway {
  /// The passages of one movement.
  struct Passage {
    let place: Whereabouts
    let countedAt: Uptime
    /// Two pets can leave one behind the other before the flap has settled.
    var count: Int = 1
    /// The pets whose tags were read as part of it.
    var names: [String] = []
    /// The pet that was waiting at the inside reader, and is taken to have left until it is read there again.
    var presumed: String?
    /// Whether a pet was asking in already, so that it cannot be the one that left.
    var hadCaller: Bool = false
    /// The household before it, for as long as a late read may count it again with a name.
    var before: Household?

    var endsAt: Uptime { countedAt + Requests.leavingTime }
  }

  /// A pet that is on its way out is stored as outside, so that a crash cannot lose it.
  func expectedHousehold(_ rules: Rules, at now: Moment) -> Household {
    var expected = household
    guard let began = movement?.began else { return expected }
    switch flap.verdictSoFar(rules.flap, at: now.uptime) {
    case .exits(let count, _): for _ in 0..<count { expected.passUnnamed(to: .out, at: began) }
    case .unknown: expected.lose(because: .unwatchedFlap, at: began)
    case .entry, .nudge, nil: break
    }
    return expected
  }

  mutating func followFlap(rules: Rules, bolt: Bolt, to now: Moment, effects: inout [Effect]) {
    if !bolt.seemsLocked { movement?.seemsBarred = false }
    if !bolt.isSurelyLocked { movement?.isSurelyBarred = false }
    guard let verdict = flap.advance(rules.flap, to: now.uptime, effects: &effects), let movement else { return }
    self.movement = nil
    // A locked flap has some play. Of what it does then, only a full swing outward is believed: that mistake is safe.
    if case .exits(let count, let isDoubtful) = verdict, !(isDoubtful && movement.isSurelyBarred) {
      return countExits(count, isDoubtful: isDoubtful, of: movement, rules: rules, at: now, effects: &effects)
    }
    for caller in movement.leaving { ask(caller, rules: rules, at: now) }
    // After the entry is counted, which would otherwise be given to a pet that is still out.
    defer { for name in movement.readInside.sorted() where verdict != .unknown { seeInside(name, at: now) } }
    if verdict == .unknown { loseTrack(because: .unwatchedFlap, at: now, effects: &effects) }
    guard verdict == .entry else { return }
    if movement.seemsBarred {
      let outside = household.absentees()
      if !outside.isEmpty { effects.append(.notice(.triedLockedDoor(pet: outside.only))) }
    } else {
      countEntry(of: movement, rules: rules, at: now, effects: &effects)
    }
  }

  /// A tag that is read just after a passage belongs to it. Returns whether this one does.
  mutating func claimLastPassage(for name: String, rules: Rules, at now: Moment) -> Bool {
    guard var passage = lastPassage, now.uptime <= passage.endsAt else { return false }
    // An antenna outside cannot read a pet that has come in, so this is the next one.
    if passage.place == .home, rules.reader.side == .outside || passage.before == nil { return false }
    guard !passage.names.contains(name) else { return true }
    passage.names.append(name)
    if let before = passage.before {
      household = before
      if passage.place == .out {
        _ = applyExits(passage, rules: rules, at: now)
      } else {
        household.pass(name, to: .home, at: now)
        requests.noteEntry(of: name, at: now.uptime)
        passage.before = nil
      }
    } else if rules.reader.side == .outside {
      household.seeOutside(name, at: now)
    }
    lastPassage = passage
    return true
  }

  /// Counts the last exit again, without taking it to be this pet's.
  mutating func withdrawPresumption(of name: String, rules: Rules, at now: Moment) {
    guard var passage = lastPassage, passage.presumed == name, let before = passage.before else { return }
    passage.presumed = nil
    presumedOut.remove(name)
    household = before
    _ = applyExits(passage, rules: rules, at: now)
    lastPassage = passage
  }

  /// A tag that named the last passage says nothing about this one.
  private func readsCount(from movement: Movement, rules: Rules) -> Uptime {
    let opened = movement.began.uptime - rules.reader.openTime
    guard let lastPassage else { return opened }
    return max(opened, lastPassage.countedAt + .milliseconds(1))
  }

  private mutating func countEntry(of movement: Movement, rules: Rules, at now: Moment, effects: inout [Effect]) {
    let start = readsCount(from: movement, rules: rules)
    let read = Set(tags.pets(readSince: start) + (rules.reader.side == .outside ? recentCallers(rules, movement) : []))
    let stranger = tags.stranger(readSince: start)
    if read.isEmpty, rules.reader.isFitted {
      let outside = household.members.filter(\.mayBeOutside)
      reader.noteUnreadEntry(
        by: (outside.isEmpty ? household.members : outside).map(\.pet), readAnotherTag: stranger != nil)
    }
    var passage = Passage(place: .home, countedAt: now.uptime)
    defer { lastPassage = passage }
    flapHealth.notePassage(to: .home)
    if let stranger {
      requests.noteEntry(of: nil, at: now.uptime)
      return effects.append(.notice(.strangerCameIn(tag: stranger, began: movement.began.uptime)))
    }
    // With two tags in range we cannot tell which pet passed, so the passage stays unnamed.
    var named = read.count == 1 ? read.first : nil
    // It was read through the door as it pushed at the flap, and must not be counted home twice.
    if read.isEmpty, let foundHome, foundHome.at >= start { named = foundHome.name }
    let arrivals = movement.readInside.filter { household.member($0)?.mayBeOutside == true }
    if read.isEmpty, named == nil { passage.before = household }
    if let named { household.pass(named, to: .home, at: now) }
    let name = named ?? household.passUnnamed(to: .home, at: now) ?? (arrivals.count == 1 ? arrivals.first : nil)
    presumedOut = name.map { presumedOut.subtracting([$0]) } ?? []
    requests.noteEntry(of: named, at: now.uptime)
    effects.append(.notice(.passage(.home, pet: name, isDoubtful: false, began: movement.began.uptime)))
  }

  /// Pets that still ask in and were read just before this movement, even if that was before the last one ended.
  private func recentCallers(_ rules: Rules, _ movement: Movement) -> [String] {
    tags.pets(readSince: movement.began.uptime - rules.reader.openTime).filter { requests.isAsking(.pet($0)) }
  }

  private mutating func countExits(
    _ count: Int, isDoubtful: Bool, of movement: Movement, rules: Rules, at now: Moment, effects: inout [Effect]
  ) {
    let atHome = household.members.count { $0.place == .home }
    var passage = Passage(place: .out, countedAt: now.uptime, count: min(count, max(atHome, 1)), before: household)
    if rules.reader.side == .outside {
      passage.names = movement.leaving.compactMap(\.name)
      passage.hadCaller = !recentCallers(rules, movement).isEmpty
    } else {
      passage.names = tags.pets(readSince: readsCount(from: movement, rules: rules))
    }
    passage.presumed = movement.waitingInside.flatMap { household.member($0)?.mayBeOutside == false ? $0 : nil }
    if let name = passage.presumed {
      inside.forget(name)
      if !passage.names.contains(name) { presumedOut.insert(name) }
    }
    // It may have been a visitor, or a pet whose tag was not read while one sat by the antenna.
    let mayBeStranger = passage.names.isEmpty && tags.stranger(readSince: movement.began.uptime) != nil
    if mayBeStranger, atHome > 0 { household.doubt = household.doubt ?? .unclearExit }
    for name in applyExits(passage, rules: rules, at: now) {
      effects.append(
        .notice(.passage(.out, pet: mayBeStranger ? nil : name, isDoubtful: isDoubtful, began: movement.began.uptime)))
    }
    lastPassage = passage
    requests.noteExit()
    if !isDoubtful { flapHealth.notePassage(to: .out) }
  }

  /// Returns who made each exit, where that is known.
  private mutating func applyExits(_ passage: Passage, rules: Rules, at now: Moment) -> [String?] {
    var names = passage.names
    if let presumed = passage.presumed, !names.contains(presumed) { names.append(presumed) }
    // A pet that was outside already could just be waiting by the antenna while another slips out.
    let wereOutside = names.filter { household.member($0)?.mayBeOutside == true }
    let oneWasSurelyOut = wereOutside.contains { household.member($0)?.isCertain == true }
    if rules.reader.side == .both {
      names = names.count > passage.count ? [] : names.filter { !wereOutside.contains($0) }
    }
    for name in names { household.pass(name, to: .out, at: now) }
    var leavers: [String?] = Array(names.prefix(passage.count))
    if passage.hadCaller, leavers.count < passage.count, household.members.contains(where: { $0.place == .home }) {
      // It may instead have been the caller, if the antenna reads through the door.
      household.doubt = household.doubt ?? .unclearExit
    }
    while leavers.count < passage.count { leavers.append(household.passUnnamed(to: .out, at: now)) }
    if rules.reader.side == .outside, !wereOutside.isEmpty {
      household.lose(because: household.doubt ?? .unclearExit, at: now) { [reader] in
        $0.place == .home && (oneWasSurelyOut || !reader.recognises($0.pet))
      }
    }
    return leavers
  }
}
