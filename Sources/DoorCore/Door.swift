import Timekeeping

/// The whole door as a value. Tell it what happened with `observe`, then call `advance`, and call that
/// again at `deadline`. It does no I/O.
public struct Door: Sendable {
  public private(set) var rules: Rules
  public let zone: Zone
  public private(set) var weather: Weather
  public private(set) var curfew: CurfewWatch
  public private(set) var manual: Manual
  public private(set) var doorway: Doorway
  public private(set) var latch: Latch
  public private(set) var isReleased: Bool = false
  public private(set) var isPaused: Bool = false
  /// Nil only on the very first start, until the sensors have answered.
  public private(set) var decision: Decision?
  public private(set) var decidedAt: Stamp
  public private(set) var deadline: Uptime?

  public private(set) var isStopping: Bool = false
  private var undecidedUntil: Uptime?
  private var lockedByRule: Stopwatch
  private var hasWarnedOfLongLock: Bool
  private var hadReasonToLock: Bool
  private var visitor: String?
  private var pending: [Effect] = []

  public static let longLock: Span = .hours(18)
  private static let firstReadings: Span = .seconds(2)

  public init(rules: Rules, zone: Zone, memory: Memory, at now: Moment) {
    self.rules = rules
    self.zone = zone
    weather = Weather(memory: memory.conditions, rules: rules, at: now.uptime)
    curfew = CurfewWatch(wasActive: memory.inCurfew, at: now.uptime)
    manual = Manual(memory: memory, at: now)
    doorway = Doorway(rules: rules, memory: memory, at: now)
    latch = Latch(memory: memory.bolt, rule: rules.latch, at: now.uptime)
    decision = memory.decision
    decidedAt = memory.decidedAt.map(Stamp.init(stored:)) ?? Stamp(now)
    undecidedUntil = memory.decision == nil ? now.uptime + Self.firstReadings : nil
    lockedByRule = Stopwatch(showing: memory.lockedFor, at: now.uptime)
    hasWarnedOfLongLock = memory.lockedFor ?? .zero >= Self.longLock
    hadReasonToLock = memory.decision.map { $0.reason != .clear } ?? false
  }

  /// Unless `isExact`, running times are rounded down, so that the result seldom changes.
  public func memory(at now: Moment, isExact: Bool) -> Memory {
    var memory = Memory()
    memory.manual = manual.standing
    memory.timed = manual.timed?.stored
    memory.conditions = weather.memory(rules, at: now.uptime, isExact: isExact)
    memory.inCurfew = curfew.isActive
    memory.bolt = latch.memory
    memory.decision = decision
    memory.decidedAt = decidedAt.recorded
    memory.lockedFor =
      hasWarnedOfLongLock ? Self.longLock : lockedByRule.stored(at: now.uptime, isExact: isExact)
    doorway.remember(in: &memory, rules: rules, at: now)
    return memory
  }

  public mutating func observe(_ event: Event, at now: Moment) {
    switch event {
    case .light(let reading): weather.record(light: reading, at: now.uptime)
    case .temperature(let reading): weather.record(temperature: reading, at: now.uptime)
    case .boltSwitch(let position): latch.sense(position, at: now.uptime, effects: &pending)
    case .actuator(let state): latch.actuatorChanged(state)
    case .flap(let swing, let isActive): doorway.edge(swing, isActive: isActive, rules: rules, at: now)
    case .flapSwitches(let areWorking): doorway.switchesChanged(areWorking: areWorking)
    case .reader(let isWorking): doorway.reader.portChanged(isOpen: isWorking)
    case .readerNoise: doorway.reader.isGarbled = true
    case .tag(let tag): visitor = doorway.read(tag, rules: rules, at: now, effects: &pending) ?? visitor
    case .correction(let pet, let place): doorway.correct(pet, to: place, at: now)
    case .release(let isActive):
      if isActive, !isReleased { latch.retryNow() }
      if isActive, isPaused { latch.forgetPosition() }
      isReleased = isActive
    case .button:
      pending.append(.notice(.buttonPressed(startsUnlock: manual.pressButton(at: now))))
      latch.retryNow()
    case .manual(let position, let duration):
      manual.command(position, for: duration, at: now)
      latch.retryNow()
    case .pause(let isOn):
      if isPaused != isOn { latch.forgetPosition() }
      isPaused = isOn
    case .stop:
      isStopping = true
      if !rules.latch.isPulsed { latch.retryNow() }
    }
  }

  public mutating func reconfigure(_ new: Rules, at now: Moment) {
    doorway.reconfigure(from: rules, to: new, at: now)
    curfew.rulesChanged()
    if !new.latch.hasSwitch { latch.sense(nil, at: now.uptime, effects: &pending) }
    rules = new
  }

  public mutating func advance(to now: Moment) -> [Effect] {
    var effects = pending
    pending = []
    weather.advance(rules, to: now.uptime, effects: &effects)
    curfew.advance(rules.curfew, in: zone, to: now)
    manual.advance(to: now, effects: &effects)
    doorway.advance(rules: rules, isBarred: latch.position == .locked, to: now, effects: &effects)
    if let limit = undecidedUntil, now.uptime >= limit || hasHeardFromSensors { undecidedUntil = nil }

    let next = decide(at: now.uptime)
    if next != decision, undecidedUntil == nil || next.reason == .release || next.reason == .manual {
      (decision, decidedAt) = (next, Stamp(now))
      effects.append(.notice(.decided(next)))
    }
    raiseAlerts(at: now.uptime, effects: &effects)
    let mayClose = !isReleased && doorway.flap.isAtRest(rules.flap, at: now.uptime)
    latch.advance(to: now.uptime, wanted: wantedPosition, mayClose: mayClose, rule: rules.latch, effects: &effects)
    deadline = nextDeadline(after: now.uptime)
    return effects
  }

  private var wantedPosition: Position? {
    if isReleased { return .unlocked }
    if isStopping { return positionAtStop }
    return isPaused ? nil : decision?.position
  }

  private mutating func raiseAlerts(at now: Uptime, effects: inout [Effect]) {
    if let name = visitor, decision?.position == .locked {
      doorway.noteAttempt(by: name, rules: rules, at: now, effects: &effects)
    }
    visitor = nil

    let hasReason = reasonToLock.map { $0 != .selective } ?? false
    if hasReason, !hadReasonToLock {
      let away = doorway.household.members.filter { $0.place == .out }.map(\.pet.name)
      if !away.isEmpty { effects.append(.notice(.stillOut(pets: away))) }
    }
    hadReasonToLock = hasReason

    // A selective door is meant to stay locked, and lets its own pets through.
    lockedByRule.run(hasReason && decision?.position == .locked && decision?.reason != .manual, at: now)
    let isLong = lockedByRule.elapsed(at: now) ?? .zero >= Self.longLock
    if isLong, !hasWarnedOfLongLock { effects.append(.notice(.lockedTooLong)) }
    hasWarnedOfLongLock = isLong
  }

  private func nextDeadline(after now: Uptime) -> Uptime? {
    var next = earliest(weather.deadline(rules), curfew.deadline)
    next = earliest(next, earliest(manual.timed?.endsAt, undecidedUntil))
    next = earliest(next, earliest(doorway.deadline(rules, after: now), latch.deadline(after: now, rule: rules.latch)))
    return earliest(next, hasWarnedOfLongLock ? nil : lockedByRule.reaches(Self.longLock))
  }
}
