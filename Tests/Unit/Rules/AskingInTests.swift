import DoorCore
import DoorSimulator
import Testing
import Timekeeping

struct AskingInTests {
  @Test func aTagOutsideOutranksTheBeliefThatItsPetIsHome() throws {
    var door = try VirtualDoor(withFlap + withMia, light: 40, celsius: -10)
    #expect(door.latch == .locked && door.whereabouts == [.home])
    door.live(.seconds(2), .tag(miaTag))
    #expect(door.reason == .letIn && door.latch == .unlocked && door.whereabouts == [.out])
    door.live(.seconds(6), .comeIn)
    #expect(door.latch == .locked && door.said(.cameIn) == ["Mia came in"] && door.said(.triedLockedDoor).isEmpty)
  }

  @Test func theNumberPrintedOnATagMatchesIt() throws {
    var door = try VirtualDoor("[rfid]\ndevice = /dev/serial0\n[pet Mia]\ntag = 0010597059", light: 40)
    door.live(.seconds(2), .tag("4200A1B2C4"))
    #expect(door.reason == .dark)
    door.live(.seconds(2), .tag("4200A1B2C3"))
    #expect(door.narrator.why() == "Mia is at the door")
  }

  @Test(arguments: ["outside", "both"]) func aStrangerThatComesInIsNotThePet(side: String) throws {
    var door = try VirtualDoor(withFlap + withMia + "[rfid]\nside = \(side)")
    door.live(.minutes(1), .goOut)
    door.live(.seconds(2), .tag("00000000FF"))
    door.live(.minutes(1), .comeIn)
    door.live(.minutes(5), .light(40))
    #expect(door.whereabouts == [.out] && door.said(.cameIn).isEmpty)
    door.live(.seconds(2), .tag(miaTag))
    #expect(door.reason == .letIn)
  }

  @Test(arguments: [100, 2000, 8000]) func aPetThatIsLeavingDoesNotAskIn(readAfter: Int) throws {
    var door = try VirtualDoor(withFlap + withMia + withTom + withOutside)
    door.live(.milliseconds(readAfter), .goOut)
    door.live(.milliseconds(100), .tag(tomTag), .outside(true))
    door.live(.minutes(1), .outside(false))
    #expect(door.whereabouts == [.home, .out] && door.members.allSatisfy(\.isCertain))
    #expect(!door.notices.contains(.decided(Decision(.unlocked, .letIn))))
  }

  @Test func aPetThatTurnsRoundAsksIn() throws {
    var door = try VirtualDoor(withFlap + withMia)
    door.live(.seconds(9), .goOut)
    door.live(.seconds(1), .tag(miaTag))
    #expect(door.reason == .letIn)
  }

  @Test func aTagThatHasComeInPastACoilMustGoUnreadBeforeItAsksAgain() throws {
    var door = try VirtualDoor(withFlap + withMia + readsThroughDoor + "selective = yes")
    door.live(.seconds(2), .tag(miaTag))
    door.apply([.comeIn])
    for _ in 0..<60 { door.live(.seconds(1), .tag(miaTag)) }
    #expect(door.latch == .locked && door.whereabouts == [.home])
    door.run(for: .seconds(5))
    door.live(.seconds(2), .tag(miaTag))
    #expect(door.reason == .letIn)
  }

  @Test func afterThreeUnusedLetInsTheDoorStaysOpenForFiveQuietMinutes() throws {
    var door = try VirtualDoor(withMia, light: 40)
    for _ in 0..<10 { door.live(.minutes(1), .tag(miaTag)) }
    #expect(door.moves == [.unlocked, .locked, .unlocked, .locked, .unlocked])
    #expect(door.narrator.why() == "Mia keeps coming to the door")
    door.run(for: .seconds(239))
    #expect(door.reason == .letIn)
    door.run(for: .seconds(1))
    #expect(door.reason == .dark)
  }

  @Test(arguments: [withFlap, ""]) func nothingOutsideOpensAOneWayCatchAgainstARule(flap: String) throws {
    var door = try VirtualDoor(flap + withMia + withOutside + "[latch]\nblocks = exit", light: 40)
    door.live(.seconds(2), .tag(miaTag), .outside(true))
    #expect(door.reason == .dark && door.moves.isEmpty && door.said(.triedLockedDoor).isEmpty)
  }

  @Test(arguments: ["both", "exit"]) func aSelectiveDoorOpensForATagButNotForTheOutsideSensor(blocks: String) throws {
    var door = try VirtualDoor(withMia + withOutside + "[rfid]\nselective = yes\n[latch]\nblocks = \(blocks)")
    door.visit(then: .seconds(2))
    #expect(door.reason == .selective)
    door.live(.seconds(2), .tag(miaTag))
    #expect(door.latch == .unlocked)
  }

  @Test(arguments: [withFlap, ""]) func theOutsideSensorOpensUntilOpenTimeAfterItsLastActivity(flap: String) throws {
    var door = try VirtualDoor(flap + withOutside, light: 40)
    door.live(.minutes(2), .outside(true))
    #expect(door.latch == .unlocked && door.narrator.why() == "an animal is at the door")
    door.live(.seconds(29), .outside(false))
    #expect(door.reason == .letIn)
    door.run(for: .seconds(1))
    #expect(door.reason == .dark)
  }

  @Test func theOutsideSensorEndsTheWaitForAPetOnceItHasWorked() throws {
    var door = try VirtualDoor(withFlap + withOutside)
    door.live(.minutes(1), .goOut)
    door.live(.minutes(5), .light(40))
    #expect(door.reason == .petOutside && door.moves.isEmpty)
    door.visit(then: .minutes(5))
    #expect(door.reason == .dark && door.whereabouts == [.out])
  }

  @Test func aRequestThatEndsAsTheBoltOpensIsNotRenewedInFull() throws {
    var door = try VirtualDoor(withOutside, light: 40)
    door.command(.locked)
    door.visit(then: .milliseconds(29_900))
    door.command(nil)
    #expect(door.reason == .dark)
  }

  @Test func aRestartDoesNotShutTheDoorOnAnAnimalThatIsBeingLetIn() throws {
    var door = try VirtualDoor(withOutside, light: 40)
    door.visit(then: .seconds(2))
    door.restart(afterCrash: true)
    door.run(for: .seconds(10))
    #expect(door.moves == [.unlocked])
  }

  @Test func withoutFlapSwitchesAFailedReaderKeepsTheDoorOpen() throws {
    var door = try VirtualDoor(withMia)
    door.live(.minutes(5), .reader(works: false), .light(40))
    #expect(door.reason == .petOutside && door.narrator.next == "locks when the reader works again")
    door.live(.seconds(2), .reader(works: true))
    #expect(door.latch == .locked)
  }
}
