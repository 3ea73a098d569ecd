import DoorCore
import DoorSimulator
import DoorText
import Testing
import Timekeeping

/// Which ways in the door counts on, and what it does for a pet that has none.
struct WaysInTests {
  @Test func aCatThatBacksOutAndWaitsAtTheReaderAsksAgain() throws {
    var door = try VirtualDoor(withFlap + withMia, light: 40)
    door.live(.seconds(2), .tag(miaTag))
    door.apply([.comeIn])
    for _ in 0..<6 { door.live(.seconds(2), .tag(miaTag)) }
    #expect(door.reason == .letIn && door.latch == .unlocked && door.whereabouts == [.out])
  }

  @Test(arguments: ["keep-in", "pet Tom indoor"]) func aSensorThatHasWorkedLetsTheDoorLockOnAPetThatIsOut(rule: String)
    throws
  {
    var door = try VirtualDoor(withFlap + withOutside + "[pet Mia]\n[pet Tom]")
    door.visit(then: .minutes(1))
    door.live(.minutes(1), .goOut)
    try door.order(rule)
    door.restart(afterCrash: true)
    door.run(for: .hours(5))
    #expect(door.latch == .locked)
    door.visit(then: .zero)
    door.live(.seconds(10), .comeIn)
    #expect(door.whereabouts == [.home, .home] && door.latch == .locked)
  }

  @Test func aSensorThatHasNeverTrippedCoversForNobody() throws {
    var door = try VirtualDoor(withFlap + withOutside + withMia)
    door.live(.minutes(1), .goOut)
    door.live(.minutes(5), .light(40), .reader(works: false))
    #expect(door.reason == .petOutside && door.trust == [[.failed, .unproven]])
    #expect(door.narrator.petWarnings.last?.hasSuffix("walk past it") == true)
    door.visit(then: .minutes(1))
    #expect(door.reason == .dark)
  }

  @Test(arguments: ["", "[pet Mia]"], [true, false]) func aSilentSensorCountsAsASilentReaderDoes(
    pets: String, tripped: Bool
  )
    throws
  {
    var door = try VirtualDoor(withOutside + pets)
    if tripped { door.visit(then: .seconds(1)) }
    door.run(for: .days(4))
    door.live(.minutes(5), .light(40))
    #expect(door.narrator.why() == "the outside sensor has failed, and a pet may be outside; otherwise dark")
    #expect(door.latch == .unlocked && door.narrator.next == "locks when the outside sensor works again")
    door.visit(then: .minutes(1))
    #expect(door.latch == .locked)
  }

  @Test func aSensorWhosePinCannotBeReadIsNoWayInUnlessItIsOnlyLateAtBoot() throws {
    var door = try VirtualDoor(withOutside, light: 40)
    door.visit(then: .minutes(1))
    door.tell(.outside(isActive: nil))
    door.run(for: .seconds(4))
    #expect(door.reason == .dark)
    door.run(for: .seconds(1))
    #expect(door.reason == .petOutside)
  }

  @Test(arguments: [withFlap, ""]) func aWorkingSensorCoversForSilentReaders(flap: String) throws {
    var door = try VirtualDoor(flap + withMia + withKitten + withInsideReader + withOutside)
    door.visit(then: .minutes(1))
    door.tell(.correction(pet: "Mia", .out))
    for _ in 0..<4 {
      door.apply([.nudge])
      door.visit(then: .days(1))
    }
    #expect(door.door.symptoms[.reader] == .readerSilent && door.reason == .indoorPet)
  }

  @Test func aSilentReaderIsNoWayInEvenWithFlapSwitchesThatWork() throws {
    var door = try VirtualDoor(withFlap + withMia)
    for _ in 0..<3 { door.live(.days(1), .nudge) }
    door.live(.minutes(1), .goOut)
    door.live(.minutes(5), .light(40))
    #expect(door.reason == .petOutside && door.door.symptoms == [.reader: .readerSilent])
  }

  @Test func aSelectiveDoorCountsOnItsSensorOnlyWhileTheReaderIsOutOfUse() throws {
    var door = try VirtualDoor(withMia + withOutside + "[rfid]\nselective = yes", light: 40)
    door.visit(then: .minutes(1))
    #expect(door.trust == [[.trusted]])
    door.live(.minutes(1), .reader(works: false))
    #expect(door.trust == [[.failed, .trusted]] && door.reason == .dark)
  }

  @Test func anAntennaThatMissesMiaFourTimesInTenIsFoundOutByDay() throws {
    var door = try VirtualDoor(withFlap + withMia)
    for trip in 0..<40 {
      if [1, 3].contains(trip % 5) { door.outing() } else { door.outing(announcedBy: .tag(miaTag)) }
      if trip == 4 { #expect(door.petsLines[1] == "  tag read on 3 of the last 5 ways in") }
    }
    door.restart(afterCrash: true)
    #expect(door.petsLines[1] == "  tag read on 19 of the last 32 ways in, too few to count on")
    #expect(door.narrator.petWarnings.first?.hasPrefix("Mia's tag was read on only 19 of the last 32 ways in") == true)
    door.live(.minutes(1), .goOut)
    door.live(.minutes(5), .light(40))
    #expect(door.reason == .petOutside)
    door.tell(.recordReset(pet: "Mia"))
    #expect(door.reason == .dark && door.narrator.petWarnings.isEmpty)
  }

  @Test func aSensorIsDistrustedAtElevenMissesAndTrustedAgainAtSeven() throws {
    var door = try VirtualDoor(withFlap + withOutside)
    for misses in 1...11 {
      door.outing()
      door.outing(announcedBy: .outside(true))
      #expect(door.trust == [[misses < 11 ? .trusted : .missedOften]])
    }
    for _ in 0..<16 { door.outing(announcedBy: .outside(true)) }
    #expect(door.petsLines[1] == "  seen by the outside sensor on 24 of the last 32 ways in, too few to count on")
    door.outing(announcedBy: .outside(true))
    #expect(door.trust == [[.trusted]])
  }

  @Test(arguments: [true, false]) func aPoorTagIsFoundOutBesideAGoodOneThoughNoExitHasAName(tomGoesOut: Bool) throws {
    var door = try VirtualDoor(withFlap + withMia + withTom)
    for trip in 0..<40 {
      if [1, 3].contains(trip % 5) { door.outing() } else { door.outing(announcedBy: .tag(miaTag)) }
      if tomGoesOut { door.outing(announcedBy: .tag(tomTag)) }
    }
    #expect(door.petsLines[1] == "  tag read on 19 of the last 32 ways in, too few to count on")
    #expect(door.trust[1] == [tomGoesOut ? .trusted : .missedLately])
  }

  @Test func aSensorThatGoesBlindIsFoundOutThoughItStillTripsByItself() throws {
    var door = try VirtualDoor(withFlap + withOutside)
    for _ in 0..<3 {
      door.outing()
      door.visit(then: .minutes(5))
    }
    #expect(door.trust == [[.missedLately]])
    door.outing(announcedBy: .outside(true))
    #expect(door.trust == [[.trusted]])
  }

  @Test func anEntryThatATagOpenedTheDoorForMeasuresOnlyTheSensor() throws {
    var door = try VirtualDoor(withFlap + withMia + withOutside, light: 40)
    door.live(.seconds(2), .tag(miaTag))
    door.live(.minutes(1), .comeIn)
    #expect(door.door.waysIn(of: door.door.rules.pets[0]).map(\.record.entries) == [0, 1])
  }

  @Test func aHousemateWithNoTagDoesNotSpoilATagsRecord() throws {
    var door = try VirtualDoor(withFlap + withMia + "[pet Tom]")
    for _ in 0..<20 {
      door.outing()
      door.outing(announcedBy: .tag(miaTag))
    }
    #expect(door.trust == [[.trusted], []] && door.door.symptoms.isEmpty)
  }

  @Test func manyPetsAreNotEachBlamedForEveryMiss() throws {
    let tags = (0..<6).map { "0F00A1B2D\($0)" }
    var door = try VirtualDoor(
      withFlap + "[rfid]\ndevice = /dev/serial0\n" + tags.map { "[pet \($0)]\ntag = \($0)\n" }.joined())
    for trip in 0..<220 {
      if trip % 11 == 0 { door.outing() } else { door.outing(announcedBy: .tag(tags[trip % 6])) }
    }
    #expect(door.trust.allSatisfy { $0 == [.trusted] })
  }

  @Test func aRecordFollowsARenameButNotANewTag() throws {
    var door = try VirtualDoor(withFlap + withMia)
    door.outing()
    try door.reload(withFlap + withMia.replacing("Mia", with: "Mimi"))
    #expect(door.petsLines[1] == "  tag read on 0 of 1 way in so far")
    try door.reload(withFlap + "[rfid]\ndevice = /dev/serial0\n[pet Mimi]\ntag = \(tomTag)")
    #expect(door.petsLines[1] == "  can ask in with its tag")
  }

  @Test(arguments: ["both", "exit"]) func entriesThroughADoorThatBarsTheWayOutProveNoFault(blocks: String) throws {
    var door = try VirtualDoor(withFlap + withMia + "[pet Kit]\nindoor = yes\n[latch]\nblocks = \(blocks)")
    for _ in 0..<10 {
      door.live(.seconds(2), .tag(miaTag))
      door.live(.hours(3), .comeIn)
    }
    #expect(door.door.symptoms.isEmpty && door.latch == .locked && door.said(.cameIn).count == 10)
  }

  @Test func aDeadOutwardSwitchIsStillFoundOnADoorThatLetsPetsOut() throws {
    var door = try VirtualDoor(withFlap + withMia + withKitten + withInsideReader)
    for _ in 0..<6 {
      door.live(.hours(1), .tagInside(miaTag))
      door.live(.seconds(2), .tag(miaTag))
      door.live(.hours(1), .comeIn)
    }
    #expect(door.door.symptoms[.flap] == .passagesOnlyTo(.home))
  }

  @Test(arguments: [withFlap, ""]) func aPetWithNoWayBackIsNotLetOut(flap: String) throws {
    var door = try VirtualDoor(flap + withInsideReader + withTom + withKitten)
    door.live(.seconds(2), .tagInside(tomTag))
    #expect(door.moves.isEmpty && door.narrator.petWarnings.contains { $0.hasPrefix("Tom is not let out") })
    try door.reload(flap + withInsideReader + withTom + withKitten + withOutside)
    #expect(door.narrator.petWarnings.last?.hasSuffix("walk past the outside sensor") == true)
    door.visit(then: .minutes(1))
    door.live(.seconds(2), .tagInside(tomTag))
    #expect(door.reason == .letOut && door.narrator.petWarnings.isEmpty)
  }

  @Test func anOwnerCanStartAfreshTheRecordThatKeepsAPetIn() throws {
    var door = try VirtualDoor(withFlap + withInsideReader + withMia + withKitten)
    door.command(.unlocked)
    door.roundTrips(3)
    door.command(nil)
    door.live(.seconds(2), .tagInside(miaTag))
    #expect(door.reason == .indoorPet)
    door.tell(.recordReset(pet: "Mia"))
    #expect(door.reason == .indoorPet && door.door.symptoms[.reader] != nil, "only a read shows that a reader works")
    door.live(.seconds(2), .tag("00000000FF"), .tagInside(miaTag))
    #expect(door.reason == .letOut)
  }

  @Test(arguments: [withOutside + "[pet Mia]\n", withMia])
  func aWayInThatDiesBehindALockedDoorIsFoundOutByThePetOutside(parts: String) throws {
    var door = try VirtualDoor(withFlap + parts + withKitten)
    door.visit(then: .days(5))
    #expect(door.door.symptoms.isEmpty)
    door.tell(.correction(pet: "Mia", .out))
    door.run(for: .hours(71))
    #expect(door.reason == .indoorPet)
    door.run(for: .hours(2))
    #expect(door.reason == .petOutside)
  }

  @Test func quietDaysAtHomeAndAJamThatIsOverStopNoLetOut() throws {
    var door = try VirtualDoor(withFlap + withInsideReader + withMia + withKitten)
    door.live(.days(7), .jam(true))
    for _ in 0..<10 { door.live(.seconds(3), .tagInside(miaTag)) }
    #expect(door.latch == .jammed)
    door.live(.hours(1), .jam(false))
    door.live(.seconds(3), .tagInside(miaTag))
    #expect(door.latch == .unlocked)
  }

  @Test func aCoilThatCouldIgnoreAMiscountedPetIsNoWayBackPastAKitten() throws {
    let config = withFlap + withInsideReader + withMia + readsThroughDoor + withKitten
    var door = try VirtualDoor(config)
    door.live(.seconds(2), .tagInside(miaTag))
    #expect(door.moves.isEmpty && door.narrator.petWarnings.last?.hasSuffix("reads only outside") == true)
    #expect(try parse(config).warnings.contains("with no way to ask back in, Mia is kept in too"))
  }

  @Test func petsSaysWhoCannotAskInAndThatALockBarsTheRest() throws {
    var door = try VirtualDoor(withMia + "[pet Tom]")
    door.command(.locked)
    #expect(door.petsLines[1] == "  the outside reader cannot open a door that is locked by hand")
    #expect(door.petsLines[3] == "  has no way to ask in at a locked door")
  }

  @Test func aPetThatCameToTheInsideReaderBesideTheKittenMustBeReadAgain() throws {
    var door = try VirtualDoor(withInsideReader + withTom + withKitten + "[latch]\nblocks = exit")
    door.live(.seconds(2), .tagInside(kitTag))
    door.live(.seconds(9), .tagInside(tomTag))
    #expect(door.moves.isEmpty)
    door.apply([.tagInside(tomTag)])
    #expect(door.reason == .letOut)
  }

  @Test(arguments: [("keep-in", Position.locked), ("pet Tom indoor", .locked), ("auto", .unlocked)])
  func aStoppedCatchStillKeepsPetsIn(rule: String, position: Position) throws {
    var door = try VirtualDoor(withTom + "[latch]\nblocks = exit", light: 40)
    try door.order(rule)
    door.tell(.stop)
    door.run(for: .seconds(2))
    #expect(door.world.bolt == position)
  }

  @Test func aBoltDoesNotStopLockedInTheFaceOfAPetThatAsks() throws {
    var door = try VirtualDoor(withMia + "[latch]\non_stop = lock", light: 40)
    door.live(.seconds(2), .tag(miaTag))
    #expect(door.door.positionAtStop == .unlocked)
  }

  @Test(arguments: [true, false]) func aReaderThatReportsATagOnceWaitsForACatThatHesitates(isMicrochip: Bool) throws {
    let tag = isMicrochip ? "985123456789012" : miaTag
    let format = isMicrochip ? "[rfid]\nformat = fdx-b\n" : ""
    let config = withFlap + format + withMia.replacing(miaTag, with: tag) + withTom.replacing(tomTag, with: "none")
    var door = try VirtualDoor(config, light: 40)
    if !isMicrochip { door.tell(.readerKind(reportsOnce: true)) }
    door.restart()
    try door.reload(config)
    door.live(.seconds(100), .tag(tag))
    door.live(.seconds(10), .comeIn)
    #expect(door.said(.cameIn) == ["Mia came in"] && door.moves == [.unlocked, .locked])
  }

  @Test(arguments: [
    ("", "without an inside reader, Mia and Tom are kept in too"),
    (withInsideReader + "[rfid]\ndevice = none\n", "with no way to ask back in, Mia and Tom are kept in too"),
  ])
  func theFileAndTheCommandBothSayWhoElseIsKeptIn(parts: String, warning: String) throws {
    let config = parts + "[pet Mia]\ntag = \(miaTag)\n" + withTom + "[pet Kit]\n"
    #expect(try parse(config + "indoor = yes").warnings.contains(warning))
    var door = try VirtualDoor(config)
    #expect(try door.order("pet Kit indoor").contains("Warning: \(warning)"))
  }
}
