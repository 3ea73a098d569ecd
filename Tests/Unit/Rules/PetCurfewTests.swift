import DoorCore
import DoorProtocol
import DoorSimulator
import Testing
import Timekeeping

struct PetCurfewTests {
  static let tom = withTom + "curfew = 13:00 to 07:00\n"

  @Test func itKeepsThatPetInAndLetsTheOthersOut() throws {
    var house = try VirtualDoor(withFlap + withInsideReader + withMia + Self.tom)
    #expect(house.reason == .clear && house.narrator.next.contains("Tom's curfew begins at 13:00"))
    house.run(for: .hours(1))
    house.live(.seconds(3), .tagInside(tomTag))
    #expect(house.reason == .indoorPet && house.latch == .locked)
    house.run(for: .minutes(1))
    house.live(.seconds(3), .tagInside(miaTag))
    #expect(house.reason == .letOut)
    house.run(for: .hours(18))
    #expect(house.reason == .clear)
  }

  @Test func beingOutWhenItBeginsIsLatenessAndLeavingDuringItAnEscape() throws {
    var house = try VirtualDoor(withFlap + "[rfid]\ndevice = /dev/serial0\n" + Self.tom)
    house.live(.hours(2), .goOut)
    house.restart()
    #expect(house.openAlerts == [.stillOut] && house.latch == .unlocked)
    house.live(.minutes(1), .tag(tomTag), .comeIn)
    #expect(house.openAlerts == [] && house.reason == .indoorPet)
    try house.order("unlock 1m")
    house.live(.minutes(2), .goOut)
    #expect(house.openAlerts == [.indoorPetOut])
  }

  @Test func withoutFlapSwitchesALatePetIsLetInWithNoAlert() throws {
    var house = try VirtualDoor(withMia + Self.tom)
    house.run(for: .hours(2))
    house.live(.seconds(3), .tag(tomTag))
    #expect(house.reason == .letIn && house.story == [])
  }

  @Test func itDoesNotKeepAnotherPetOutInFrost() throws {
    var house = try VirtualDoor(withFlap + withMia + Self.tom)
    house.tell(.correction(pet: "Mia", .out))
    house.live(.hours(3), .temperature(-10))
    #expect(house.reason == .petOutside)
  }

  @Test func theReplyAndTheConfigSayWhoElseIsKeptIn() throws {
    let warning = "during Tom's curfew, without an inside reader, Mia is kept in too"
    #expect(try parse(withMia + Self.tom).warnings.contains(warning))
    #expect(try !parse(withInsideReader + withMia + Self.tom).warnings.contains { $0.contains("kept in too") })
    var house = try VirtualDoor(withMia + withTom)
    #expect(try house.order("pet tom curfew 6pm to 7am").last?.hasSuffix(warning.dropFirst()) == true)
  }

  @Test func theCommandOutlastsARestartAndARenameButNotAnEditOfTheKey() throws {
    var house = try VirtualDoor(withMia + Self.tom)
    try house.order("pet Tom curfew 11:00 to 12:30")
    house.restart()
    try house.reload(withMia + Self.tom.replacing("Tom", with: "Thomas"))
    #expect(house.door.indoor.contains("Thomas"))
    try house.reload(withMia + withTom.replacing("Tom", with: "Thomas"))
    #expect(house.door.indoor.pets.isEmpty && house.notices.contains(.curfewCommandDropped(pet: "Thomas")))
  }

  @Test func noneTakesTheFilesCurfewAway() throws {
    var house = try VirtualDoor(withMia + Self.tom)
    try house.order("pet Tom curfew none")
    house.run(for: .hours(2))
    #expect(house.reason == .clear)
  }

  @Test func aStopDuringItDoesNotLockACatchForGood() throws {
    let house = try VirtualDoor("[latch]\nblocks = exit\n" + Self.tom, at: utc(2026, 3, 2, 20))
    #expect(house.reason == .indoorPet && house.door.positionAtStop == .unlocked)
  }

  @Test func itIsSuspendedWithoutAClock() throws {
    let house = try VirtualDoor(withMia + Self.tom, at: utc(2026, 3, 2, 20), clockIsTrusted: false)
    #expect(house.reason == .clear && house.door.symptoms[.clock] != nil)
  }

  @Test(arguments: [("sunset to sunrise", "needs curfew.latitude"), ("25:00 to 07:00", "is not a window")])
  func aWrongWindowChangesNothing(window: String, cause: String) throws {
    var house = try VirtualDoor(withTom)
    #expect { try house.order("pet Tom curfew \(window)") } throws: { "\($0)".contains(cause) }
    #expect { try parse(withTom + "curfew = \(window)") } throws: { "\($0)".contains(cause) }
    #expect(house.door.petCurfews.isEmpty)
  }
}
