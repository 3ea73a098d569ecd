import Timekeeping

/// The whole door as a value. Tell it what happened with `observe`, then call `advance`, and call that
/// again at `deadline`. It does no I/O.
public struct Door: Sendable {
  public private(set) var rules: Rules
  public let zone: Zone
  public private(set) var weather: Weather
  public private(set) var curfew: CurfewWatch
  public private(set) var manual: Manual
  public private(set) var keepIn: Period?
  public private(set) var away: Away?
  public private(set) var petCurfews: PetCurfews
  public private(set) var indoor: IndoorPets
  public private(set) var doorway: Doorway
  public private(set) var latch: Latch
  public private(set) var entry: EntryLatch?
  public private(set) var isReleased: Bool = false
  public private(set) var isPaused: Bool = false
  /// Nil only on the very first start, until the sensors have answered.
  public private(set) var decision: Decision?
  public private(set) var decidedAt: Stamp
  public private(set) var deadline: Uptime?

  public private(set) var isStopping: Bool = false
  private(set) var lockout: Lockout
  private var undecidedUntil: Uptime?
  private var lockedFor: Stopwatch
  private(set) var isLockedTooLong: Bool
  private var lastAttempt: Uptime?
  private var newCaller: String?
  private var pending: [Effect] = []

  public static let longLock: Span = .hours(18)
  private static let firstReadings: Span = .seconds(2)

  public init(rules: Rules, zone: Zone, memory: Memory, downtime: Downtime = .short, at now: Moment) {
    self.rules = rules
    self.zone = zone
    weather = Weather(memory: memory.conditions, rules: rules, at: now.uptime)
    curfew = CurfewWatch(heldFor: memory.inCurfew ? memory.curfewHeldFor ?? .zero : nil, at: now.uptime)
    manual = Manual(memory: memory, at: now)
    keepIn = memory.keepIn.map { Period($0, at: now) }
    away = memory.away.map { Away(Period($0, at: now)) }
    petCurfews = PetCurfews(memory: memory.petCurfews ?? [], at: now.uptime)
    indoor = IndoorPets(memory: memory.indoor, at: now)
    doorway = Doorway(rules: rules, memory: memory, downtime: downtime, at: now)
    latch = Latch(memory: memory.bolt, rule: rules.latch, at: now.uptime)
    entry = rules.entryLatch.map { EntryLatch(memory: memory.entry, rule: $0, at: now.uptime) }
    decision = memory.decision
    decidedAt = memory.decidedAt.map(Stamp.init(stored:)) ?? Stamp(now)
    undecidedUntil = memory.decision == nil ? now.uptime + Self.firstReadings : nil
    lockout = Lockout(stored: memory.lockedOutFor, at: now.uptime)
    lockedFor = Stopwatch(showing: memory.lockedFor, at: now.uptime)
    isLockedTooLong = memory.lockedFor ?? .zero >= Self.longLock
    self.rules.reader.reportsOnce = rules.reader.reportsOnce || memory.reader.reportsOnce
    if entry == nil, let left = memory.entry, left.bolt.arrived != .unlocked {
      pending.append(.notice(.entryLatchDropped))
    }
    follow(RosterChange(from: memory.roster, to: rules.roster), at: now)
  }

  /// Unless `isExact`, running times are rounded down, so that the result seldom changes.
  public func memory(at now: Moment, isExact: Bool) -> Memory {
    var memory = Memory()
    memory.roster = rules.roster
    manual.remember(in: &memory, at: now.uptime, isExact: isExact)
    memory.keepIn = keepIn?.memory(at: now.uptime, isExact: isExact)
    indoor.remember(in: &memory, at: now.uptime, isExact: isExact)
    memory.conditions = weather.memory(rules, at: now.uptime, isExact: isExact)
    memory.inCurfew = curfew.isActive
    memory.curfewHeldFor = curfew.heldFor(at: now.uptime, isExact: isExact).flatMap { $0 == .zero ? nil : $0 }
    memory.petCurfews = petCurfews.memory(at: now.uptime, isExact: isExact)
    memory.away = away?.period.memory(at: now.uptime, isExact: isExact)
    memory.entry = entry?.memory
    memory.lockedOutFor = lockout.stored(at: now.uptime, isExact: isExact)
    memory.bolt = latch.memory
    memory.decision = decision
    memory.decidedAt = decidedAt.recorded
    memory.lockedFor = isLockedTooLong ? Self.longLock : lockedFor.stored(at: now.uptime, isExact: isExact)
    doorway.remember(in: &memory, rules: rules, at: now, isExact: isExact)
    return memory
  }

  public mutating func observe(_ event: Event, at now: Moment) {
    switch event {
    case .light(let reading): weather.record(light: reading, at: now.uptime)
    case .temperature(let reading): weather.record(temperature: reading, at: now.uptime)
    case .boltSwitch(let position): latch.sense(position, at: now.uptime, effects: &pending)
    case .actuator(let state): latch.actuatorChanged(state)
    case .entrySwitch(let position): entry?.sense(position, at: now.uptime, effects: &pending)
    case .entryActuator(let state): entry?.latch.actuatorChanged(state)
    case .flap(let swing, let isActive): doorway.edge(swing, isActive: isActive, rules: rules, at: now)
    case .flapSwitches(let areWorking): doorway.sensors.flapHealth.linesAreReadable = areWorking
    case .reader(let isWorking): doorway.sensors.reader.portChanged(isOpen: isWorking)
    case .readerNoise: doorway.sensors.reader.isGarbled = true
    case .readerKind(let reportsOnce):
      doorway.sensors.reader.reportsOnce = reportsOnce
      rules.reader.reportsOnce = reportsOnce
    case .tag(let tag):
      if away != nil, let pet = rules.pet(wearing: tag) { endAway(for: pet, at: now) }
      newCaller = doorway.read(tag, rules: rules, at: now, effects: &pending) ?? newCaller
    case .insideReaderNoise: doorway.sensors.inside.isGarbled = true
    case .tagInside(let tag):
      if away != nil, let pet = rules.pet(wearing: tag) {
        pending.append(.notice(.signOfPet(.readInside(pet: pet.name))))
      }
      doorway.readInside(tag, rules: rules, at: now, effects: &pending)
    case .outside(let isActive):
      if isActive == true, rules.outside.isFitted { pending += signsOfVisit(at: now) }
      doorway.outsideChanged(to: isActive, rules: rules, at: now)
    case .staleMemory: if rules.flap.isFitted { doorway.loseTrack(because: .lostState, at: now, effects: &pending) }
    case .zoneChanged:
      curfew.rulesChanged()
      petCurfews.rulesChanged()
    case .correction(let pet, let place): doorway.tracker.change { $0.correct(pet, to: place, at: now) }
    case .hearsay(let pet): doorway.tracker.change { $0.hearFromGuest(thatIsOut: pet, at: now) }
    case .petsRestored(let names):
      doorway.tracker.change { $0.lose(because: .lostState, at: now) { names.contains($0.pet.name) } }
    case .recordReset(let pet): doorway.resetRecord(of: pet)
    case .release(let isActive):
      if isActive, !isReleased { changeLatches { $0.retryNow() } }
      if isActive, isPaused { changeLatches { $0.forgetPosition() } }
      isReleased = isActive
    case .button:
      pending.append(.notice(.buttonPressed(startsUnlock: manual.pressButton(at: now))))
      changeLatches { $0.retryNow() }
    case .manual(let position, let term):
      manual.command(position, for: term, at: now)
      changeLatches { $0.retryNow() }
    case .keepIn(let term):
      if let term { manual.command(nil, for: term, at: now) }
      keepIn = term.map { Period($0, from: now) }
      changeLatches { $0.retryNow() }
    case .away(let term):
      if let term { manual.command(nil, for: term, at: now) }
      away = term.map { Away(Period($0, from: now)) }
      changeLatches { $0.retryNow() }
    case .petCurfew(let pet, let windows): petCurfews.command(pet, windows, rules: rules, at: now.uptime)
    case .indoor(let pet, let term): indoor.command(pet, term: term, rules: rules, at: now)
    case .guestLeft(let id):
      let ended = withdrawOrders { $0 == .guest(id: id) }
      pending += ended
      guard keepIn?.setter == .guest(id: id) else { break }
      keepIn = nil
      pending.append(.notice(.keepInEnded))
    case .pause(let isOn):
      if isPaused != isOn { changeLatches { $0.forgetPosition() } }
      isPaused = isOn
    case .stop:
      isStopping = true
      if !rules.latch.isPulsed { latch.retryNow() }
      if rules.entryLatch?.isPulsed == false { entry?.latch.retryNow() }
    }
  }

  private mutating func changeLatches(_ change: (inout Latch) -> Void) {
    change(&latch)
    guard var other = entry else { return }
    change(&other.latch)
    entry = other
  }

  /// It counts as outside even if the antenna reads through the door, because that mistake is the safe one.
  private mutating func endAway(for pet: Pet, at now: Moment) {
    away = nil
    if rules.flap.isFitted { doorway.tracker.change { $0.seeOutside(pet.name, at: now) } }
    pending.append(.notice(.leftBehind(pet: pet.name)))
  }

  private mutating func signsOfVisit(at now: Moment) -> [Effect] {
    away?.noteVisit(at: now.uptime) == true ? [.notice(.signOfPet(.repeatedVisits))] : []
  }

  /// Takes readings that can change no condition, so that no `advance` need follow. Returns false for any others.
  public mutating func takeIfUneventful(light: Double, celsius: Double, at now: Moment) -> Bool {
    guard weather.isUnmoved(byLight: light, rules.light), weather.isUnmoved(byCelsius: celsius, rules.temperature)
    else {
      return false
    }
    weather.record(light: .good(light), at: now.uptime)
    weather.record(temperature: .good(celsius), at: now.uptime)
    return true
  }

  public mutating func reconfigure(_ new: Rules, at now: Moment) {
    let change = RosterChange(from: rules.roster, to: new.roster)
    doorway.reconfigure(from: rules, to: new, change: change, at: now)
    curfew.rulesChanged()
    if new.light.threshold != rules.light.threshold { weather.endNight(ifLightReaches: new.light.threshold) }
    latch.reconfigure(from: rules.latch, to: new.latch)
    if let before = rules.entryLatch, let after = new.entryLatch {
      entry?.latch.reconfigure(from: before, to: after)
    } else {
      if let entry, entry.latch.position != .unlocked { pending.append(.notice(.entryLatchDropped)) }
      entry = new.entryLatch.map { EntryLatch(memory: nil, rule: $0, at: now.uptime) }
    }
    rules = new
    rules.reader.reportsOnce = new.reader.reportsOnce || doorway.sensors.reader.reportsOnce
    follow(change, at: now)
  }

  /// Carries all that is kept by a pet's name over to the names in the present rules.
  private mutating func follow(_ change: RosterChange, at now: Moment) {
    doorway.follow(change, rules: rules)
    petCurfews.follow(change, rules: rules, at: now.uptime, effects: &pending)
    indoor.follow(change, rules: rules, effects: &pending)
  }

  public mutating func advance(to now: Moment) -> [Effect] {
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
    reportAttempts(at: now.uptime, effects: &effects)
    let isForEveryPet = decision?.reason.letsSomePetsThrough == false && away == nil
    lockedFor.run(decision?.position == .locked && isForEveryPet, at: now.uptime)
    isLockedTooLong = lockedFor.elapsed(at: now.uptime) ?? .zero >= Self.longLock
    // A jam bears on who can get in, and the decision was made before it began or ended.
    deadline = wayInLatch?.jammedShortOf == jam ? nextDeadline(after: now) : now.uptime
    return effects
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
    petCurfews.advance(at: rules.curfew, in: zone, to: now)
    indoor.curfewsAreInForce(for: petCurfews.namesInCurfew, rules: rules)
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

  private mutating func withdrawOrders(where isEnded: (Setter) -> Bool) -> [Effect] {
    defer { manual.withdraw(where: isEnded) }
    return manual.orders.filter { isEnded($0.setter) }.map { .notice(.overrideEnded($0.position)) }
  }

  private var rulesLockAPetOut: Bool {
    guard rules.canBarWayIn, doorway.household.hasPetThatWasSeenToLeave else { return false }
    return (entry == nil ? reasonToLock != nil : isSelective || away != nil) || manual.position == .locked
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
    var next = earliest(weather.deadline(rules), curfew.deadline)
    next = earliest(next, earliest(manual.deadline, earliest(undecidedUntil, lockout.deadline)))
    next = earliest(next, earliest(keepIn?.endsAt, indoor.deadline))
    next = earliest(next, earliest(away?.period.endsAt, petCurfews.deadline))
    next = earliest(next, entry?.deadline(after: now.uptime, rules: rules))
    next = earliest(next, doorway.deadline(rules, after: now.uptime))
    next = earliest(next, latch.deadline(after: now.uptime, rule: rules.latch))
    next = earliest(next, doorway.household.nextLongOuting(at: now))
    return earliest(next, isLockedTooLong ? nil : lockedFor.reaches(Self.longLock))
  }
}
