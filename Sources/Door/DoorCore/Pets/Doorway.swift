import Timekeeping

/// Joins the flap's movements, the reader's tags and the outside sensor into who went where, and who wants to come in.
public struct Doorway: Sendable {
  /// What the doorway needs to know of the latch.
  struct Bolt {
    /// The switch, or without one the last move, says locked.
    let seemsLocked: Bool
    /// It seems locked, and nothing gives cause to distrust that.
    let isSurelyLocked: Bool
    let isOpening: Bool
    /// A rule would lock it, and only a request to come in keeps it from that.
    let isOpenForCaller: Bool
    /// It is unlocked, or would unlock for a pet that asks out, so the sensors should have something to notice.
    let petsMayPass: Bool
  }

  /// The flap's swinging, from its first edge until it has settled.
  struct Movement {
    let began: Moment
    let firstSwing: Swing
    /// Whether a two-way bolt has seemed locked throughout, and whether it surely was.
    var seemsBarred: Bool
    var isSurelyBarred: Bool
    /// Heard during an outward swing, so probably leaving rather than asking in.
    var leaving: [Caller] = []
    /// The one pet that was waiting at the inside reader when it began.
    var waitingInside: String?
    var readInside: Set<String> = []
  }

  public internal(set) var household: Household
  public internal(set) var flap: Flap
  public internal(set) var requests: Requests
  public internal(set) var tags: TagLog = TagLog()
  var reader: ReaderHealth
  var inside: InsideReader
  var flapHealth: FlapHealth
  var outside: OutsideSensor
  var movement: Movement?
  var lastPassage: Passage?
  /// Pets that count as outside only because they were at the inside reader when something left.
  var presumedOut: Set<String>
  /// The last pet that only the inside reader showed to be home.
  var foundHome: (name: String, at: Uptime)?
  private var blindSince: Uptime?
  /// Until the first step, when the reed switch has been read.
  private var downtime: (length: Downtime, boltWasLocked: Bool)?

  /// Devices take a moment to appear at boot.
  private static let blindGrace: Span = .seconds(3)

  init(rules: Rules, memory: Memory, downtime: Downtime, at now: Moment) {
    household = Household(rules: rules, memory: memory, at: now)
    household.doubtWhatIsPaused(at: now)
    flap = Flap(at: now.uptime)
    requests = Requests(memory: memory, at: now.uptime)
    reader = ReaderHealth(rule: rules.reader, memory: memory, at: now.uptime)
    inside = InsideReader(rule: rules.reader, memory: memory.insideReader)
    presumedOut = Set(memory.presumedOut ?? [])
    flapHealth = FlapHealth(rule: rules.flap, memory: memory.flap)
    outside = OutsideSensor(rule: rules.outside, memory: memory.outside)
    self.downtime = (downtime, memory.bolt.arrived == .locked && !memory.bolt.wasMoving)
    for name in memory.atDoor { _ = tags.note(pet: name, rule: rules.reader, at: now.uptime) }
    requests.forgetCallers(notIn: rules)
  }

  public var outsideIsActive: Bool { outside.isActive }

  /// Who is where may be about to change.
  public var isCountingPassage: Bool { movement != nil && !flap.staysOpen }

  func remember(in memory: inout Memory, rules: Rules, at now: Moment, isExact: Bool) {
    expectedHousehold(rules, at: now).remember(in: &memory)
    requests.remember(in: &memory)
    reader.remember(in: &memory, at: now.uptime, isExact: isExact)
    memory.insideReader = rules.reader.hasInside ? inside.memory(at: now.uptime, isExact: isExact) : nil
    memory.presumedOut = presumedOut.isEmpty ? nil : presumedOut.sorted()
    memory.flap = flapHealth.memory(at: now.uptime, isExact: isExact)
    memory.outside = outside.memory(at: now.uptime, isExact: isExact)
  }

  mutating func reconfigure(from old: Rules, to rules: Rules, at now: Moment) {
    let flapChanged = rules.flap.isFitted != old.flap.isFitted
    if flapChanged || rules.pets != old.pets {
      var memory = Memory()
      (flapChanged ? expectedHousehold(old, at: now) : household).remember(in: &memory)
      household = Household(rules: rules, memory: memory, at: now)
      tags.petsChanged(rules)
      reader.forgetTags(notIn: rules.pets)
      for pet in old.pets where !rules.pets.contains(pet) { inside.forget(pet.name) }
      lastPassage?.before = nil
    }
    if flapChanged {
      flap = Flap(at: now.uptime)
      movement = nil
    }
    requests.forgetCallers(notIn: rules)
  }

  mutating func edge(_ swing: Swing, isActive: Bool, rules: Rules, at now: Moment) {
    guard rules.flap.isFitted else { return }
    flap.edge(swing, isActive: isActive, rule: rules.flap, at: now.uptime)
    guard isActive else { return }
    let isTwoWay = rules.latch.blocks == .both
    movement =
      movement
      ?? Movement(
        began: now, firstSwing: swing, seemsBarred: isTwoWay, isSurelyBarred: isTwoWay,
        waitingInside: inside.waiting.count == 1 ? inside.waiting.first : nil)
    flapHealth.noteMovement()
    lastPassage?.before = nil
  }

  mutating func correct(_ name: String, to place: Whereabouts, at now: Moment) {
    household.correct(name, to: place, at: now)
    presumedOut.remove(name)
    lastPassage?.before = nil
  }

  mutating func advance(rules: Rules, bolt: Bolt, to now: Moment, effects: inout [Effect]) {
    flapHealth.advance(to: now.uptime, petsMayPass: bolt.petsMayPass, rule: rules.flap)
    let flapWorks = rules.flap.isFitted && flapHealth.isWorking(rules)
    reader.advance(to: now.uptime, petsMayPass: bolt.petsMayPass, flapWorks: flapWorks, rules: rules)
    inside.advance(to: now.uptime, petsMayPass: bolt.petsMayPass || rules.reader.isSelective, rules: rules)
    outside.advance(to: now.uptime, petsMayPass: bolt.petsMayPass, rule: rules.outside)
    if rules.flap.isFitted {
      accountForDowntime(rules: rules, bolt: bolt, at: now, effects: &effects)
      followFlap(rules: rules, bolt: bolt, to: now, effects: &effects)
      blindSince = flapWorks || bolt.isSurelyLocked ? nil : blindSince ?? now.uptime
      if let blindSince, now.uptime >= blindSince + Self.blindGrace {
        loseTrack(because: .unwatchedFlap, at: now, effects: &effects)
      }
    }
    downtime = nil
    if outside.isActive { hearOutsideSensor(isNewTrip: false, at: now) }
    requests.advance(to: now.uptime, isOpenForCaller: bolt.isOpenForCaller, boltIsOpening: bolt.isOpening, rules: rules)
  }

  func deadline(_ rules: Rules, after now: Uptime) -> Uptime? {
    var next = earliest(flap.deadline(rules.flap, after: now), requests.deadline(rules))
    next = earliest(next, earliest(reader.deadline(rules.reader), outside.deadline(rules.outside)))
    next = earliest(
      next, earliest(inside.deadline(rules.reader), flapHealth.silence.deadline(limit: rules.flap.maxSilence)))
    if let blindSince, now < blindSince + Self.blindGrace { next = earliest(next, blindSince + Self.blindGrace) }
    if outside.isActive, let end = lastPassage?.endsAt, now < end { next = earliest(next, end) }
    return next
  }

  mutating func loseTrack(because cause: Doubt, at now: Moment, effects: inout [Effect]) {
    if household.members.contains(where: { $0.place == .home }) { effects.append(.notice(.lostTrack(cause))) }
    household.lose(because: cause, at: now)
  }

  private mutating func accountForDowntime(rules: Rules, bolt: Bolt, at now: Moment, effects: inout [Effect]) {
    guard let downtime else { return }
    // A held relay drops out when nothing drives it.
    let wasBarred = downtime.boltWasLocked && bolt.isSurelyLocked && rules.latch.blocks == .both && !rules.latch.isHeld
    guard downtime.length == .unsaved || (downtime.length == .long && !wasBarred) else { return }
    loseTrack(because: downtime.length == .long ? .downtime : .lostState, at: now, effects: &effects)
  }
}
