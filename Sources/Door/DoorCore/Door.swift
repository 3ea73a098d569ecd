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
  public private(set) var indoor: IndoorPets
  public private(set) var doorway: Doorway
  public private(set) var latch: Latch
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
    curfew = CurfewWatch(memory: memory, at: now.uptime)
    manual = Manual(memory: memory, at: now)
    keepIn = memory.keepIn.map { Period($0, at: now) }
    indoor = IndoorPets(memory: memory.indoor, at: now)
    doorway = Doorway(rules: rules, memory: memory, downtime: downtime, at: now)
    latch = Latch(memory: memory.bolt, rule: rules.latch, at: now.uptime)
    decision = memory.decision
    decidedAt = memory.decidedAt.map(Stamp.init(stored:)) ?? Stamp(now)
    undecidedUntil = memory.decision == nil ? now.uptime + Self.firstReadings : nil
    lockout = Lockout(stored: memory.lockedOutFor, at: now.uptime)
    lockedFor = Stopwatch(showing: memory.lockedFor, at: now.uptime)
    isLockedTooLong = memory.lockedFor ?? .zero >= Self.longLock
    self.rules.reader.reportsOnce = rules.reader.reportsOnce || memory.reader.reportsOnce
    follow(RosterChange(from: memory.roster, to: rules.roster))
  }

  /// Unless `isExact`, running times are rounded down, so that the result seldom changes.
  public func memory(at now: Moment, isExact: Bool) -> Memory {
    var memory = Memory()
    memory.roster = rules.roster
    manual.remember(in: &memory, at: now.uptime, isExact: isExact)
    memory.keepIn = keepIn?.memory(at: now.uptime, isExact: isExact)
    indoor.remember(in: &memory, at: now.uptime, isExact: isExact)
    memory.conditions = weather.memory(rules, at: now.uptime, isExact: isExact)
    curfew.remember(in: &memory, at: now.uptime, isExact: isExact)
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
    case .flap(let swing, let isActive): doorway.edge(swing, isActive: isActive, rules: rules, at: now)
    case .flapSwitches(let areWorking): doorway.sensors.flapHealth.linesAreReadable = areWorking
    case .reader(let isWorking): doorway.sensors.reader.portChanged(isOpen: isWorking)
    case .readerNoise: doorway.sensors.reader.isGarbled = true
    case .readerKind(let reportsOnce):
      doorway.sensors.reader.reportsOnce = reportsOnce
      rules.reader.reportsOnce = reportsOnce
    case .tag(let tag): newCaller = doorway.read(tag, rules: rules, at: now, effects: &pending) ?? newCaller
    case .insideReaderNoise: doorway.sensors.inside.isGarbled = true
    case .tagInside(let tag): doorway.readInside(tag, rules: rules, at: now, effects: &pending)
    case .outside(let isActive): doorway.outsideChanged(to: isActive, rules: rules, at: now)
    case .staleMemory: if rules.flap.isFitted { doorway.loseTrack(because: .lostState, at: now, effects: &pending) }
    case .zoneChanged: curfew.rulesChanged()
    case .correction(let pet, let place): doorway.tracker.change { $0.correct(pet, to: place, at: now) }
    case .hearsay(let pet): doorway.tracker.change { $0.hearFromGuest(thatIsOut: pet, at: now) }
    case .petsRestored(let names):
      doorway.tracker.change { $0.lose(because: .lostState, at: now) { names.contains($0.pet.name) } }
    case .recordReset(let pet): doorway.resetRecord(of: pet)
    case .release(let isActive):
      if isActive, !isReleased { latch.retryNow() }
      if isActive, isPaused { latch.forgetPosition() }
      isReleased = isActive
    case .button:
      pending.append(.notice(.buttonPressed(startsUnlock: manual.pressButton(at: now))))
      latch.retryNow()
    case .manual(let position, let term):
      manual.command(position, for: term, at: now)
      latch.retryNow()
    case .keepIn(let term):
      if let term { manual.command(nil, for: term, at: now) }
      keepIn = term.map { Period($0, from: now) }
      latch.retryNow()
    case .indoor(let pet, let term): indoor.command(pet, term: term, rules: rules, at: now)
    case .guestLeft(let id):
      let ended = withdrawOrders { $0 == .guest(id: id) }
      pending += ended
      guard keepIn?.setter == .guest(id: id) else { break }
      keepIn = nil
      pending.append(.notice(.keepInEnded))
    case .pause(let isOn):
      if isPaused != isOn { latch.forgetPosition() }
      isPaused = isOn
    case .stop:
      isStopping = true
      if !rules.latch.isPulsed { latch.retryNow() }
    }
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
    rules = new
    rules.reader.reportsOnce = new.reader.reportsOnce || doorway.sensors.reader.reportsOnce
    follow(change)
  }

  /// Carries all that is kept by a pet's name over to the names in the present rules.
  private mutating func follow(_ change: RosterChange) {
    doorway.follow(change, rules: rules)
    indoor.follow(change, rules: rules, effects: &pending)
  }

  public mutating func advance(to now: Moment) -> [Effect] {
    var effects = pending
    pending = []
    weather.advance(rules, to: now.uptime, effects: &effects)
    curfew.advance(rules.curfew, in: zone, to: now)
    advanceHouseRules(to: now, effects: &effects)
    doorway.advance(rules: rules, bolt: bolt, to: now, effects: &effects)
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
    let mayClose = !isReleased && doorway.sensors.flap.isAtRest(rules.flap, at: now.uptime)
    latch.advance(to: now.uptime, wanted: wantedPosition, mayClose: mayClose, rule: rules.latch, effects: &effects)
    reportAttempts(at: now.uptime, effects: &effects)
    lockedFor.run(decision?.position == .locked && decision?.reason.letsSomePetsThrough == false, at: now.uptime)
    isLockedTooLong = lockedFor.elapsed(at: now.uptime) ?? .zero >= Self.longLock
    deadline = nextDeadline(after: now)
    return effects
  }

  private mutating func advanceHouseRules(to now: Moment, effects: inout [Effect]) {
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
    guard rules.latch.blocks == .both, doorway.household.hasPetThatWasSeenToLeave else { return false }
    return reasonToLock != nil || manual.position == .locked
  }

  private var wantedPosition: Position? {
    if isReleased { return .unlocked }
    if isStopping { return positionAtStop }
    return isPaused ? nil : decision?.position
  }

  private var bolt: Doorway.Bolt {
    let isConfirmed = !latch.isJammed && !latch.isOpening && (latch.sensed != nil || !rules.latch.hasSwitch)
    let isOpenForCaller = decision?.reason == .letIn && reasonToLock != nil
    return Doorway.Bolt(
      seemsLocked: latch.position == .locked, isSurelyLocked: latch.position == .locked && isConfirmed,
      openingSince: latch.isOpening ? decidedAt.uptime ?? .zero : nil, isOpenForCaller: isOpenForCaller,
      wayOutIsOpen: decision?.position == .unlocked
        && (!isOpenForCaller || wayOut.position == .unlocked || waitsForAPet),
      petsMayPass: latch.position != .locked || (decision?.reason == .indoorPet && !petsThatCanAskOut.isEmpty))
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
    next = earliest(next, doorway.deadline(rules, after: now.uptime))
    next = earliest(next, latch.deadline(after: now.uptime, rule: rules.latch))
    next = earliest(next, doorway.household.nextLongOuting(at: now))
    return earliest(next, isLockedTooLong ? nil : lockedFor.reaches(Self.longLock))
  }
}
