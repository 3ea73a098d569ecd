import DoorCore
import DoorProtocol
import DoorSimulator
import Timekeeping

/// Cats and an owner who live with the real rules. They do as they please, and never ask the door what it believes.
public struct Home {
  struct Cat {
    var isOutside: Bool = false
    /// When it next wants to be on the other side.
    var actsAt: Uptime
    var waitingSince: Uptime?
    var collarIsBackAt: Uptime = .zero
    /// It found the flap locked, and stays beside it until then.
    var lingersUntil: Uptime = .zero
    var letThisOpeningPass: Bool = false
  }

  enum Occasion {
    case weather, nightCheck, evening, stranger, strangerLeaves
    case gust(Swing)
    case lostCollar, blindSpell, falseTrip
    case reload, jam, ownerChecksBolt, stop, powerCut, crash, start
  }

  let build: Build
  let habits: Habits
  var dice: Dice
  var house: VirtualDoor
  var cats: [Cat] = []
  var tally: Tally
  var isRunning: Bool = true
  var followerPushesToo: Bool = false
  var crashesAtNextPassage: Bool = false
  var sensorSeesAgainAt: Uptime = .zero
  private var climate: Climate
  private var agenda: [(time: Uptime, occasion: Occasion)] = []
  private var lastBreakdown: Uptime?
  private var nightsShutOut: Set<Day> = []
  private var nightsWithEscape: Set<Day> = []

  /// Each seed is one year. `sabotage` changes the door's rules, but not the world.
  public static func live(
    with build: Build, habits: Habits = Habits(), seeds: Range<Int>, sabotage: (inout Rules) -> Void = { _ in }
  ) throws -> Tally {
    var rules = try build.rules(for: habits)
    sabotage(&rules)
    var tally = Tally()
    for seed in seeds {
      var home = Home(build: build, habits: habits, rules: rules, seed: seed, tally: tally)
      while home.now < .zero + .days(365) { try home.takeNextTurn() }
      tally = home.tally
      tally.nightsShutOutByYear.append(home.nightsShutOut.count)
      tally.years += 1
    }
    return tally
  }

  private init(build: Build, habits: Habits, rules: Rules, seed: Int, tally: Tally) {
    (self.build, self.habits, self.tally) = (build, habits, tally)
    (dice, climate) = (Dice(seed: seed), Climate(seed: ~seed))
    house = VirtualDoor(rules: rules, zone: .utc, at: Climate.start)
    if habits.countsAlerts { house.alerts = AlertWatch(at: now) }
    for _ in 0..<habits.allCats { cats.append(Cat(actsAt: now + dice.wait(mean: habits.timeAtHome))) }
    plan(.weather, in: .zero)
    plan(.nightCheck, in: .hours(2))
    for occasion in [Occasion.stranger, .gust(.inward), .gust(.outward), .lostCollar, .blindSpell, .falseTrip] {
      planAgain(occasion)
    }
    if habits.hasKeepIn { plan(.evening, in: habits.keepInFrom) }
    guard habits.hasUpsets else { return }
    house.disk = VirtualDisk(writeTime: habits.writeTime)
    for occasion in [Occasion.reload, .jam, .stop, .powerCut, .crash] { planAgain(occasion) }
  }

  var now: Uptime { house.now.uptime }

  var ownerIsAbout: Bool {
    let time = Climate.timeOfDay(at: now)
    return habits.ownerIsUp.contains(time) && !(Climate.day(at: now).weekday < 5 && habits.ownerIsAtWork.contains(time))
  }

  mutating func miscounts(_ share: Double) -> Bool { dice.happens(share * habits.miscounts) }

  mutating func plan(_ occasion: Occasion, in span: Span) {
    agenda.insert((now + span, occasion), at: agenda.firstIndex { $0.time > now + span } ?? agenda.count)
  }

  /// Called at each try of a cat that is waiting, whether or not this one succeeds.
  mutating func judgeWait(since start: Uptime) {
    let night = Climate.day(at: start + .hours(12))
    guard now - start >= .hours(1), nightsShutOut.insert(night).inserted else { return }
    tally.nightsShutOut += 1
    if let lastBreakdown, lastBreakdown >= start { tally.nightsShutOutByBreakdown += 1 }
  }

  /// Called as a cat leaves by the flap.
  mutating func judgeExit() {
    guard house.door.reasonToLock?.letsSomePetsThrough == false else { return }
    if nightsWithEscape.insert(Climate.day(at: now + .hours(12))).inserted { tally.nightsWithEscape += 1 }
  }

  private mutating func countAlerts() {
    for case (_, .notice(let notice)) in house.happenings {
      switch notice {
      case .alert(let news):
        tally.alertsByPriority[news.priority] += 1
        if news.kind == .opened, news.trouble.fault != nil { tally.falseFaults += 1 }
      case .triedLockedDoor: tally.alertsByPriority[Alert.triedLockedDoor.usualPriority] += 1
      case .unknownTag: tally.alertsByPriority[Alert.unknownTag.usualPriority] += 1
      default: break
      }
    }
  }

  private mutating func takeNextTurn() throws {
    let cat = cats.indices.min { cats[$0].actsAt < cats[$1].actsAt } ?? 0
    let turn = max(min(cats[cat].actsAt, agenda[0].time), now)
    while house.runToNextChange(notAfter: turn) { if slipOutIfOpen() { return } }
    if habits.countsAlerts { countAlerts() }
    house.happenings.removeAll(keepingCapacity: true)
    if house.world.isJammed || house.world.entryLatch.isJammed || !isRunning { lastBreakdown = now }
    if cats[cat].actsAt < agenda[0].time { return cats[cat].isOutside ? wantIn(cat) : wantOut(cat) }
    let occasion = agenda.removeFirst().occasion
    planAgain(occasion)
    switch occasion {
    case .weather:
      let (events, until) = climate.readings(at: now)
      house.apply(events)
      plan(.weather, in: until - now)
    case .nightCheck:
      if house.world.bolt == .unlocked, !cats.contains(where: \.isOutside) { tally.nightsLeftOpen += 1 }
      plan(.nightCheck, in: .hours(26) - Climate.timeOfDay(at: now))
    case .evening:
      if dice.happens(habits.keepInShare), isRunning {
        let order = try Override(.keepIn(.time(.clock(habits.keepInUntil))), by: .owner, on: house.door, at: house.now)
        house.tell(order?.events ?? [])
      }
      plan(.evening, in: .days(1) + habits.keepInFrom - Climate.timeOfDay(at: now))
    case .stranger: strangerComes()
    case .strangerLeaves: strangerLeaves()
    case .gust(let way): push(way)
    case .lostCollar: cats[dice.roll(0...cats.count - 1)].collarIsBackAt = now + habits.collarLostFor
    case .blindSpell: sensorSeesAgainAt = now + habits.blindFor
    case .falseTrip: tripOutsideSensor(chance: 1)
    case .reload, .jam, .ownerChecksBolt, .stop, .powerCut, .crash, .start: try upset(occasion)
    }
  }

  private mutating func planAgain(_ occasion: Occasion) {
    let mean: Span? =
      switch occasion {
      case .stranger: habits.strangerEvery.scaled(by: 1 / habits.miscounts)
      case .gust(.inward): habits.inwardGustEvery.scaled(by: 1 / habits.miscounts)
      case .gust(.outward): habits.outwardGustEvery.scaled(by: 1 / habits.miscounts)
      case .lostCollar: habits.collarLostEvery.scaled(by: 1 / habits.miscounts)
      case .blindSpell: habits.blindSpellEvery
      case .falseTrip: habits.falseTripEvery
      case .reload: habits.reloadEvery
      case .jam: habits.jamEvery
      case .stop: habits.stopEvery
      case .powerCut: habits.powerCutEvery
      case .crash: habits.crashEvery
      case .weather, .nightCheck, .evening, .strangerLeaves, .ownerChecksBolt, .start: nil
      }
    if let mean { plan(occasion, in: dice.wait(mean: mean)) }
  }
}
