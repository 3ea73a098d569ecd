import DoorCore
import Glibc
import Timekeeping

/// What the animals do at the door, and what the sensors happen to notice of it.
extension Home {
  mutating func wantOut(_ cat: Int) {
    cats[cat].actsAt = now + dice.wait(mean: habits.timeAtHome)
    if ownerIsAbout, !habits.isKitten(cat), miscounts(habits.frontDoorShare) { return move(cat) }
    let readsIndoors = build.parts.contains(.throughCoil)
    if readsIndoors { show(cat, chance: habits.readOutward) }
    showInside(cat)
    if readsIndoors || build.parts.contains(.insideReader) { house.run(for: dice.milliseconds(1000...4000)) }
    if let mean = habits.lingersFor, house.world.bars(.outward) { cats[cat].lingersUntil = now + dice.wait(mean: mean) }
    pushOut(cat, onlyLooks: miscounts(habits.lookOutShare))
    // Whoever else is at the flap sees the door open for this one.
    slipOutIfOpen()
  }

  /// A cat that lingers at the flap decides once for each opening. Returns whether one went.
  @discardableResult
  mutating func slipOutIfOpen() -> Bool {
    guard habits.lingersFor != nil else { return false }
    for cat in cats.indices {
      if house.world.bars(.outward) {
        cats[cat].letThisOpeningPass = false
      } else if now < cats[cat].lingersUntil, !cats[cat].letThisOpeningPass {
        cats[cat].letThisOpeningPass = true
        guard dice.happens(habits.slipsOutShare) else { continue }
        pushOut(cat, onlyLooks: false)
        return true
      }
    }
    return false
  }

  private mutating func pushOut(_ cat: Int, onlyLooks: Bool) {
    push(.outward) { home in
      if !home.build.parts.contains(.throughCoil) { home.show(cat, chance: home.habits.readOutward) }
      home.tripOutsideSensor()
      if !onlyLooks { home.pass(cat) }
    }
  }

  mutating func wantIn(_ cat: Int) {
    let waitingSince = cats[cat].waitingSince
    if let waitingSince { judgeWait(since: waitingSince) }
    if waitingSince == nil, ownerIsAbout, miscounts(habits.frontDoorShare) { return move(cat) }
    let onlyLooks = waitingSince == nil && miscounts(habits.lookInShare)
    tripOutsideSensor()
    let wasRead = show(cat, chance: habits.readInward)
    house.run(for: dice.milliseconds(1000...4000))
    if slipOutIfOpen(), wasRead {
      // It has waited at the antenna while the other went past.
      show(cat, chance: 1)
      house.run(for: .seconds(1))
    }
    push(.inward) { home in
      guard !onlyLooks else { return }
      home.pass(cat)
      home.showInside(cat)
    }
    guard cats[cat].isOutside else { return }
    if onlyLooks {
      cats[cat].actsAt = now + trip()
    } else if ownerIsAbout, dice.happens(habits.ownerNotices) {
      move(cat)
    } else {
      (cats[cat].waitingSince, cats[cat].actsAt) = (waitingSince ?? now, now + habits.retryAfter)
    }
  }

  /// It wears no tag. It tries again at an entry latch, since that may open for a push.
  mutating func strangerComes() {
    tripOutsideSensor()
    house.run(for: dice.milliseconds(1000...4000))
    slipOutIfOpen()
    if build.hasEntryLatch, house.world.bars(.inward) { push(.inward) }
    push(.inward) { home in
      home.tally.strangersIn += 1
      home.plan(.strangerLeaves, in: home.dice.wait(mean: .minutes(10)))
    }
  }

  /// If it finds the flap locked, the owner puts it out.
  mutating func strangerLeaves() {
    if house.world.bars(.outward) { tally.strangersTrapped += 1 }
    push(.outward) { $0.tripOutsideSensor() }
  }

  /// Swings the flap, which bounces back a few times. Against the bolt it only rattles.
  mutating func push(_ way: Swing, whileOpen: (inout Home) -> Void = { _ in }) {
    guard !house.world.bars(way) else {
      house.world.hold(way, from: now, for: dice.milliseconds(20...140))
      return house.run(for: .seconds(3))
    }
    let length = dice.milliseconds(500...2500)
    house.world.hold(way, from: now, for: length)
    var end = now + length
    house.run(for: .milliseconds(300))
    whileOpen(&self)
    if followerPushesToo {
      followerPushesToo = false
      let (start, held) = (end + dice.milliseconds(300...1800), dice.milliseconds(500...2500))
      house.world.hold(way, from: start, for: held)
      end = start + held
    }
    for bounce in 0..<dice.roll(0...3) {
      let (start, held) = (end + dice.milliseconds(30...300), dice.milliseconds(20...300 >> bounce))
      house.world.hold((bounce % 2 == 0) == (way == .outward) ? .inward : .outward, from: start, for: held)
      end = start + held
    }
    if crashesAtNextPassage { crash() }
    house.run(for: max(end - now, .zero) + .seconds(6))
  }

  /// Another cat may follow before the flap has settled, too close for its tag to be read.
  private mutating func pass(_ cat: Int) {
    tally.passages += 1
    let others = cats.indices.filter { $0 != cat && cats[$0].isOutside == cats[cat].isOutside }
    if !others.isEmpty, miscounts(habits.tailgatedShare) {
      let follower = dice.pick(others)
      if habits.isKitten(follower), !cats[follower].isOutside { tally.escapesByFollowing += 1 }
      move(follower)
      followerPushesToo = dice.happens(habits.ownSwingShare)
    }
    if !cats[cat].isOutside {
      judgeExit()
      if habits.isKitten(cat) { tally.escapesAlone += 1 } else { tally.outings += 1 }
    }
    move(cat)
  }

  private mutating func move(_ cat: Int) {
    if let since = cats[cat].waitingSince { judgeWait(since: since) }
    cats[cat].isOutside.toggle()
    cats[cat].waitingSince = nil
    cats[cat].lingersUntil = .zero
    cats[cat].actsAt = now + (cats[cat].isOutside ? trip() : dice.wait(mean: habits.timeAtHome))
  }

  private mutating func trip() -> Span {
    if dice.happens(habits.longTripShare) { return habits.longTrip.scaled(by: 0.5 + dice.fraction()) }
    return habits.medianTrip.scaled(by: exp(habits.tripSpread * dice.bell()))
  }

  /// Returns whether its tag was read.
  @discardableResult
  private mutating func show(_ cat: Int, chance: Double) -> Bool {
    guard dice.happens(chance), now >= cats[cat].collarIsBackAt else { return false }
    house.apply([.tag(Build.tag(ofCat: cat))])
    return true
  }

  private mutating func showInside(_ cat: Int) {
    guard build.parts.contains(.insideReader), dice.happens(habits.readInside), now >= cats[cat].collarIsBackAt else {
      return
    }
    house.apply([.tagInside(Build.tag(ofCat: cat))])
  }

  mutating func tripOutsideSensor(chance: Double? = nil) {
    let (isSeen, length) = (dice.happens(chance ?? habits.seenOutside), dice.milliseconds(2000...8000))
    guard isSeen, build.parts.contains(.outside), now >= sensorSeesAgainAt else { return }
    house.world.apply(.outside(true), at: now)
    house.world.apply(.outside(false), at: now + length)
  }
}
