import DoorCore
import DoorSimulator
import DoorText
import Testing
import Timekeeping

/// Each trouble opens one alert, which repeats while it lasts and then ends.
struct TroubleTests {
  @Test func aLockOnAPetRepeatsHourlyThroughRestartsAndEndsWhenTheBoltHasOpened() throws {
    var door = try VirtualDoor(withFlap + "[pet Mia]")
    door.command(.locked)
    door.tell(.correction(pet: "Mia", .out))
    for _ in 0..<20 * 6 {
      door.run(for: .minutes(10))
      door.restart()
    }
    door.run(for: .minutes(1))
    #expect(door.story == Array(repeating: "shut-out", count: 21))
    door.tell(.manual(nil, Term()))
    #expect(door.said(.allClear).isEmpty)
    door.run(for: .seconds(2))
    #expect(door.said(.allClear) == ["The door is unlocked now; Mia is still outside"])
  }

  @Test func aLongFrostRepeatsDailyThoughPetsAreLetIn() throws {
    var door = try VirtualDoor(withMia, celsius: -10)
    door.run(for: .hours(19))
    for _ in 0..<19 { door.live(.days(1), .tag(miaTag)) }
    door.live(.minutes(5), .temperature(10))
    #expect(door.story == Array(repeating: "locked-too-long", count: 20) + ["all-clear locked-too-long"])
  }

  @Test func aDoorThatKeepsCrashingStillOpensAndRepeatsAnAlert() throws {
    var door = try VirtualDoor(withKitten)
    door.command(.unlocked)
    for _ in 0..<120 {
      door.run(for: .seconds(30))
      door.restart(afterCrash: true)
    }
    #expect(door.story == ["left-open"])
  }

  @Test(arguments: [("both", 5), ("exit", 4)]) func aLatchThatCannotBeDrivenIsUrgentIfItBarsTheWayIn(
    blocks: String, priority: Int
  ) throws {
    var door = try VirtualDoor("[latch]\nswitch_gpio = none\nblocks = \(blocks)", light: 40)
    var watch = AlertWatch(at: door.now.uptime)
    door.tell(.actuator(.failed))
    door.live(.minutes(5), .light(900))
    let broken = Circumstances(notices: [], faults: [.latch])
    #expect(watch.review(door.door, in: broken, at: door.now).isEmpty)
    door.run(for: .seconds(10))
    #expect(watch.review(door.door, in: broken, at: door.now).map(\.trouble.priority) == [priority])
    #expect(door.narrator.next == "unlocks when the latch can be driven again")
  }

  @Test(arguments: Fault.allCases) func everyFaultIsToldInPlainWordsAndCleared(fault: Fault) throws {
    var door = try VirtualDoor()
    var watch = AlertWatch(at: door.now.uptime)
    var entries: [String] = []
    for minute in 0..<30 {
      let news = watch.review(
        door.door, in: Circumstances(notices: [], faults: minute < 15 ? [fault] : []), at: door.now)
      for entry in news.map({ door.narrator.entry(for: .alert($0)) }) {
        #expect(entry.fault == fault && !entry.text.contains("/") && !entry.text.contains("_"))
        #expect((entry.handling?.advice == nil) == (entry.alert == .allClear))
        entries.append(entry.ends == nil ? "told" : "cleared")
      }
      door.run(for: .minutes(1))
    }
    #expect(entries == ["told", "cleared"])
  }

  @Test func aFailedLightSensorSaysWhatThatMeans() throws {
    var door = try VirtualDoor()
    door.live(.minutes(2), .light(nil))
    door.restart(afterCrash: true)
    door.live(.minutes(1), .light(900))
    #expect(door.said(.sensorFailed) == ["The light sensor has stopped working, so the door will not lock at dusk"])
    #expect(door.story == ["sensor-failed", "all-clear sensor-failed"])
  }

  @Test func theReleaseIsOneAlertThoughItLeavesTheDoorOpenAgainstAKitten() throws {
    var door = try VirtualDoor(withKitten)
    door.live(.hours(5), .release(true))
    door.live(.minutes(1), .release(false))
    #expect(door.story == ["released", "all-clear released"])
  }

  @Test func aForgottenUnlockIsToldAfterHalfAnHour() throws {
    var door = try VirtualDoor(withKitten)
    door.command(.unlocked)
    door.run(for: .minutes(29))
    #expect(door.story.isEmpty)
    door.run(for: .minutes(2))
    #expect(
      door.said(.leftOpen) == [
        "The door has stood open for half an hour though Kit is to stay in, because it is unlocked by hand"
      ])
    door.command(nil)
    #expect(door.said(.allClear) == ["The door is locked again"])
  }

  @Test func aForgottenUnlockIsToldBesideAFaultThatDidNotCauseIt() throws {
    var door = try VirtualDoor(withMia + withKitten)
    door.live(.minutes(1), .reader(works: false))
    door.command(.unlocked)
    door.run(for: .minutes(31))
    #expect(door.openAlerts.contains(.leftOpen))
  }

  @Test(arguments: ["auto", "keep-in"], [240, 298, 300]) func aSensorThatKeepsFiringIsOneAlert(
    rule: String, seconds: Int
  ) throws {
    var door = try VirtualDoor(withOutside, light: 40)
    try door.order(rule)
    for _ in 0..<100 { door.visit(then: .seconds(seconds)) }
    #expect(door.story == ["left-open"] && door.said(.leftOpen)[0].contains("outside sensor"))
    door.run(for: .minutes(20))
    #expect(door.story == ["left-open", "all-clear left-open"])
  }

  @Test func aTagThatIsNeverReadBesideOneThatIsIsToldOf() throws {
    var door = try VirtualDoor(withMia + withTom)
    for _ in 0..<14 {
      door.live(.hours(6), .tag(tomTag))
      door.restart()
    }
    #expect(door.said(.tagUnread) == ["Mia's tag is going unread, so a pet could be shut out"])
    door.live(.minutes(1), .tag(miaTag))
    #expect(door.story == ["tag-unread", "all-clear tag-unread"])
  }

  @Test func aHouseholdThatGoesAwayBlamesNoTag() throws {
    var door = try VirtualDoor(withMia + withTom)
    door.live(.hours(5), .tag(miaTag))
    door.live(.days(3) + .hours(1), .tag(tomTag))
    door.live(.hours(5), .tag(tomTag))
    #expect(door.story == ["sensor-failed", "all-clear sensor-failed"])
  }

  @Test func threeUnreadEntriesAreToldAsTheTagsAndOnlyADayLaterAsTheReaders() throws {
    var door = try VirtualDoor(withFlap + withMia)
    door.roundTrips(3)
    #expect(door.story == ["tag-unread"])
    door.run(for: .days(1))
    #expect(door.story.last == "sensor-failed")
  }

  @Test func aReaderThatFallsSilentIsToldOfThoughItHasAlsoMissedEntries() throws {
    var door = try VirtualDoor(withFlap + withMia + "[rfid]\nmax_silence = 25m")
    door.roundTrips(3)
    door.run(for: .minutes(25))
    #expect(door.story.last == "sensor-failed")
  }

  @Test(arguments: [withMia, withOutside]) func aPartThatIsSilentBehindALockedDoorIsToldOf(part: String) throws {
    var door = try VirtualDoor(part + withKitten)
    door.run(for: .days(3))
    #expect(door.said(.sensorFailed).first?.contains("may have stopped working") == true && door.latch == .locked)
    door.live(.minutes(1), .tag(miaTag), .outside(true))
    #expect(door.openAlerts.isEmpty)
  }

  @Test(arguments: [(-5.0, ["shut-out", "all-clear shut-out"]), (15.0, [String]())])
  func anAnimalThatASelectiveDoorKeepsOutInFrostIsToldOf(celsius: Double, story: [String]) throws {
    var door = try VirtualDoor(withMia + withOutside + "[rfid]\nselective = yes", celsius: celsius)
    for _ in 0..<2 { door.visit(then: .minutes(30)) }
    #expect(door.story.isEmpty)
    door.visit(then: .minutes(1))
    for _ in 0..<2 {
      door.live(.minutes(5), .tag(miaTag))
      door.visit(then: .minutes(5))
    }
    door.live(.minutes(5), .temperature(15))
    #expect(door.story == story && door.said(.allClear).allSatisfy { $0 == "The frost or heat is over" })
  }

  @Test func anAlertAboutAStrayDoesNotHideAnIndoorPetThatIsOut() throws {
    var door = try VirtualDoor(
      withFlap + withMia + "indoor = yes\n" + withOutside + "[rfid]\nselective = yes", celsius: -5)
    for _ in 0..<4 { door.visit(then: .minutes(5)) }
    door.tell(.correction(pet: "Mia", .out))
    #expect(Array(door.story.prefix(2)) == ["shut-out", "indoor-pet-out"])
  }

  @Test func aJamThatIsFreedEndsWithOneAllClear() throws {
    var door = try VirtualDoor(withFlap + withMia)
    door.live(.minutes(1), .goOut)
    try door.order("keep-in")
    door.live(.minutes(1), .jam(true))
    door.live(.minutes(10), .tag(miaTag))
    door.live(.minutes(5), .jam(false))
    #expect(door.story == ["still-out", "shut-out", "all-clear shut-out"])
  }

  @Test func anEscapeIsAboutThePetThatWentOut() throws {
    var door = try VirtualDoor(withFlap + withMia + withTom)
    door.tell(.correction(pet: "Tom", .out))
    for line in ["keep-in", "unlock 1m"] { try door.order(line) }
    door.live(.minutes(5), .goOut)
    door.tell(.correction(pet: "Mia", .home))
    #expect(door.said(.escaped) == ["A pet went out during keep-in, and Mia is outside"])
    #expect(door.story.last == "all-clear escaped" && door.openAlerts == [.stillOut])
  }

  @Test func anIndoorPetThatGetsOutIsToldOfThoughAnEarlierEscapeNamedIt() throws {
    var door = try VirtualDoor(withFlap + withMia + "indoor = yes\n" + withTom)
    for line in ["keep-in", "unlock 1m"] { try door.order(line) }
    door.live(.minutes(5), .goOut)
    door.tell([.correction(pet: "Tom", .out), .correction(pet: "Mia", .home)])
    try door.order("unlock 1m")
    door.live(.seconds(10), .goOut)
    #expect(door.story.last == "indoor-pet-out")
  }

  @Test func anAlertFollowsARenameAndDoesNotCallAPetHomeThatLeftTheConfig() throws {
    var door = try VirtualDoor(withFlap + withMia + withTom)
    door.command(.locked)
    door.tell(.correction(pet: "Mia", .out))
    try door.reload(withFlap + withMia.replacing("Mia", with: "Mimi") + withTom)
    door.run(for: .seconds(5))
    #expect(door.story == ["shut-out"])
    try door.reload(withFlap + "[rfid]\ndevice = /dev/serial0\n" + withTom)
    door.run(for: .seconds(5))
    #expect(door.said(.allClear) == ["The door's settings no longer list Mimi"])
  }

  @Test func withoutFlapSwitchesEveryPetThatAskedStaysInTheAlert() throws {
    var door = try VirtualDoor(withMia + withTom)
    door.command(.locked)
    for tag in [miaTag, tomTag, miaTag] { door.live(.minutes(5), .tag(tag)) }
    #expect(door.alerts?.open.map(\.trouble.pets.names) == [["Mia", "Tom"]] && door.story.count == 2)
  }

  @Test func aDoorThatWaitsOpenForAPetDoesNotAdviseLockingItOut() throws {
    var door = try VirtualDoor(withFlap + "[pet Mia]")
    door.live(.minutes(1), .goOut)
    try door.order("keep-in")
    door.run(for: .minutes(31))
    let advice = door.notices.map(door.narrator.entry).last { $0.alert == .leftOpen }?.handling?.advice
    #expect(advice == "keep the pets away from it, and call in any that is out")
  }

  @Test func aPetThatSlipsOutDuringKeepInIsToldOfAtOnceAndOnlySo() throws {
    var door = try VirtualDoor(withFlap + withOutside + "[pet Mia]")
    try door.order("keep-in")
    door.visit(then: .zero)
    door.live(.seconds(4), .goOut)
    #expect(door.said(.escaped) == ["A pet went out during keep-in, and Mia is outside"])
    door.run(for: .hours(1))
    door.restart(afterCrash: true)
    door.visit(then: .zero)
    door.live(.minutes(1), .comeIn)
    #expect(door.story == ["escaped", "all-clear escaped"] && door.said(.allClear) == ["Mia is home"])
  }

  @Test func anAllClearDoesNotSayThatAPetIsHomeWhenOnlyTheNightHasEnded() throws {
    var door = try VirtualDoor(withFlap + "[pet Mia]")
    door.live(.minutes(1), .goOut)
    door.live(.hours(1), .light(40))
    door.live(.minutes(5), .light(900))
    #expect(door.said(.allClear) == ["It is no longer locking time; Mia is still outside"])
  }

  @Test func aPetThatIsKnownOnlyWhileItAsksIsShutOutUntilItHasStoppedForLong() throws {
    var door = try VirtualDoor(withMia)
    door.command(.locked)
    door.live(.hours(5), .tag(miaTag))
    #expect(door.said(.shutOut).count == 3)
    #expect(door.said(.allClear) == ["The door is still locked, but nobody has asked to come in lately"])
  }

  @Test func aFlapThatIsHeldOpenIsOneAlertAcrossARestart() throws {
    var door = try VirtualDoor(withFlap)
    door.live(.minutes(5), .propFlap(true))
    door.restart()
    door.run(for: .minutes(5))
    door.live(.minutes(1), .propFlap(false))
    #expect(door.story == ["flap-open", "all-clear flap-open"])
  }
}
