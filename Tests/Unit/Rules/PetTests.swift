import DoorCore
import DoorSimulator
import DoorText
import Testing
import Timekeeping

struct PetTests {
  @Test func rulesWaitForAPetAndLockOnceItIsHome() throws {
    var door = try VirtualDoor(withFlap)
    door.live(.minutes(1), .goOut)
    door.live(.hours(1), .light(40))
    door.restart()
    #expect(
      door.reason == .petOutside && door.said(.stillOut) == ["pet is still outside at locking time (dark)"])
    door.live(.seconds(10), .comeIn)
    #expect(door.reason == .dark && door.moves == [.locked])
  }

  @Test func aOneWayCatchNeedNotWait() throws {
    var door = try VirtualDoor(withFlap + "[latch]\nblocks = exit")
    door.live(.minutes(1), .goOut)
    door.live(.hours(1), .light(40))
    #expect(door.latch == .locked && door.narrator.shutOutWarning == nil)
    door.live(.minutes(1), .comeIn)
    door.live(.minutes(1), .goOut)
    #expect(door.whereabouts == [.home])
  }

  @Test func aBounceIsOnePassageAndTheBoltWaitsForIt() throws {
    var door = try VirtualDoor(withFlap + "pets = 2")
    door.swing((.outward, 0, 822), (.outward, 1088, 1300))
    door.run(for: .milliseconds(900))
    door.tell(.manual(.locked, Term()))
    door.run(for: .milliseconds(2399))
    #expect(door.moves.isEmpty && door.latch == .unlocked)
    door.run(for: .seconds(2))
    #expect(door.passages.count == 1 && door.whereabouts == [.out, .home] && door.latch == .locked)
    #expect(door.narrator.manualReply().lines.last == "Warning: pet1 or pet2 is outside and cannot get in")
  }

  @Test(arguments: [
    (Swing.outward, 100, 0, Whereabouts.home, Whereabouts.home), (.outward, 200, 0, .home, .out),
    (.outward, 900, 300, .home, .out), (.inward, 900, 300, .out, .home), (.inward, 300, 0, .out, .out),
    (.inward, 300, 0, .home, .home), (.inward, 900, 900, .home, .out), (.outward, 900, 900, .out, .out),
  ])
  func doubtMeansOutside(way: Swing, held: Int, back: Int, before: Whereabouts, after: Whereabouts) throws {
    var door = try VirtualDoor(withFlap)
    door.tell(.correction(pet: "pet", before))
    door.swing((way, 0, held), (way == .outward ? .inward : .outward, held + 100, held + 100 + back))
    door.run(for: .seconds(10))
    #expect(door.whereabouts == [after])
  }

  @Test func aFlapThatMovesTurnsAClosingBoltRound() throws {
    var door = try VirtualDoor(withFlap)
    door.tell(.manual(.locked, Term()))
    door.swing((.outward, 100, 900))
    door.run(for: .seconds(2))
    #expect(door.moves == [.locked, .unlocked] && door.world.bolt == .unlocked)
  }

  @Test func aFlapThatStaysOpenIsReportedAndEveryPetCountsAsOut() throws {
    var door = try VirtualDoor(withFlap + "pets = 2")
    door.live(.hours(1), .propFlap(true), .light(40))
    #expect(door.moves.isEmpty && door.door.symptoms[.flap] != nil && door.notices.contains(.flapStaysOpen))
    door.live(.minutes(1), .propFlap(false))
    #expect(door.reason == .petOutside && door.whereabouts == [.out, .out] && door.door.symptoms.isEmpty)
  }

  @Test(arguments: [(900, Whereabouts.out), (40, .home)])
  func flapSwitchesThatFailLoseTrackUnlessTheDoorIsLocked(light: Int, believed: Whereabouts) throws {
    var door = try VirtualDoor(withFlap, light: light)
    door.tell(.flapSwitches(areWorking: false))
    door.run(for: .minutes(1))
    #expect(door.whereabouts == [believed])
  }

  @Test(arguments: [50, 190, 1500]) func aCrashDuringAPassageDoesNotLoseIt(after: Int) throws {
    var door = try VirtualDoor(withFlap)
    door.swing((.outward, 0, 195))
    door.run(for: .milliseconds(after))
    door.restart()
    door.run(for: .seconds(10))
    #expect(door.whereabouts == [.out])
  }

  @Test func aCoilThatReadsThroughTheDoorLetsAPetInButNotOutAtNight() throws {
    var door = try VirtualDoor(withFlap + withMia + readsThroughDoor)
    door.live(.minutes(1), .goOut)
    door.live(.hours(1), .light(40))
    #expect(door.reason == .dark)
    door.live(.seconds(2), .tag(miaTag))
    #expect(door.reason == .letIn && door.latch == .unlocked)
    door.live(.seconds(5), .comeIn)
    #expect(door.reason == .dark)
    door.live(.minutes(1), .tag(miaTag))
    #expect(!door.notices.contains(.triedLockedDoor(pet: "Mia")))
    door.live(.seconds(2), .tag(miaTag))
    #expect(door.latch == .locked && door.notices.contains(.triedLockedDoor(pet: "Mia")))
  }

  @Test func aPetThatTriesAManualLockIsReportedOnceAndStaysOut() throws {
    var door = try VirtualDoor(withFlap + withMia)
    door.live(.minutes(1), .goOut)
    door.command(.locked)
    for _ in 0..<100 { door.live(.milliseconds(65), .tag(miaTag)) }
    door.live(.minutes(1), .comeIn)
    #expect(door.notices.filter { $0 == .triedLockedDoor(pet: "Mia") }.count == 1 && door.whereabouts == [.out])
  }

  @Test func aFailedReaderBringsPetOutsideBackAndSuspendsSelective() throws {
    var door = try VirtualDoor(withFlap + withMia + "[rfid]\nselective = yes")
    door.live(.seconds(2), .tag("00000000FF"))
    #expect(door.reason == .selective && door.door.doorway.sensors.tags.unknown.map(\.tag) == ["00000000FF"])
    door.live(.seconds(2), .tag(miaTag))
    door.live(.minutes(1), .goOut)
    #expect(door.reason == .selective && door.whereabouts == [.out])
    door.live(.seconds(2), .reader(works: false))
    #expect(door.reason == .clear)
    door.live(.minutes(2), .light(40))
    #expect(door.reason == .petOutside)
  }

  @Test func withoutFlapSwitchesAnyKnownTagOpens() throws {
    var door = try VirtualDoor(withMia, light: 40)
    door.live(.seconds(9), .tag(miaTag))
    #expect(door.reason == .letIn)
    door.run(for: .seconds(1))
    #expect(door.reason == .dark)
  }

  @Test(arguments: [-3000, 500, 5000]) func aTagAroundAPassageNamesThePet(offset: Int) throws {
    var door = try VirtualDoor(withFlap + withMia + withTom + readsThroughDoor)
    door.live(.milliseconds(abs(offset)), offset < 0 ? .tag(tomTag) : .goOut)
    door.live(.minutes(1), offset < 0 ? .goOut : .tag(tomTag))
    #expect(door.whereabouts == [.home, .out] && door.door.doorway.household.members.allSatisfy(\.isCertain))
  }

  @Test func afterAnUnnamedExitEitherPetIsLetIn() throws {
    var door = try VirtualDoor(withFlap + withMia + withTom)
    door.live(.minutes(1), .goOut)
    door.live(.hours(1), .light(40))
    #expect(door.whereabouts == [.out, .home] && door.latch == .locked)
    door.live(.seconds(2), .tag(tomTag))
    door.live(.minutes(1), .comeIn)
    #expect(door.whereabouts == [.home, .home] && door.latch == .locked)
  }

  @Test(arguments: [true, false]) func aPetWaitingOutsideDoesNotHideAnothersExit(tagIsFirst: Bool) throws {
    var door = try VirtualDoor(withFlap + withMia + "[pet Tom]")
    door.tell(.correction(pet: "Mia", .out))
    door.live(.seconds(5), tagIsFirst ? .tag(miaTag) : .goOut)
    door.live(.hours(1), tagIsFirst ? .goOut : .tag(miaTag), .light(40))
    #expect(door.reason == .petOutside && door.whereabouts == [.out, .out])
  }

  @Test func enrollingOnePetKeepsTheOther() throws {
    var door = try VirtualDoor(withFlap + "pets = 2")
    door.live(.minutes(1), .goOut, .goOut)
    door.reconfigure(try parse(withFlap + "pets = 2\n" + withMia).settings.rules)
    #expect(door.door.rules.pets.map(\.name) == ["Mia", "pet2"] && door.whereabouts == [.out, .out])
  }

  @Test func pushingAtALockedFlapIsAnAttemptNotAPassage() throws {
    var door = try VirtualDoor(withFlap)
    door.command(.locked)
    door.swing((.outward, 0, 200))
    door.run(for: .minutes(1))
    #expect(door.whereabouts == [.home])
    door.tell(.correction(pet: "pet", .out))
    door.swing((.inward, 0, 900))
    door.run(for: .minutes(1))
    #expect(door.whereabouts == [.out] && door.notices.contains(.triedLockedDoor(pet: "pet")))
  }

  @Test func aGarbledReaderStaysFailedAcrossARestartUntilItReadsATag() throws {
    var door = try VirtualDoor(withMia + "[rfid]\nselective = yes")
    door.tell(.readerNoise)
    door.restart()
    #expect(door.reason == .clear && door.door.symptoms[.reader] != nil)
    door.live(.seconds(2), .tag("00000000FF"))
    #expect(door.reason == .selective && door.narrator.next == "unlocks when a known tag is read")
  }

  @Test func aReaderThatAppearsLateAtBootMovesNothing() throws {
    let before = try VirtualDoor(withMia + "[rfid]\nselective = yes")
    var door = Door(
      rules: before.door.rules, zone: .utc, memory: before.door.memory(at: before.now, isExact: true), at: before.now)
    door.observe(.reader(isWorking: false), at: before.now)
    for (seconds, reason) in [(4, Reason.selective), (5, .clear)] {
      _ = door.advance(to: before.now.advanced(to: before.now.uptime + .seconds(seconds)))
      #expect(door.decision?.reason == reason)
    }
  }

  @Test func renamingAPetThatIsOutsideDoesNotBringItHome() throws {
    var door = try VirtualDoor(withFlap)
    door.live(.minutes(1), .goOut)
    door.live(.hours(1), .light(40))
    door.reconfigure(try parse(withFlap + "[pet Mia]\n[pet Tom]").settings.rules)
    #expect(door.reason == .petOutside && door.moves.isEmpty)
  }
}
