import DoorCore
import DoorProtocol
import DoorSimulator
import DoorText
import Testing
import Timekeeping

struct IndoorPetTests {
  static let everything = withFlap + withMia + withKitten + withInsideReader

  @Test(arguments: ["both", "exit"]) func theOlderCatComesAndGoesWhileTheKittenStaysIn(blocks: String) throws {
    var door = try VirtualDoor(Self.everything + "[latch]\nblocks = \(blocks)")
    door.live(.seconds(2), .tagInside(kitTag))
    door.live(.minutes(1), .goOut)
    #expect(door.door.decision == Decision(.locked, .indoorPet) && door.moves.isEmpty)
    door.live(.seconds(2), .tagInside(miaTag))
    #expect(door.reason == .letOut && door.narrator.why() == "Mia wants to go out")
    door.live(.seconds(5), .goOut)
    #expect(door.reason == .indoorPet && door.said(.wentOut) == ["Mia went out"] && door.whereabouts == [.out, .home])
    door.run(for: .days(1))
    door.live(.seconds(2), .tag(miaTag))
    door.live(.seconds(1), .comeIn)
    door.happenings = []
    for _ in 0..<30 { door.live(.seconds(1), .tagInside(miaTag)) }
    #expect(
      door.whereabouts == [.home, .home] && !door.moves.contains(.unlocked), "walking in past the antenna is no request"
    )
    door.run(for: .seconds(5))
    door.live(.seconds(1), .tagInside(miaTag))
    #expect(door.reason == .letOut)
  }

  @Test(arguments: [true, false]) func nobodyIsLetOutWhileTheKittenIsAtTheFlap(kittenIsFirst: Bool) throws {
    var door = try VirtualDoor(Self.everything)
    for tag in kittenIsFirst ? [kitTag, miaTag] : [miaTag, kitTag] { door.live(.seconds(2), .tagInside(tag)) }
    #expect(door.reason == .indoorPet)
    door.run(for: .seconds(10))
    door.live(.seconds(2), .tagInside(miaTag))
    #expect(door.reason == .letOut)
  }

  @Test func theInsideReaderOpensASelectiveDoorButNotAgainstTheDark() throws {
    var door = try VirtualDoor(withMia + withInsideReader + "selective = yes")
    door.live(.seconds(2), .tagInside(miaTag))
    #expect(door.reason == .letOut)
    door.live(.minutes(5), .light(40))
    door.live(.seconds(2), .tagInside(miaTag))
    #expect(door.reason == .dark)
  }

  @Test(arguments: [withFlap, ""]) func aKittenThatGotOutIsReportedOnceAndLetHome(flap: String) throws {
    var door = try VirtualDoor(flap + withMia + withKitten)
    for _ in 0..<3 {
      door.live(.seconds(2), .tag(kitTag))
      #expect(door.reason == .letIn)
      door.run(for: .minutes(10))
    }
    #expect(door.said(.indoorPetOut) == ["Kit is outside, and is meant to stay in"])
    #expect(door.reason == (flap.isEmpty ? .indoorPet : .clear))
  }

  @Test func anUnnamedExitIsReportedAsADoubtAndNotAgainAfterARestart() throws {
    var door = try VirtualDoor(withFlap + withMia + withKitten)
    door.command(.unlocked)
    door.live(.minutes(1), .goOut)
    door.restart(afterCrash: true)
    door.command(nil)
    #expect(door.said(.indoorPetOut) == ["Kit may be outside, and is meant to stay in"] && door.reason == .indoorPet)
  }

  @Test func aDoorThatIsMeantToStayLockedRaisesNoAlarmForThat() throws {
    var door = try VirtualDoor(Self.everything)
    door.live(.seconds(2), .tagInside(miaTag))
    door.live(.days(1), .goOut)
    #expect(door.said(.lockedTooLong).isEmpty && door.said(.stillOut).isEmpty && door.said(.indoorPetOut).isEmpty)
  }

  @Test func aReadInsideSettlesWhoIsOutButIsNoWayIn() throws {
    var door = try VirtualDoor(withFlap + withInsideReader + withTom + "[pet Mia]")
    door.live(.minutes(1), .goOut)
    door.live(.minutes(5), .tagInside(tomTag), .light(40))
    #expect(door.whereabouts == [.home, .out] && door.members.allSatisfy(\.isCertain) && door.reason == .petOutside)
  }

  @Test(arguments: [-1000, 500, 5000]) func aPetThatIsReadAsItComesInBringsNoOtherHome(readAfter: Int) throws {
    var door = try VirtualDoor(withFlap + withInsideReader + "[pet Mia]\n" + withTom)
    for _ in 0..<2 { door.live(.minutes(1), .goOut) }
    door.world.apply(.tagInside(tomTag), at: door.now.uptime + .milliseconds(2000 + readAfter))
    door.world.apply(.comeIn, at: door.now.uptime + .seconds(2))
    door.run(for: .minutes(1))
    #expect(door.whereabouts == [.out, .home] && door.members.allSatisfy(\.isCertain))
  }

  @Test func aPetThatSitsByTheAntennaIsNotTakenForTheOneThatLeft() throws {
    var door = try VirtualDoor(withFlap + withInsideReader + "[pet Mia]\n" + withTom)
    for second in 0..<20 { door.live(.seconds(1), second == 3 ? .goOut : .tagInside(tomTag)) }
    #expect(door.whereabouts == [.out, .home])
  }

  @Test(arguments: [true, false]) func anExitThatTurnsOutNotToBeItsPetsIsNotForgotten(restarts: Bool) throws {
    var door = try VirtualDoor(withFlap + withInsideReader + "[pet Mia]\n" + withTom, light: 40)
    door.command(.unlocked, for: .minutes(1))
    door.live(.seconds(5), .tagInside(tomTag))
    door.live(.minutes(5), .goOut)
    if restarts { door.restart(afterCrash: true) }
    door.live(.minutes(1), .tagInside(tomTag))
    #expect(door.members.map(\.mayBeOutside) == [true, false] && door.reason == .petOutside)
  }

  @Test func aReaderThatTheKittenCanWorkIsWarnedOf() throws {
    #expect(
      try parse(withMia + readsThroughDoor + withKitten).warnings.contains { $0.hasPrefix("Kit can let") })
  }

  @Test func aCommandHoldsOnTopOfTheFileUntilThatIsEdited() throws {
    var door = try VirtualDoor(withKitten)
    try door.order("pet kit outdoor")
    door.restart()
    #expect(door.reason == .clear)
    try door.order("pet Kit indoor 1h")
    try door.reload("[pet Kitty]\ntag = \(kitTag)\nindoor = yes")
    #expect(door.narrator.next == "unlocks when Kitty may go out again at 13:00")
    door.run(for: .hours(1))
    #expect(door.reason == .clear)
    try door.reload("[pet Kitty]")
    try door.reload("[pet Kitty]\nindoor = yes")
    #expect(door.reason == .indoorPet && door.notices.contains(.indoorCommandDropped(pet: "Kitty")))
  }

  @Test func leaveToGoOutIsNotPassedOnToAPetThatMayBeAnother() throws {
    var door = try VirtualDoor("[pet Kit]\nindoor = yes")
    try door.order("pet Kit outdoor")
    try door.reload("[pet Bo]\nindoor = yes")
    #expect(door.reason == .indoorPet)
  }

  @Test(arguments: [
    ("", true), (withInsideReader, true), (withFlap, false), (withOutside, false), (withMia + "[pet Max]\n", true),
    ("[latch]\nblocks = exit\n", false),
  ])
  func aBoltThatCannotNoticeAPetIsWarnedOf(parts: String, warns: Bool) throws {
    let fromFile = try parse(parts + withKitten).warnings
    var door = try VirtualDoor(parts + withTom)
    for warnings in try [fromFile, door.order("pet Tom indoor"), door.narrator.petWarnings] {
      #expect(warnings.contains { $0.contains("locked day and night") } == warns)
    }
  }

  @Test(arguments: [("", true), (withMia + readsThroughDoor, true), (withMia, false), (withOutside, false)])
  func flapSwitchesWithNoWayToAskInAreWarnedOf(parts: String, warns: Bool) throws {
    #expect(try parse(withFlap + parts + withKitten).warnings.contains { $0.contains("by day too") } == warns)
  }

  @Test func deadReadersAreNoticedThoughTheDoorNeverUnlocks() throws {
    var door = try VirtualDoor(withMia + withKitten + withInsideReader)
    door.run(for: .days(3))
    #expect(door.door.symptoms == [.reader: .readerSilent, .insideReader: .readerSilent] && door.reason == .petOutside)
  }

  @Test func antennasThatHearEachOtherAreAFaultAndStillLetThePetIn() throws {
    var door = try VirtualDoor(Self.everything)
    for _ in 0..<4 {
      for event in [WorldEvent.tag(miaTag), .tagInside(miaTag)] { door.live(.milliseconds(100), event) }
    }
    #expect(door.door.symptoms == [.insideReader: .crosstalk] && door.reason == .letIn)
  }
}
