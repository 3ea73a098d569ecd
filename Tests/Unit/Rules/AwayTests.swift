import DoorCore
import DoorProtocol
import DoorSimulator
import PlainText
import Testing
import Timekeeping

struct AwayTests {
  static let everything = withFlap + withOutside + withInsideReader + withMia + withTom

  @Test(arguments: ["", "[rfid]\nselective = yes\n", withEntryLatch, withEntryLatch + "[rfid]\nselective = yes\n"])
  func nineDaysAwayRaiseNothingAndLeaveTheDoorBarred(build: String) throws {
    var house = try VirtualDoor(Self.everything + build)
    house.visit(then: .minutes(1))
    try house.order("away 9d")
    for day in 1...8 {
      house.live(.hours(12), .light(100))
      house.visit(then: .zero)
      #expect(house.reason == .away && house.world.bars(.inward) && house.world.bars(.outward))
      house.live(.hours(11), .light(900))
      house.halt(byCrash: day % 2 == 0)
      house.run(for: .hours(1))
      house.start()
    }
    #expect(house.story == [] && house.door.symptoms.isEmpty)
    house.run(for: .days(1))
    #expect(house.door.away == nil && house.whereabouts == [.home, .home] && house.notices.contains(.awayEnded))
  }

  @Test func aLoneCatchStaysOpenAndSaysWhy() throws {
    var house = try VirtualDoor("[latch]\nblocks = exit\n" + withKitten, light: 100)
    #expect(try house.order("away")[0].contains("would trap a stray"))
    house.run(for: .hours(2))
    #expect(house.latch == .unlocked && house.reason == .away && house.story == [])
    #expect(house.door.positionAtStop == .unlocked)
  }

  @Test func aPetThatWasSeenToLeaveStaysOutUntilItIsCorrected() throws {
    var house = try VirtualDoor(withFlap + withMia)
    house.live(.minutes(1), .goOut)
    #expect(try house.order("away").last?.contains("Mia is outside and cannot get in") == true)
    #expect(house.openAlerts == [.shutOut] && house.world.bars(.inward))
    house.tell(.correction(pet: "Mia", .home))
    #expect(house.openAlerts == [] && house.reason == .away)
  }

  @Test func aPetThatWasOnlyInDoubtHasComeAlong() throws {
    var house = try VirtualDoor(withFlap + withMia + withTom)
    house.tell(.staleMemory)
    #expect(try house.order("away").contains { $0.contains("not sure where Mia or Tom was") })
    #expect(house.whereabouts == [.home, .home] && house.openAlerts == [])
  }

  @Test(arguments: ["", readsThroughDoor, withEntryLatch])
  func aKnownTagIsLetInAndEndsIt(build: String) throws {
    var house = try VirtualDoor(withFlap + withMia + withTom + build)
    try house.order("keep-in")
    try house.order("away")
    house.live(.seconds(2), .tag("0F00000099"))
    #expect(house.reason == .away)
    house.live(.seconds(2), .tag(miaTag))
    #expect(house.door.away == nil && !house.world.bars(.inward) && house.whereabouts == [.out, .home])
    #expect(house.said(.leftBehind).count == 1)
  }

  @Test(arguments: [
    ([WorldEvent.tagInside(miaTag)], 1, "Mia's tag has been read indoors"), ([.knock], 3, "keeps coming"),
    ([.outside(true), .outside(false)], 3, "keeps coming"),
    ([.propFlap(true), .propFlap(false)], 1, "pushed at the flap"),
  ])
  func aSignOfAPetRaisesOneAlert(events: [WorldEvent], times: Int, text: String) throws {
    var house = try VirtualDoor(Self.everything)
    try house.order("away")
    for time in 1...5 {
      for event in events { house.live(.seconds(1), event) }
      house.run(for: .minutes(10))
      #expect(house.said(.leftBehind).count == (time < times ? 0 : 1))
    }
    #expect(house.said(.leftBehind)[0].contains(text) && house.reason == .away)
    try house.order("away off")
    #expect(!house.openAlerts.contains(.leftBehind))
  }

  @Test func itEndsAnUnlockAndGoesOnAfterALaterOne() throws {
    var house = try VirtualDoor()
    for line in ["unlock", "away"] { try house.order(line) }
    #expect(house.latch == .locked)
    #expect(try house.order("unlock 10m")[0].contains("goes back to away"))
    house.run(for: .minutes(11))
    #expect(house.reason == .away)
    try house.order("auto")
    #expect(house.reason == .clear)
  }

  @Test func onlyAnOwnerBeginsOrEndsIt() throws {
    let door = try RunningDoor()
    let sam = try door.pair("AA", "--guest")
    #expect(try door.ask("away", from: sam).isForbidden && door.ask("away", from: .mqtt).isForbidden)
    try door.ask("away until friday 6pm", from: door.pair("BB", "Me"))
    for line in ["away off", "unlock", "auto"] { #expect(try door.ask(line, from: sam).isForbidden, "\(line)") }
    try door.ask("0", from: door.pair("CC", "App"))
    try door.restart(after: .hours(1))
    #expect(try door.status.reason == .away && door.status.away?.until == "2026-03-06T18:00:00+00:00")
  }

  @Test func statsShowsThoseDaysAsAway() throws {
    let door = try RunningDoor(withFlap + "[light]\nenabled = no\n[temperature]\nenabled = no\n[pet Mia]")
    door.time.run(for: .hours(12))
    try door.ask("away until wednesday")
    door.time.run(for: .hours(30))
    let lines = try door.lines(of: "stats")
    #expect(lines.filter { $0.hasSuffix("  away") }.map { $0.words[0] } == ["Tue"], "\(lines)")
  }
}
