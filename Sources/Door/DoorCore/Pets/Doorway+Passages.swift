import Timekeeping

/// Follows a movement of the flap, and gathers the evidence of who passed.
extension Doorway {
  mutating func edge(_ swing: Swing, isActive: Bool, rules: Rules, at now: Moment) {
    guard rules.flap.isFitted else { return }
    sensors.flap.edge(swing, isActive: isActive, rule: rules.flap, at: now.uptime)
    guard isActive else { return }
    sensors.flapHealth.noteMovement()
    let isTwoWay = rules.latch.blocks == .both
    let waiting = sensors.inside.waiting
    tracker.begin(
      Swinging(
        began: now, firstSwing: swing, seemsBarred: rules.canBarWayIn, isSurelyBarred: isTwoWay,
        sensorHadTripped: sensors.outside.wasActive(since: notBeforeLastPassage(now.uptime - rules.outside.openTime)),
        waitingInside: waiting.count == 1 ? waiting.first : nil))
  }

  /// A pet that is on its way out is stored as outside, so that a crash cannot lose it.
  func expectedHousehold(_ rules: Rules, at now: Moment) -> Household {
    var expected = household
    guard let began = tracker.swinging?.began else { return expected }
    switch sensors.flap.verdictSoFar(rules.flap, at: now.uptime) {
    case .exits(let count, _): for _ in 0..<count { expected.passUnnamed(to: .out, at: began) }
    case .unknown: expected.lose(because: .unwatchedFlap, at: began)
    case .entry, .nudge, nil: break
    }
    return expected
  }

  mutating func followFlap(rules: Rules, bolt: Bolt, to now: Moment, effects: inout [Effect]) -> Push? {
    tracker.whileSwinging {
      if !bolt.seemsToBarWayIn { $0.seemsBarred = false }
      if !bolt.isSurelyLocked { $0.isSurelyBarred = false }
      if bolt.isOpenOnlyForCaller { $0.wasLetIn = true }
    }
    guard let verdict = sensors.flap.advance(rules.flap, to: now.uptime, effects: &effects),
      let swinging = tracker.endSwinging()
    else { return nil }
    let stranger = sensors.tags.stranger(readSince: swinging.began.uptime - rules.reader.tagTime)
    count(verdict, of: swinging, rules: rules, at: now, effects: &effects)
    return Push(swing: swinging.firstSwing, isSlight: verdict == .nudge, isByStranger: stranger != nil)
  }

  private mutating func count(
    _ verdict: Flap.Verdict, of swinging: Swinging, rules: Rules, at now: Moment, effects: inout [Effect]
  ) {
    // A locked flap has some play. Of what it does then, only a full swing outward is believed: that mistake is safe.
    if case .exits(let count, let isDoubtful) = verdict, !(isDoubtful && swinging.isSurelyBarred) {
      return countExits(count, isDoubtful: isDoubtful, of: swinging, rules: rules, at: now, effects: &effects)
    }
    for caller in swinging.leaving { ask(caller, rules: rules, at: now) }
    guard verdict != .unknown else { return loseTrack(because: .unwatchedFlap, at: now, effects: &effects) }
    if verdict == .entry, swinging.seemsBarred {
      let outside = household.absentees()
      if !outside.isEmpty { effects.append(.notice(.triedLockedDoor(pet: outside.only))) }
    } else if verdict == .entry {
      countEntry(of: swinging, rules: rules, at: now, effects: &effects)
      // While another pet is out, the one that knocked may still be waiting.
      if !household.members.contains(where: \.mayBeOutside) { knock.forget(at: now.uptime) }
    }
    // After the entry is counted, which would otherwise be given to a pet that is still out.
    for name in swinging.readInside.sorted() { tracker.change { $0.seeInside(name, at: now) } }
  }

  private mutating func countEntry(of swinging: Swinging, rules: Rules, at now: Moment, effects: inout [Effect]) {
    let start = notBeforeLastPassage(swinging.began.uptime - rules.reader.tagTime)
    let callers = rules.reader.side == .outside ? recentCallers(before: swinging, rules: rules) : []
    let entry = Entry(
      countedAt: now, read: Set(sensors.tags.pets(readSince: start) + callers),
      foundHome: tracker.foundHome.flatMap { $0.at >= start ? $0.name : nil }, readInside: swinging.readInside)
    let stranger = sensors.tags.stranger(readSince: start)
    measureWaysIn(by: entry, of: swinging, hadUnknownTag: stranger != nil, since: start, rules: rules)
    sensors.flapHealth.notePassage(to: .home)
    requests.noteEntry(of: stranger == nil ? entry.named : nil, at: now.uptime)
    if let stranger {
      tracker.noteStrangerCameIn(at: now.uptime)
      return effects.append(.notice(.strangerCameIn(tag: stranger, began: swinging.began.uptime)))
    }
    for name in tracker.count(.entry(entry), at: now.uptime) {
      effects.append(.notice(.passage(.home, pet: name, isDoubtful: false, began: swinging.began.uptime)))
    }
  }

  private mutating func measureWaysIn(
    by entry: Entry, of swinging: Swinging, hadUnknownTag: Bool, since start: Uptime, rules: Rules
  ) {
    let household = household
    let known = entry.read.isEmpty ? Set(entry.counted(in: household).names.compactMap { $0 }) : entry.read
    let likely = household.members.filter { known.isEmpty ? $0.mayBeOutside : known.contains($0.pet.name) }
    let candidates = (likely.isEmpty ? household.members : likely).map(\.pet)
    let wasRead = !entry.read.isEmpty
    records.note(
      TrackRecords.Sighting(
        candidates: candidates, wasRead: wasRead, hadUnknownTag: hadUnknownTag,
        sensorHadTripped: swinging.sensorHadTripped, wasLetIn: swinging.wasLetIn, since: start), rules: rules)
    if rules.reader.isFitted, !wasRead, !hadUnknownTag, candidates.allSatisfy({ $0.tag != nil }) {
      sensors.reader.noteMissedEntry()
    }
  }

  private mutating func countExits(
    _ count: Int, isDoubtful: Bool, of swinging: Swinging, rules: Rules, at now: Moment, effects: inout [Effect]
  ) {
    let antenna = rules.reader.side
    let start = notBeforeLastPassage(swinging.began.uptime - rules.reader.openTime)
    let unreadable = rules.pets.filter { $0.tag == nil || records.record(of: .tag, for: $0).trust != .trusted }
    let exit = Exit(
      countedAt: now, fullSwings: count, antenna: antenna,
      read: antenna == .outside
        ? swinging.leaving.compactMap(\.name) : sensors.tags.pets(readSince: start),
      waitingInside: swinging.waitingInside,
      hadCaller: antenna == .outside && !recentCallers(before: swinging, rules: rules).isEmpty,
      hadUnknownTag: sensors.tags.stranger(readSince: swinging.began.uptime) != nil,
      unreadable: Set(unreadable.map(\.name)))
    // Its request to go out has been met.
    if let name = exit.waitingInside, household.member(name)?.mayBeOutside == false { sensors.inside.forget(name) }
    for name in tracker.count(.exit(exit), at: now.uptime) {
      effects.append(.notice(.passage(.out, pet: name, isDoubtful: isDoubtful, began: swinging.began.uptime)))
    }
    requests.noteExit()
    if !isDoubtful { sensors.flapHealth.notePassage(to: .out) }
  }

  /// What was noticed of the last passage says nothing about the next.
  private func notBeforeLastPassage(_ time: Uptime) -> Uptime {
    tracker.lastPassage.map { max(time, $0.countedAt + .milliseconds(1)) } ?? time
  }

  /// Pets that still ask in and were read just before this movement, even if that was before the last one ended.
  private func recentCallers(before swinging: Swinging, rules: Rules) -> [String] {
    sensors.tags.pets(readSince: swinging.began.uptime - rules.reader.tagTime).filter { requests.isAsking(.pet($0)) }
  }
}
