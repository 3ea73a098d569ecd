import DoorCore
import DoorSimulator
import Testing
import Timekeeping

/// A dead part sends nothing, just like a good one with nothing to say.
struct SilenceTests {
  @Test func aReaderThatMissesThreeWaysInIsDistrustedUntilItReads() throws {
    var door = try VirtualDoor(withFlap + withMia)
    door.roundTrips(2)
    #expect(door.door.symptoms.isEmpty)
    door.roundTrips(1)
    door.restart()
    door.live(.minutes(1), .goOut)
    door.live(.minutes(5), .light(40))
    #expect(door.reason == .petOutside && door.door.symptoms[.reader] != nil)
    door.live(.minutes(1), .tag(miaTag))
    #expect(door.reason == .dark && door.door.symptoms.isEmpty)
  }

  @Test func aLostCollarIsNoWayInForThatPetAlone() throws {
    var door = try VirtualDoor(withFlap + withMia + withTom)
    for _ in 0..<3 {
      door.roundTrips(1)
      door.live(.minutes(1), .goOut)
      door.live(.seconds(1), .tag(tomTag))
      door.live(.minutes(1), .comeIn)
    }
    #expect(door.door.symptoms.isEmpty && door.narrator.petWarnings.map { $0.prefix(9) } == ["Mia's tag"])
    door.tell(.correction(pet: "Tom", .out))
    door.live(.minutes(5), .light(40))
    #expect(door.reason == .dark)
    door.tell(.correction(pet: "Mia", .out))
    #expect(door.reason == .petOutside)
  }

  @Test(arguments: [(withMia, Fault.reader), (withFlap, .flap), (withOutside, .outside)])
  func threeUnlockedDaysOfSilenceAreAFaultUntilThePartWorks(config: String, fault: Fault) throws {
    var door = try VirtualDoor(config)
    door.run(for: .days(2))
    door.command(.locked)
    door.run(for: .days(5))
    door.command(nil)
    door.restart()
    door.run(for: .hours(23))
    #expect(door.door.symptoms.isEmpty)
    door.run(for: .hours(2))
    door.restart(afterCrash: true)
    #expect(Array(door.door.symptoms.keys) == [fault])
    door.live(.minutes(1), .tag(miaTag), .nudge, .outside(true))
    #expect(door.door.symptoms.isEmpty)
  }

  @Test(arguments: [Swing.outward, .inward]) func passagesThatAllGoOneWayMeanADeadSwitch(way: Swing) throws {
    var door = try VirtualDoor(withFlap)
    for _ in 0..<5 {
      #expect(door.door.symptoms.isEmpty)
      door.swing((way, 0, 900))
      door.run(for: .hours(3))
    }
    door.restart()
    door.live(.minutes(5), .light(40))
    #expect(
      door.narrator.problems[.flap]?.description.contains(way == .outward ? "flap.in_gpio" : "flap.out_gpio") == true)
    #expect(door.reason == .petOutside && door.narrator.petWarnings.last?.contains("mend the flap's fault") == true)
    try door.reload("")
    try door.reload(withFlap)
    #expect(door.door.symptoms[.flap] != nil)
    door.live(.minutes(1), way == .outward ? .comeIn : .goOut)
    #expect(door.door.symptoms.isEmpty)
  }

  @Test func silentFlapSwitchesDoNotHideASilentReader() throws {
    var door = try VirtualDoor(withFlap + withMia)
    door.run(for: .days(3))
    door.live(.minutes(5), .light(40))
    #expect(door.reason == .petOutside && Set(door.door.symptoms.keys) == [.flap, .reader])
  }

  @Test func halfAnHourOfActivityOutsideIsAFaultThatKeepsTheDoorOpen() throws {
    var door = try VirtualDoor(withOutside, light: 40)
    door.live(.minutes(29), .outside(true))
    #expect(door.door.symptoms.isEmpty)
    door.run(for: .minutes(1))
    door.restart()
    #expect(door.door.symptoms[.outside] != nil && door.latch == .unlocked)
    door.live(.minutes(1), .outside(false))
    #expect(door.door.symptoms.isEmpty && door.latch == .locked)
  }

  @Test func aJamStaysAFaultUntilTheBoltHasMoved() throws {
    var door = try VirtualDoor(light: 40)
    door.live(.hours(8), .jam(true), .light(900))
    door.live(.hours(1), .light(40))
    door.restart()
    door.run(for: .hours(1))
    #expect(door.latch == .jammed && door.door.symptoms[.latch] != nil)
    door.live(.hours(1), .jam(false), .light(900))
    #expect(door.latch == .unlocked && door.door.symptoms.isEmpty)
  }

  @Test func aLatchThatSeemsJammedShutIsNotKnownToBarAnything() throws {
    var door = try VirtualDoor(withFlap)
    // A cut wire reads as locked.
    door.tell(.boltSwitch(.locked))
    door.run(for: .minutes(1))
    door.swing((.outward, 0, 350))
    door.live(.minutes(5), .light(40))
    #expect(door.whereabouts == [.out] && door.reason == .petOutside)
  }
}
