import Timekeeping

/// Joins the flap's movements, the readers' tags and the outside sensor into who went where, and who wants to come in.
public struct Doorway: Sendable {
  /// What the doorway needs to know of the latch.
  struct Bolt {
    /// The switch, or without one the last move, says locked.
    let seemsLocked: Bool
    /// It seems locked, and nothing gives cause to distrust that.
    let isSurelyLocked: Bool
    /// The same goes for whichever latch can bar the way in, if any can.
    let seemsToBarWayIn: Bool
    /// It is trying to unlock, and has been meant to since then.
    let openingSince: Uptime?
    /// A rule would lock it, and only a request to come in keeps it from that.
    let isOpenForCaller: Bool
    /// A pet that no sensor announced would have found the way in barred.
    let isOpenOnlyForCaller: Bool
    /// It is meant to be unlocked, and not just for someone who asks in.
    let wayOutIsOpen: Bool
    /// It is unlocked, or would unlock for a pet that asks out, so the sensors should have something to notice.
    let petsMayPass: Bool
    /// Silence then says nothing about a sensor, and a time unwatched nothing about a pet.
    let petsAreAway: Bool
  }

  public internal(set) var sensors: PetSensors
  public internal(set) var requests: Requests
  var tracker: Tracker
  var records: TrackRecords
  var knock: Knock
  private var blindSpells: BlindSpells

  init(rules: Rules, memory: Memory, downtime: Downtime, at now: Moment) {
    var household = Household(rules: rules, memory: memory, at: now)
    household.doubtWhatIsPaused(at: now)
    tracker = Tracker(household)
    sensors = PetSensors(rules: rules, memory: memory, at: now.uptime)
    requests = Requests(memory: memory.requests, at: now.uptime)
    records = TrackRecords(memory: memory.records)
    blindSpells = BlindSpells(downtime: downtime, bolt: memory.bolt)
    knock = Knock(ago: memory.knockedAgo, at: now.uptime)
  }

  public var household: Household { tracker.household }

  /// Who is where may be about to change.
  public var isCountingPassage: Bool { tracker.swinging != nil && !sensors.flap.staysOpen }

  func remember(in memory: inout Memory, rules: Rules, at now: Moment, isExact: Bool) {
    expectedHousehold(rules, at: now).remember(in: &memory)
    memory.requests = requests.memory(at: now.uptime, isExact: isExact)
    memory.records = records.memory
    memory.knockedAgo = knock.ago(at: now.uptime, isExact: isExact)
    sensors.remember(in: &memory, rules: rules, at: now.uptime, isExact: isExact)
  }

  mutating func reconfigure(from old: Rules, to rules: Rules, change: RosterChange, at now: Moment) {
    let flapChanged = rules.flap.isFitted != old.flap.isFitted
    guard flapChanged || rules.pets != old.pets else { return }
    var memory = Memory()
    (flapChanged ? expectedHousehold(old, at: now) : household).remember(in: &memory)
    tracker.replace(Household(rules: rules, memory: memory, at: now), after: change)
    guard flapChanged else { return }
    sensors.flap = Flap(at: now.uptime)
    tracker.endSwinging()
  }

  mutating func follow(_ change: RosterChange, rules: Rules) {
    sensors.follow(change, rules: rules)
    requests.follow(change, rules: rules)
    records.follow(change, rules: rules)
  }

  mutating func resetRecord(of name: String) {
    records.reset(name)
    sensors.reader.forgetMisses(of: name)
  }

  /// Returns the movement of the flap that has just ended, if one has.
  mutating func advance(rules: Rules, bolt: Bolt, to now: Moment, effects: inout [Effect]) -> Push? {
    var push: Push?
    knock.advance(to: now.uptime)
    sensors.advance(to: now.uptime, bolt: bolt, household: household, rules: rules)
    tracker.advance(to: now.uptime)
    let doubt = blindSpells.takeDoubtFromDowntime(bolt: bolt, rule: rules.latch)
    if rules.flap.isFitted {
      if let doubt, !bolt.petsAreAway { loseTrack(because: doubt, at: now, effects: &effects) }
      let isBlind = !sensors.flapWorks(rules) && !bolt.isSurelyLocked && !bolt.petsAreAway
      push = followFlap(rules: rules, bolt: bolt, to: now, effects: &effects)
      if blindSpells.advance(to: now.uptime, isBlind: isBlind) {
        loseTrack(because: .unwatchedFlap, at: now, effects: &effects)
      }
      // Who is out may just have changed, and no step need follow this one.
      sensors.advance(to: now.uptime, bolt: bolt, household: household, rules: rules)
      records.advance(to: now.uptime, household: household)
    }
    if let due = household.nextLongOuting(at: now), due <= now.uptime { tracker.change { $0.markLongOutings(at: now) } }
    if sensors.outside.isActive { hearOutsideSensor(isNewTrip: false, at: now) }
    requests.advance(
      to: now.uptime, isOpenForCaller: bolt.isOpenForCaller, openingSince: bolt.openingSince, rules: rules)
    return push
  }

  func deadline(_ rules: Rules, after now: Uptime) -> Uptime? {
    // A sensor that is still active when a passing pet has gone begins to ask in.
    let asksAgain = sensors.outside.isActive ? tracker.passageJustMade(at: now)?.endsAt : nil
    return earliest(
      sensors.deadline(rules, after: now), blindSpells.deadline(after: now), requests.deadline(rules), knock.deadline,
      asksAgain)
  }

  mutating func loseTrack(because cause: Doubt, at now: Moment, effects: inout [Effect]) {
    if household.members.contains(where: { $0.place == .home }) { effects.append(.notice(.lostTrack(cause))) }
    tracker.change { $0.lose(because: cause, at: now) }
  }
}
