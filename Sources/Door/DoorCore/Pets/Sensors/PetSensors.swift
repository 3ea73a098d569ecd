import Timekeeping

/// The sensors that watch the pets: what each has noticed lately, and whether it works.
public struct PetSensors: Sendable {
  public internal(set) var tags: TagLog = TagLog()
  var flap: Flap
  var flapHealth: FlapHealth
  var reader: ReaderHealth
  var inside: InsideReader
  var outside: OutsideSensor

  init(rules: Rules, memory: Memory, at now: Uptime) {
    flap = Flap(at: now)
    flapHealth = FlapHealth(rule: rules.flap, memory: memory.flap)
    reader = ReaderHealth(rule: rules.reader, memory: memory.reader, at: now)
    inside = InsideReader(rule: rules.reader, memory: memory, at: now)
    outside = OutsideSensor(rule: rules.outside, memory: memory.outside)
    for name in memory.requests.pets { _ = tags.note(pet: name, rule: rules.reader, at: now) }
  }

  public var outsideIsActive: Bool { outside.isActive }

  func flapWorks(_ rules: Rules) -> Bool { rules.flap.isFitted && flapHealth.isWorking(rules) }

  func remember(in memory: inout Memory, rules: Rules, at now: Uptime, isExact: Bool) {
    memory.flap = flapHealth.memory(at: now, isExact: isExact)
    memory.reader = reader.memory(at: now, isExact: isExact)
    if rules.reader.hasInside { memory.insideReader = inside.memory(at: now, isExact: isExact) }
    memory.outside = outside.memory(at: now, isExact: isExact)
  }

  mutating func follow(_ change: RosterChange, rules: Rules) {
    tags.follow(change, rules: rules)
    inside.follow(change)
    reader.follow(change, rules: rules)
  }

  mutating func advance(to now: Uptime, bolt: Doorway.Bolt, household: Household, rules: Rules) {
    // Behind a locked door, flap switches know whether anyone is out there to be noticed.
    let isUnlockedOrBlind = !bolt.seemsLocked || (!rules.flap.isFitted && bolt.petsMayPass)
    let expectsPets = isUnlockedOrBlind || household.hasPetThatWasSeenToLeave
    flapHealth.advance(to: now, bolt: bolt, rule: rules.flap)
    let areHome = !bolt.petsAreAway
    reader.advance(to: now, petsMayPass: expectsPets, petsAreHome: areHome, rules: rules)
    inside.advance(to: now, petsMayPass: areHome && (bolt.petsMayPass || rules.reader.isSelective), rules: rules)
    outside.advance(to: now, petsMayPass: expectsPets, petsAreHome: areHome, rule: rules.outside)
  }

  func deadline(_ rules: Rules, after now: Uptime) -> Uptime? {
    earliest(
      flap.deadline(rules.flap, after: now), flapHealth.deadline(rules.flap), reader.deadline(rules.reader),
      inside.deadline(rules.reader), outside.deadline(rules.outside))
  }
}
