import DoorCore
import ShutOutModel
import Timekeeping

/// Makes up a life from a seed, scene by scene. Each life has only some kinds of scene, because a fault that needs one
/// thing to happen seven times running would never show among all of them.
struct Author {
  private enum Scene: CaseIterable {
    case outing, roundTrip, ownerLetsOut, frontDoorOuting, frontDoor, backingOut, waiting, queueInside, stranger,
      falseTrip
    case light, weather, coldSnap, keepIn, indoor, byHand, button, release, correction, headCount, reset
    case lostCollar, blindSensor, readerPort, jam, restart, restartLoop, stop
    case waitingAtJam, forgottenUnlock, guest, guestsWord, mqtt, restore
  }

  private var dice: Dice
  private let house: House
  private let readPercent: Int
  private let tripPercent: Int
  /// How often the daemon restarts in the middle of a scene, where it has most to forget.
  private let hiccupPercent: Int
  private var entries: [Life.Entry] = []
  private var now: Span = .seconds(10)
  /// This is a guess, because the door may have barred a cat.
  private var outside: Set<Cat> = []
  private var withoutCollar: Set<Cat> = []
  private var sensorIsBlind: Bool = false
  private var isDark: Bool = false

  static func life(seed: Int) -> Life {
    var author = Author(seed: seed)
    return author.write()
  }

  private init(seed: Int) {
    dice = Dice(seed: seed)
    house = House(chosenBy: &dice)
    readPercent = dice.pick([100, 100, 90, 60])
    tripPercent = dice.pick([100, 100, 80, 50])
    hiccupPercent = dice.pick([0, 0, 0, 5, 15])
  }

  private mutating func write() -> Life {
    let share = dice.pick([10, 25, 25, 60])
    var scenes = Scene.allCases.filter { _ in dice.chance(share) }
    let habit = dice.pick([Scene.outing, .outing, .roundTrip, .roundTrip, .ownerLetsOut, .frontDoorOuting])
    scenes += Array(repeating: habit, count: 1 + scenes.count / 2)
    if house.hasInsideReader, dice.chance(50) { scenes.append(.queueInside) }
    // A door that has no reason to lock keeps both promises without trying.
    let isHectic = dice.chance(40)
    let turns = dice.roll(isHectic ? 60...150 : 20...45)
    let lockingTurn = dice.roll(0...turns)
    for turn in 0..<turns {
      if turn == lockingTurn { play(dice.pick([.light, .keepIn])) }
      let pauses = isHectic ? [1...10, 10...40, 10...40] : [1...10, 15...60, 15...60, 60...240, 60...240, 240...600]
      now = now + seconds(dice.pick(pauses))
      play(dice.pick(scenes))
    }
    let inOrder = entries.sorted { $0.time < $1.time }
    return Life(house: house, entries: inOrder, length: max(now, inOrder.last?.time ?? now) + .minutes(4))
  }

  private mutating func play(_ scene: Scene) {
    let cat = dice.pick(house.cats)
    switch scene {
    case .outing: if outside.contains(cat) { comeHome(cat) } else { goOut(cat) }
    case .roundTrip:
      goOut(cat)
      now = now + seconds(15...90)
      comeHome(cat)
    case .ownerLetsOut:
      if outside.contains(cat) { return comeHome(cat) }
      add(.order(.manual(.unlocked, .seconds(20))))
      goOut(cat)
    case .frontDoorOuting:
      guard !house.indoor.contains(cat) else { return }
      if !outside.contains(cat) { add(.usesFrontDoor(cat), then: 20...60) }
      comeHome(cat)
    case .frontDoor:
      outside.formSymmetricDifference([cat])
      add(.usesFrontDoor(cat))
    case .backingOut:
      approach(cat)
      add(.backsOut(cat))
      wait(cat)
    case .waiting:
      approach(cat)
      wait(cat)
    case .queueInside: for _ in 0..<dice.roll(1...4) { read(Step.tagInside, of: dice.pick(house.cats), then: 1...9) }
    case .stranger:
      trip()
      if dice.chance(50) { add(.strangeTag) }
      if dice.chance(50) { add(.strangerComesIn) }
    case .falseTrip: trip(lasting: dice.chance(90) ? 1...20 : 60...2400)
    case .light:
      isDark.toggle()
      add(.light(isDark: isDark))
    case .weather: add(.temperature(dice.pick([-10, 38, 15, 15])))
    case .coldSnap: coldSnap(for: cat)
    case .keepIn: add(.order(dice.chance(75) ? .keepIn(length()) : .endKeepIn))
    case .indoor: add(.order(dice.chance(60) ? .indoor(cat, length()) : .outdoor(cat)))
    case .byHand: add(.order(dice.chance(70) ? .manual(dice.pick([.locked, .unlocked]), length()) : .auto))
    case .button: add(.button)
    case .release: spell(from: .release(true), to: .release(false), lasting: 1...200)
    case .correction: add(.order(.correct(cat, isOut: dice.chance(50))))
    case .headCount: for cat in house.cats { add(.order(.correct(cat, isOut: outside.contains(cat)))) }
    case .reset: add(.order(.reset(cat)))
    case .lostCollar: withoutCollar.formSymmetricDifference([cat])
    case .blindSensor: sensorIsBlind.toggle()
    case .readerPort: spell(from: .readerPort(works: false), to: .readerPort(works: true), lasting: 2...900)
    case .jam: jam(lasting: 2...200)
    case .waitingAtJam:
      jam(lasting: 40...200)
      approach(cat)
      for _ in 0..<2 { wait(cat) }
    case .forgottenUnlock: forgetUnlock()
    case .guest: if dice.chance(10) { add(.forgetGuest) } else { meddle(as: .guest, about: cat) }
    case .guestsWord:
      if dice.chance(50) { add(.order(.keepIn(length()))) }
      // The guest's word matters most for a cat that has lost its way in.
      if dice.chance(50) { spell(from: .readerPort(works: false), to: .readerPort(works: true), lasting: 60...200) }
      add(.othersOrder(.guest, .correct(cat, isOut: dice.chance(60))), then: 1...60)
    case .mqtt: meddle(as: .mqtt, about: cat)
    case .restore: add(.restore(isCutShort: dice.chance(30)))
    case .restart: add(dice.pick([.restart, .crash]))
    case .restartLoop: restartLoop()
    case .stop:
      add(.stop(isForGood: dice.chance(70)), then: dice.pick([2...100, 150...600]))
      add(.restart)
    }
  }

  private mutating func jam(lasting seconds: ClosedRange<Int>) {
    let step = house.hasEntryLatch && dice.chance(70) ? Step.jamEntry : Step.jam
    spell(from: step(true), to: step(false), lasting: seconds)
  }

  private mutating func goOut(_ cat: Cat) {
    if house.cats.contains(.kitten), dice.chance(15) { read(Step.tagInside, of: .kitten, then: 2...12) }
    read(Step.tagInside, of: cat)
    if house.readerSide == .both, dice.chance(50) { read(Step.tag, of: cat) }
    add(.passes(cat, .outward))
    if dice.chance(tripPercent) { trip() }
    for _ in 0..<dice.pick([0, 0, 1, 2, 6]) { read(Step.tag, of: cat) }
    outside.insert(cat)
  }

  private mutating func comeHome(_ cat: Cat) {
    approach(cat)
    add(.passes(cat, .inward))
    if house.readerSide == .both, dice.chance(30) { read(Step.tag, of: cat) }
    if dice.chance(30) { read(Step.tagInside, of: cat) }
    outside.remove(cat)
  }

  private mutating func approach(_ cat: Cat) {
    if dice.chance(tripPercent) { trip() }
    read(Step.tag, of: cat)
  }

  private mutating func wait(_ cat: Cat) {
    for _ in 0..<dice.roll(1...15) { read(Step.tag, of: cat, then: 2...3) }
  }

  private mutating func coldSnap(for cat: Cat) {
    // One is enough for a life, since it takes longer than all the other scenes together.
    guard house.hasFlap, house.hasEntryLatch || (house.isTwoWay && house.indoor.isEmpty), now < .hours(2) else {
      return
    }
    add(.order(.auto), then: 5...10)
    if !outside.contains(cat) { goOut(cat) }
    add(.temperature(dice.pick([-10, -10, 38])))
    for _ in 0..<3 {
      now = now + .minutes(43)
      if dice.chance(30) { add(.restart) }
      if dice.chance(30), let other = house.cats.first(where: { $0 != cat }) { comeHome(other) }
    }
  }

  private mutating func meddle(as other: Other, about cat: Cat) {
    for _ in 0..<dice.roll(1...3) {
      let term = length()
      let orders: [Order] = [
        .manual(.locked, term), .manual(.locked, nil), .manual(.unlocked, term), .keepIn(term), .auto, .endKeepIn,
        .outdoor(cat), .correct(cat, isOut: true), .correct(cat, isOut: false),
      ]
      add(.othersOrder(other, dice.pick(orders)), then: 1...10)
    }
  }

  private mutating func forgetUnlock() {
    guard now < .hours(1) else { return }
    if house.indoor.isEmpty { add(.order(.keepIn(nil))) }
    add(.order(.manual(.unlocked, nil)), then: 1900...2000)
  }

  /// The next scenes go on while it lasts.
  private mutating func restartLoop() {
    let step = dice.pick([Step.restart, .crash])
    let period = seconds(dice.pick([6...20, 20...100]))
    if isDark, dice.chance(50) { play(.light) }
    for turn in 1...dice.roll(3...30) { entries.append(Life.Entry(time: now + period * turn, step: step)) }
  }

  private mutating func read(_ step: (Cat) -> Step, of cat: Cat, then pause: ClosedRange<Int> = 1...3) {
    if !withoutCollar.contains(cat), dice.chance(readPercent) { add(step(cat), then: pause) }
  }

  private mutating func trip(lasting length: ClosedRange<Int> = 2...8) {
    if !sensorIsBlind { spell(from: .sensor(isActive: true), to: .sensor(isActive: false), lasting: length) }
  }

  private mutating func spell(from first: Step, to last: Step, lasting length: ClosedRange<Int>) {
    entries.append(Life.Entry(time: now + seconds(length), step: last))
    add(first)
  }

  private mutating func add(_ step: Step, then pause: ClosedRange<Int> = 1...2) {
    entries.append(Life.Entry(time: now, step: step))
    now = now + seconds(pause)
    if dice.chance(hiccupPercent) { entries.append(Life.Entry(time: now, step: dice.pick([.restart, .crash]))) }
  }

  private mutating func length() -> Span? { dice.pick([nil, .minutes(1), .minutes(5), .minutes(30)]) }
  private mutating func seconds(_ range: ClosedRange<Int>) -> Span { .seconds(dice.roll(range)) }
}
