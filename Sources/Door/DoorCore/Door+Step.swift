import Timekeeping

/// One step of the door: its parts move on to the present, it decides, and the latches follow.
extension Door {
  public mutating func advance(to now: Moment) -> [Effect] {
    var effects = act(at: now)
    finishStep(at: now, effects: &effects)
    return effects
  }

  /// The first half of `advance`, for a caller that wants the latch to move before anything else is worked out.
  public mutating func act(at now: Moment) -> [Effect] {
    var effects = pending
    pending = []
    weather.advance(rules, to: now.uptime, effects: &effects)
    curfew.advance(rules.curfew, in: zone, to: now)
    advanceHouseRules(to: now, effects: &effects)
    let push = doorway.advance(rules: rules, bolt: bolt, to: now, effects: &effects)
    if away != nil { watchEmptyHouse(after: push, at: now, effects: &effects) }
    if let push, mayBeUnreadPet(push), doorway.knock.hear(at: now.uptime) { effects.append(.notice(.knocked)) }
    if manual.holdsAGuestsOrder, !indoorPetsAtHome.isEmpty {
      // An indoor pet is the owner's rule, even if it has come home since a guest unlocked.
      effects += withdrawOrders(where: \.isGuest)
    }
    let locksAPetOut = rulesLockAPetOut
    lockout.advance(
      to: now.uptime, isRunning: locksAPetOut, oldestExit: locksAPetOut ? doorway.household.oldestExit : nil)
    if let limit = undecidedUntil, now.uptime >= limit || hasHeardFromSensors { undecidedUntil = nil }

    let next = decide()
    if next != decision, undecidedUntil == nil || next.reason == .release || next.reason == .manual {
      decision = next
      decidedAt = Stamp(now)
      effects.append(.notice(.decided(next)))
    }
    let jam = wayInLatch?.jammedShortOf
    advanceLatches(to: now.uptime, effects: &effects)
    mustDecideAgain = wayInLatch?.jammedShortOf != jam
    return effects
  }

  /// The second half of `advance`. It completes the notices among the first half's effects, and sets `deadline`.
  public mutating func finishStep(at now: Moment, effects: inout [Effect]) {
    reportAttempts(at: now.uptime, effects: &effects)
    let isForEveryPet = decision?.reason.letsSomePetsThrough == false && away == nil
    lockedFor.run(decision?.position == .locked && isForEveryPet, at: now.uptime)
    isLockedTooLong = lockedFor.elapsed(at: now.uptime) ?? .zero >= Self.longLock
    deadline = mustDecideAgain ? now.uptime : nextDeadline(after: now)
  }

  /// The entry latch goes first, because a pet may be waiting at it.
  private mutating func advanceLatches(to now: Uptime, effects: inout [Effect]) {
    let mayClose = !isReleased && doorway.sensors.flap.isAtRest(rules.flap, at: now)
    guard var other = entry else {
      return latch.advance(to: now, wanted: wantedPosition, mayClose: mayClose, rule: rules.latch, effects: &effects)
    }
    other.decide(decideEntry(), effects: &effects)
    let wanted: Position? = isReleased || isStopping ? .unlocked : isPaused ? nil : other.decision?.position
    other.advance(to: now, wanted: wanted, mayClose: mayClose, rules: rules, effects: &effects)
    let earlier = effects.count
    latch.advance(
      to: now, wanted: wantedPosition, mayClose: mayClose, hasItsTurn: other.isTurn(ofEntryLatch: false, at: now),
      rule: rules.latch, effects: &effects)
    other.noteStart(ofEntryLatch: false, among: effects[earlier...], rules: rules, at: now)
    entry = other
  }

  private mutating func watchEmptyHouse(after push: Push?, at now: Moment, effects: inout [Effect]) {
    doorway.tracker.change { $0.countAsAway(at: now) }
    guard let push else { return }
    effects += push.isSlight ? signsOfVisit(at: now) : [.notice(.signOfPet(.push))]
  }

  private mutating func advanceHouseRules(to now: Moment, effects: inout [Effect]) {
    if !petCurfews.isEmpty { petCurfews.advance(at: rules.curfew, in: zone, to: now) }
    indoor.follow(petCurfews, rules: rules)
    if let before = away {
      away = before.advanced(to: now)
      if away == nil { effects.append(.notice(.awayEnded)) }
    }
    manual.advance(to: now, effects: &effects)
    indoor.advance(to: now, rules: rules, effects: &effects)
    guard let period = keepIn else { return }
    keepIn = period.advanced(to: now)
    if keepIn == nil { effects.append(.notice(.keepInEnded)) }
  }

  mutating func withdrawOrders(where isEnded: (Setter) -> Bool) -> [Effect] {
    defer { manual.withdraw(where: isEnded) }
    return manual.orders.filter { isEnded($0.setter) }.map { .notice(.overrideEnded($0.position)) }
  }

  private var rulesLockAPetOut: Bool {
    guard rules.canBarWayIn, doorway.household.hasPetThatWasSeenToLeave else { return false }
    let ruleBarsWayIn = rules.latch.blocks == .both ? reasonToLock != nil : isSelective || away != nil
    return ruleBarsWayIn || manual.position == .locked
  }

  private var wantedPosition: Position? {
    if isReleased { return .unlocked }
    if isStopping { return positionAtStop }
    return isPaused ? nil : decision?.position
  }

  /// A pet that keeps trying a locked door is reported once a minute.
  private mutating func reportAttempts(at now: Uptime, effects: inout [Effect]) {
    if let name = newCaller, isTurnedAway(name, at: now) { effects.append(.notice(.triedLockedDoor(pet: name))) }
    newCaller = nil
    effects.removeAll { effect in
      guard case .notice(.triedLockedDoor) = effect else { return false }
      if let lastAttempt, now < lastAttempt + TagLog.sameVisit { return true }
      lastAttempt = now
      return false
    }
  }

  private func nextDeadline(after now: Moment) -> Uptime? {
    earliest(
      weather.deadline(rules), curfew.deadline, manual.deadline, undecidedUntil, lockout.deadline, keepIn?.endsAt,
      indoor.deadline, away?.period.endsAt, petCurfews.deadline, entry?.deadline(after: now.uptime, rules: rules),
      doorway.deadline(rules, after: now.uptime), latch.deadline(after: now.uptime, rule: rules.latch),
      doorway.household.nextLongOuting(at: now), isLockedTooLong ? nil : lockedFor.reaches(Self.longLock))
  }
}
