import Timekeeping

/// What goes wrong with the door itself.
extension Home {
  mutating func upset(_ occasion: Occasion) throws {
    switch occasion {
    case .reload where isRunning:
      house.reconfigure(try build.rules(for: habits, edition: dice.roll(0...1)))
    case .jam:
      house.apply([.jam(true)])
      plan(.ownerChecksBolt, in: .hours(1))
    case .ownerChecksBolt:
      // The owner frees a bolt only once the door has reported it.
      let frees = ownerIsAbout && house.door.latch.isJammed
      if frees { house.apply([.jam(false)]) } else if house.world.isJammed { plan(.ownerChecksBolt, in: .hours(1)) }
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
