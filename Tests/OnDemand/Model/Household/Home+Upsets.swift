import Timekeeping

/// What goes wrong with the door itself.
extension Home {
  mutating func upset(_ occasion: Occasion) throws {
    switch occasion {
    case .reload where isRunning:
      house.reconfigure(try build.rules(for: habits, edition: dice.roll(0...1)))
    case .jam:
      house.apply([build.hasEntryLatch && dice.happens(0.5) ? .jamEntry(true) : .jam(true)])
      plan(.ownerChecksBolt, in: .hours(1))
    case .ownerChecksBolt:
      // The owner frees a bolt only once the door has reported it.
      if ownerIsAbout, house.door.latch.isJammed { house.apply([.jam(false)]) }
      if ownerIsAbout, house.door.entry?.latch.isJammed == true { house.apply([.jamEntry(false)]) }
      if house.world.isJammed || house.world.entryLatch.isJammed { plan(.ownerChecksBolt, in: .hours(1)) }
    case .stop where isRunning:
      house.tell(.stop)
      house.run(for: .seconds(5))
      halt(byCrash: false, for: dice.wait(mean: habits.meanDowntime))
    case .powerCut where isRunning:
      halt(byCrash: true, for: dice.wait(mean: habits.meanDowntime))
    case .crash:
      // The worst moment: a passage has been seen and not yet stored.
      crashesAtNextPassage = true
    case .start:
      house.start()
      isRunning = true
    default: break
    }
  }

  mutating func crash() {
    crashesAtNextPassage = false
    guard isRunning else { return }
    house.run(for: dice.milliseconds(0...3000))
    house.halt(byCrash: true)
    house.run(for: .seconds(2))
    house.start()
  }

  private mutating func halt(byCrash: Bool, for length: Span) {
    house.halt(byCrash: byCrash)
    isRunning = false
    plan(.start, in: length)
  }
}
