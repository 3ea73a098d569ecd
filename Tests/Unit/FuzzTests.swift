import FuzzTargets
import ShutOutModel
import Testing

struct FuzzTests {
  static let finds: [(FuzzTarget, String)] = [
    // Replayed sixteen centuries of a jam.
    (.trace, "time,light,temperature,event\n0380-03-01T17:00:00Z,902,.015,jam\n2026-03-01T18:00:00Z,300,,out\n")
  ]

  @Test(arguments: finds) func whatTheFuzzerFoundIsRefused(target: FuzzTarget, text: String) {
    #expect(!target.run(Array(text.utf8)))
  }

  /// The line ends went into the config with the latitude.
  @Test func aPlaceAfterLineEndsMakesAGoodConfig() { #expect(FuzzTarget.place.run(Array("\r\r40,+2".utf8))) }

  @Test(arguments: FuzzTarget.allCases) func seedsAreAcceptedAndTheirMutantsTrapNothing(target: FuzzTarget) {
    #expect(target.seeds.allSatisfy(target.run))
    var dice = Dice(seed: 5)
    let verdicts = (0..<300).map { _ in
      var bytes = dice.pick(target.seeds)
      let at = dice.roll(0...bytes.count - 1)
      let junk = dice.pick([[], [UInt8(dice.roll(0...255))], Array("99999999999999999999".utf8), Array("\"-,".utf8)])
      bytes.replaceSubrange(at..<min(at + dice.roll(0...3), bytes.count), with: junk)
      return target.run(bytes)
    }
    #expect(verdicts.contains(true) && verdicts.contains(false))
  }
}
