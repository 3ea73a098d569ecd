import DoorSimulator
import DoorText
import Testing
import Timekeeping

struct PetAlertTests {
  @Test func aPetThatAsksAtAJammedBoltIsShutOut() throws {
    var door = try VirtualDoor(withFlap + withMia)
    door.live(.minutes(1), .goOut)
    door.live(.minutes(5), .light(40))
    door.apply([.jam(true)])
    for _ in 0..<3 { door.live(.seconds(16), .tag(miaTag)) }
    #expect(door.said(.jam).isEmpty, "one cause gives one alert")
    #expect(door.said(.shutOut) == ["Mia is outside with no way in: the bolt is jammed"])
    door.live(.minutes(2), .jam(false))
    #expect(door.door.symptoms.isEmpty && door.narrator.petWarnings.isEmpty)
  }

  @Test func aManualLockWithAPetOutIsSaidOnceAnHourEvenAcrossARestart() throws {
    var door = try VirtualDoor(withFlap + "[pet Mia]\n[pet Tom]")
    door.live(.minutes(1), .goOut)
    door.command(.locked)
    door.restart()
    door.run(for: .minutes(59))
    #expect(door.said(.shutOut) == ["Mia or Tom is outside with no way in: the door is locked by hand"])
    door.run(for: .minutes(2))
    #expect(door.said(.shutOut).count == 2)
  }

  @Test(arguments: [
    (withMia, "Mia is outside with no way in"), (withOutside, "An animal is at the door with no way in"),
  ])
  func withoutFlapSwitchesOnlyAnAnimalThatAsksIsShutOut(config: String, words: String) throws {
    var door = try VirtualDoor(config)
    door.command(.locked)
    #expect(door.said(.shutOut).isEmpty)
    for _ in 0..<5 {
      door.apply([.tag(miaTag)])
      door.visit(then: .minutes(10))
    }
    #expect(door.said(.shutOut) == [words + ": the door is locked by hand"])
  }

  @Test func aOneWayCatchShutsNobodyOut() throws {
    var door = try VirtualDoor(withFlap + withMia + "[latch]\nblocks = exit")
    door.live(.minutes(1), .goOut)
    door.command(.locked)
    door.live(.minutes(1), .tag(miaTag))
    #expect(door.said(.shutOut).isEmpty && door.narrator.manualReply().lines.count == 1)
  }

  @Test func aManualLockWarnsThatItIsBlindAndIsReportedWhenItLasts() throws {
    var door = try VirtualDoor()
    door.command(.locked)
    #expect(door.narrator.manualReply().lines.last?.contains("cannot know where the pets are") == true)
    door.run(for: .days(1))
    #expect(door.said(.lockedTooLong) == ["The door has been locked for 18 h, and stays so by hand"])
    door.run(for: .days(1))
    #expect(door.said(.lockedTooLong).count == 2)
  }

  @Test func aPetLetOutAtNightIsReportedThenAndEachEveningAfter() throws {
    var door = try VirtualDoor(withFlap + "[pet Mia]", light: 40)
    door.command(.unlocked, for: .minutes(10))
    door.live(.hours(8), .goOut)
    for evenings in 1...3 {
      #expect(door.said(.stillOut).count == evenings)
      door.live(.hours(12), .light(900))
      door.live(.hours(12), .light(40))
    }
  }

  @Test func anAlertNamesOnlyWhatTheDoorKnows() throws {
    var door = try VirtualDoor(withFlap + "[pet Mia]\n[pet Tom]")
    door.live(.minutes(1), .goOut)
    door.live(.hours(13), .light(40))
    #expect(door.said(.stillOut) == ["Mia or Tom is still outside at locking time (dark)"])
    #expect(door.said(.longOut) == ["Mia or Tom has been outside for more than 12 h"])
  }

  @Test(arguments: [(withFlap, "2h", 1), (withFlap, "0", 0), ("", "2h", 0)])
  func aLongOutingIsReportedOnceADayPastOutAlert(flap: String, limit: String, alerts: Int) throws {
    var door = try VirtualDoor(flap + "[pet Mia]\nout_alert = \(limit)")
    door.live(.minutes(119), .goOut)
    door.restart()
    #expect(door.said(.longOut).isEmpty)
    door.run(for: .minutes(2))
    #expect(door.said(.longOut).count == alerts)
    door.restart()
    door.run(for: .hours(23))
    #expect(door.said(.longOut).count == alerts)
    door.run(for: .hours(1))
    #expect(door.said(.longOut).count == 2 * alerts)
  }

  @Test func onePetsComingsAndGoingsDoNotHideAnothersLongOuting() throws {
    var door = try VirtualDoor(withFlap + "[pet Mia]\n[pet Tom]")
    door.live(.hours(1), .goOut)
    for _ in 0..<12 {
      door.roundTrips(1)
      door.run(for: .hours(1))
    }
    #expect(door.said(.longOut).count == 1)
  }
}
