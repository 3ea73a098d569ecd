import DoorCore
import DoorSimulator
import Timekeeping

public struct Violation: Error, CustomStringConvertible {
  public let description: String
}

/// How much a run has exercised, so that a pass cannot be an empty one.
public struct Coverage {
  public var passages = 0
  public var restarts = 0
  public var waitsForPet = 0
  public var lockedWithPetOutside = 0
  public var manualLocksChecked = 0
  public var boltClosings = 0

  public init() {}
}

/// Random settings and events, with sensors that never miscount. Then the door's promises must hold without exception.
public struct RandomLife {
  public static let daysPerHousehold = 73

  private var dice: Dice
  private var house: VirtualDoor
  private var isOutside: [Bool]
  private var orders: Orders = Orders()
  private var flapMoves = Uptime.zero..<Uptime.zero
  private var coverage: Coverage
  private let seed: Int

  /// `sabotage` changes the door's rules, but not the world's.
  public static func run(seeds: Range<Int>, sabotage: (inout Rules) -> Void = { _ in }) throws -> Coverage {
    var coverage = Coverage()
    for seed in seeds {
      var model = try RandomLife(seed: seed, coverage: coverage, sabotage: sabotage)
      while model.now < .zero + .days(daysPerHousehold) { try model.liveAWhile() }
      coverage = model.coverage
    }
    return coverage
  }

  private init(seed: Int, coverage: Coverage, sabotage: (inout Rules) -> Void) throws {
    (self.seed, self.coverage, dice) = (seed, coverage, Dice(seed: seed))
    let real = try randomRules(&dice)
    var rules = real
    sabotage(&rules)
    house = VirtualDoor(rules: rules, zone: .utc, at: WallTime(sinceEpoch: .days(20454 + dice.roll(0...365))))
    house.world.rules = real
    isOutside = real.pets.map { _ in false }
  }

  private var now: Uptime { house.now.uptime }

  private mutating func liveAWhile() throws {
    // Pets come one at a time; two that pass as one is something that no sensor can know.
    try run(for: dice.milliseconds(20_000...(dice.chance(30) ? 60_000 : 4_000_000)))
    try judge()
    switch dice.roll(1...10) {
    case 1...4: try petComesToTheDoor(dice.roll(0...isOutside.count - 1))
    case 5: try swing([(dice.pick([.outward, .inward]), dice.milliseconds(10...(dice.chance(90) ? 140 : 390)))])
    default: somethingHappens()
    }
    try run(for: .seconds(6))
    try judge()
  }

  private mutating func somethingHappens() {
    switch dice.roll(1...100) {
    case 1...35:
      house.apply([.light(dice.chance(8) ? nil : dice.pick([40, 300, 660, 700, 740, 900, 900]))])
    case 36...55:
      house.apply([.temperature(dice.chance(8) ? nil : dice.pick([-5, 1.5, 2, 12, 20, 20, 25, 33, 36]))])
    case 56...62:
      house.apply([.reader(works: dice.chance(70))])
    case 63...78:
      house.restart(afterCrash: !dice.chance(50))
      coverage.restarts += 1
      orders.noteRestart(at: now)
    case 79...82:
      house.setClock(to: house.now.wall, isTrusted: dice.chance(70))
    case 83...85:
      house.apply([.release(dice.chance(20))])
    default:
      let position: Position? = dice.pick([nil, nil, nil, nil, .locked, .locked, .unlocked])
      let duration = position != nil && dice.chance(60) ? Span.minutes(dice.roll(1...180)) : nil
      house.tell(.manual(position, Term(length: duration)))
      orders.give(position, for: duration, at: now)
    }
  }

  private mutating func petComesToTheDoor(_ pet: Int) throws {
    let way: Swing = isOutside[pet] ? .inward : .outward
    // A reader misses a pet that does not stop for it.
    let tag = dice.chance(70) ? house.world.rules.pets[pet].tag : nil
    let isInRange = isOutside[pet] || house.world.rules.reader.side == .both
    if let tag, isInRange { house.apply([.tag(tag)]) }
    // One that is waiting outside can open the door for another to slip out.
    if way == .outward, dice.chance(20), let waiting = isOutside.firstIndex(of: true),
      let tag = house.world.rules.pets[waiting].tag
    {
      house.apply([.tag(tag)])
    }
    if dice.chance(30) { somethingHappens() }
    try run(for: dice.milliseconds(0...1500))
    guard !house.world.bars(way) else { return }
    isOutside[pet].toggle()
    coverage.passages += 1
    // A pet that darts through holds the switch only briefly.
    var swings = [(way, dice.milliseconds(dice.chance(10) ? 160...400 : 400...2500))]
    var limit = 300
    for bounce in 0..<dice.roll(0...3) {
      swings.append(((bounce % 2 == 0) == (way == .outward) ? .inward : .outward, dice.milliseconds(20...limit)))
      limit = limit * 2 / 3
    }
    if let tag, !isInRange { house.world.apply(.tag(tag), at: now + dice.milliseconds(1...3000)) }
    try swing(swings)
  }

  private mutating func swing(_ swings: [(Swing, Span)]) throws {
    var end = now
    for (index, (way, length)) in swings.enumerated() {
      let start = index == 0 ? end : end + dice.milliseconds(30...900)
      house.world.hold(way, from: start, for: length)
      end = start + length
    }
    flapMoves = now..<end
    try run(for: dice.milliseconds(0...(end - now).milliseconds + 2500))
    if dice.chance(50) { somethingHappens() }
    try run(for: max(end - now, .zero))
  }

  private mutating func run(for span: Span) throws {
    let end = now + span
    var bolt = house.world.bolt
    while house.runToNextChange(notAfter: end) {
      if bolt == .unlocked, house.world.bolt == .locked {
        coverage.boltClosings += 1
        try require(!flapMoves.contains(now) || now == flapMoves.lowerBound, "the bolt closed on a moving flap")
      }
      bolt = house.world.bolt
    }
    house.happenings.removeAll(keepingCapacity: true)
  }

  /// Judges a copy, which is given time for a move that may just have begun.
  private mutating func judge() throws {
    var settled = house
    settled.run(for: .seconds(4))
    let ordered = orders.possible(during: now...settled.now.uptime)
    if settled.world.isReleased {
      return try require(settled.world.bolt == .unlocked, "the release did not unlock the door")
    }
    if ordered == [.locked] {
      coverage.manualLocksChecked += 1
      try require(settled.world.bolt == .locked, "a manual lock was lost")
    }
    guard !ordered.contains(.locked) else { return }
    if settled.door.decision?.reason == .petOutside, isOutside.contains(true) { coverage.waitsForPet += 1 }
    for pet in isOutside.indices where isOutside[pet] && settled.world.bars(.inward) {
      coverage.lockedWithPetOutside += 1
      try require(Self.opens(settled, for: pet), "pet \(pet + 1) is outside with no way in")
    }
  }

  private static func opens(_ house: VirtualDoor, for pet: Int) -> Bool {
    var trial = house
    if let tag = trial.world.rules.pets[pet].tag { trial.apply([.tag(tag)]) }
    trial.run(for: .seconds(1))
    return !trial.world.bars(.inward)
  }

  private func require(_ holds: Bool, _ what: @autoclosure () -> String) throws {
    guard !holds else { return }
    let belief = house.door.doorway.household.members.map { "\($0.place)\($0.isCertain ? "" : "?")" }
    throw Violation(
      description: "seed \(seed), after \((now - .zero).compact): \(what()); the door says "
        + "\(house.door.decision?.reason.rawValue ?? "nothing") and believes \(belief); outside: \(isOutside)")
  }
}
