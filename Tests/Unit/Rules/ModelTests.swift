import ShutOutModel
import Testing

/// A few years of what `Scripts/model` runs at length. Each limit is in nights a year.
struct ModelTests {
  static let years = 0..<3

  @Test(arguments: [
    (Build.bolt(.flap), 18.4, 30.0), (.bolt(.reader), 1, 3), (.bolt(.flap, .reader), 1, 8), (.bolt(.outside), 0.2, 3),
    (.bolt(.reader, .outside), 0.2, 3), (.bolt(.flap, .reader, .outside), 0.2, 8),
    (.oneWayCatch, 0, 3),
  ])
  func eachBuildIsSafeEnoughAndStillLocks(build: Build, mostShutOut: Double, mostLeftOpen: Double) throws {
    let tally = try Home.live(with: build, seeds: Self.years)
    #expect(tally.yearly(\.nightsShutOut) <= mostShutOut && tally.yearly(\.nightsLeftOpen) <= mostLeftOpen)
    #expect(tally.yearly(\.passages) > 2000)
  }

  /// A spell of distrust leaves it open for several nights running, so three years are too few for a mean.
  @Test func flapSwitchesAndAnOutsideSensorAreSafeEnoughAndStillLock() throws {
    let tally = try Home.live(with: .bolt(.flap, .outside), seeds: 0..<10)
    #expect(tally.yearly(\.nightsShutOut) <= 0.2 && tally.yearly(\.nightsLeftOpen) <= 8)
    #expect(tally.yearly(\.passages) > 2000)
  }

  @Test func inTheHarshWorldEverySensorHelpsAndTheDoorStillLocks() throws {
    let builds: [Build] = [.bolt(.flap), .bolt(.flap, .reader), .bolt(.flap, .reader, .outside)]
    let study = try Study(of: builds, habits: .harsh, seeds: Self.years)
    #expect(study.worseForASensor.isEmpty)
    for (build, tally) in study.results.dropFirst() {
      #expect(tally.yearly(\.nightsShutOut) <= (build.parts.count == 3 ? 8 : 10), "\(build)")
      #expect(tally.yearly(\.nightsLeftOpen) <= 30 && tally.yearly(\.passages) > 2000, "\(build)")
    }
  }

  /// Its nights come in bunches, with each blind spell, so three years are too few for a mean.
  @Test func inTheHarshWorldFlapSwitchesMakeUpForABlindSensor() throws {
    let tally = try Home.live(with: .bolt(.flap, .outside), habits: .harsh, seeds: 0..<10)
    #expect(tally.yearly(\.nightsShutOut) <= 10 && tally.yearly(\.nightsLeftOpen) <= 30)
  }

  @Test(arguments: [(Habits(), 1.0), (.harsh, 10)])
  func twoLatchesLetNoCatEscapeAndHardlyShutOneOut(habits: Habits, mostShutOut: Double) throws {
    let tally = try Home.live(with: .twoLatches, habits: habits, seeds: 0..<2)
    #expect(tally.yearly(\.nightsShutOut) <= mostShutOut && tally.nightsWithEscape == 0)
    #expect(tally.yearly(\.passages) > 2000)
  }

  @Test func aSensorThatMakesABuildWorseIsNoticed() throws {
    // A door that ignores its flap switches once it has a coil is back to the Arduino's rule.
    let study = try Study(of: [.bolt(.flap), .bolt(.flap, .throughCoil)], habits: Habits(), seeds: 0..<1) {
      build, rules in
      guard build.parts.contains(.throughCoil) else { return }
      rules.flap.isFitted = false
      rules.reader.isFitted = false
    }
    #expect(study.worseForASensor.map(\.with) == [.bolt(.flap, .throughCoil)])
  }

  @Test func aKittenStaysInBehindFlapSwitchesAndAnOutsideSensor() throws {
    var habits = Habits()
    habits.hasKitten = true
    let tally = try Home.live(with: .bolt(.flap, .outside), habits: habits, seeds: Self.years)
    #expect(tally.yearly(\.escapesAlone) <= 3 && tally.nightsShutOut == 0)
  }

  @Test func aHouseholdWithEverySensorGetsFewFalseFaultsAndIsNeverWokenInVain() throws {
    var habits = Habits()
    habits.countsAlerts = true
    let tally = try Home.live(with: .bolt(.flap, .reader, .outside), habits: habits, seeds: 0..<2)
    #expect(tally.yearly(\.falseFaults) <= 2 && tally.alertsByPriority[5] == 0 && tally.alertsByPriority[3] > 100)
  }

  @Test func upsetsShutNobodyOutOnceTheyAreOver() throws {
    var habits = Habits()
    habits.hasUpsets = true
    let tally = try Home.live(with: .bolt(.flap, .reader, .outside), habits: habits, seeds: Self.years)
    #expect(tally.nightsShutOut == tally.nightsShutOutByBreakdown && tally.yearly(\.nightsLeftOpen) <= 8)
  }

  @Test(arguments: [(Build.bolt(.flap, .reader, .insideReader), 1.0), (.oneWayCatch.with(.insideReader), 0)])
  func houseRulesKeepTheKittenInAndNobodyOut(build: Build, mostShutOut: Double) throws {
    var habits = Habits()
    habits.hasKitten = true
    habits.hasKeepIn = true
    let tally = try Home.live(with: build, habits: habits, seeds: Self.years)
    #expect(tally.yearly(\.nightsShutOut) <= mostShutOut)
    #expect(tally.yearly(\.escapesAlone) <= 3 && tally.yearly(\.outings) > 1000)
  }

  @Test func aDoorThatIgnoresAnIndoorPetFails() throws {
    var habits = Habits()
    habits.hasKitten = true
    let tally = try Home.live(with: .oneWayCatch, habits: habits, seeds: 0..<1) { $0.pets[2].isIndoor = false }
    #expect(tally.escapesAlone > 500)
  }

  @Test func aDoorThatTrustsItsCountOverATagFails() throws {
    let tally = try Home.live(with: .bolt(.flap, .reader), seeds: Self.years) { $0.reader.side = .both }
    #expect(tally.yearly(\.nightsShutOut) > 5)
  }

  @Test func aDoorThatIgnoresTheOutsideSensorFails() throws {
    let tally = try Home.live(with: .bolt(.outside), seeds: Self.years) { $0.outside.isFitted = false }
    #expect(tally.yearly(\.nightsShutOut) > 30)
  }

  @Test func withSensorsThatNeverMiscountNoPromiseIsEverBroken() throws {
    let coverage = try RandomLife.run(seeds: 0..<20)
    #expect(coverage.passages > 5000 && coverage.restarts > 2000 && coverage.boltClosings > 2000)
    #expect(coverage.waitsForPet > 2000 && coverage.lockedWithPetOutside > 500 && coverage.manualLocksChecked > 2000)
  }

  @Test func aDoorWithoutThePetOutsideRuleBreaksAPromise() {
    // A door that takes its two-way bolt for a one-way catch never applies that rule, and changes nothing else.
    let result = Result { try RandomLife.run(seeds: 0..<20) { $0.latch.blocks = .exit } }
    #expect("\(result)".contains("outside with no way in"))
  }
}
