import Timekeeping

/// The whole door as a value. Tell it what happened with `observe`, then call `advance`, and call that
/// again at `deadline`. It does no I/O.
public struct Door: Sendable {
  public internal(set) var rules: Rules
  public let zone: Zone
  public internal(set) var weather: Weather
  public internal(set) var curfew: CurfewWatch
  public internal(set) var manual: Manual
  public internal(set) var keepIn: Period?
  public internal(set) var away: Away?
  public internal(set) var petCurfews: PetCurfews
  public internal(set) var indoor: IndoorPets
  public internal(set) var doorway: Doorway
  public internal(set) var latch: Latch
  public internal(set) var entry: EntryLatch?
  public internal(set) var isReleased: Bool = false
  public internal(set) var isPaused: Bool = false
  /// Nil only on the very first start, until the sensors have answered.
  public internal(set) var decision: Decision?
  public internal(set) var decidedAt: Stamp
  public internal(set) var deadline: Uptime?

  public internal(set) var isStopping: Bool = false
  var lockout: Lockout
  var undecidedUntil: Uptime?
  var lockedFor: Stopwatch
  var isLockedTooLong: Bool
  var lastAttempt: Uptime?
  var newCaller: String?
  var pending: [Effect] = []
  /// A jam bears on who can get in, and the last decision was made before one began or ended.
  var mustDecideAgain: Bool = false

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
}
