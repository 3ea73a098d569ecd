import DoorCore
import DoorSimulator
import Testing
import Timekeeping

struct LatchTests {
  let pulsed = "[latch]\ndriver = relay\nrelay_mode = pulse\ntravel_time = 8s\n"

  @Test func aMoveIsConfirmedOnlyWhenTheTravelHasFinished() throws {
    var door = try VirtualDoor()
    door.tell(.manual(.locked, Term()))
    door.run(for: .milliseconds(999))
    #expect(door.world.bolt == .locked && door.latch == .moving)
    door.run(for: .hours(1))
    #expect(door.moves == [.locked])
    #expect(door.happenings.map(\.effect).suffix(2) == [.rest, .notice(.confirmed(.locked))])
    #expect(door.latch == .locked)
  }

  @Test(arguments: [0, 3, 10], Position.allCases)
  func aJamIsReportedOnceWithinTwentySecondsAndMendsItself(retries: Int, wanted: Position) throws {
    var door = try VirtualDoor("[latch]\nretries = \(retries)", light: wanted == .locked ? 900 : 40)
    door.apply([.jam(true)])
    door.tell(.manual(wanted, Term()))
    door.run(for: .seconds(20))
    #expect(door.latch == .jammed && door.door.symptoms[.latch] != nil)
    door.run(for: .hours(1))
    #expect(door.notices.filter { $0 == .jammed(wanted: wanted) }.count == 1)
    #expect(door.moves.filter { $0 == wanted }.count <= retries + 65)
    door.live(.minutes(6), .jam(false))
    #expect(door.latch.rawValue == wanted.rawValue && door.door.symptoms.isEmpty)
  }

  @Test func eachRetryBacksOffFirstAndTheServoThenRests() throws {
    var door = try VirtualDoor()
    door.apply([.jam(true)])
    door.command(.locked)
    door.run(for: .seconds(18))
    #expect(door.moves == [.locked, .unlocked, .locked, .unlocked, .locked, .unlocked, .locked, .unlocked])
    #expect(door.happenings.last?.effect == .rest)
  }

  @Test func aCommandRetriesAJamAtOnce() throws {
    var door = try VirtualDoor()
    door.apply([.jam(true)])
    door.command(.locked)
    door.live(.seconds(18), .light(900))
    door.apply([.jam(false)])
    door.command(.locked)
    #expect(door.latch == .locked)
  }

  @Test func aBoltMovedByHandIsReportedAsItIsAndPutBack() throws {
    var door = try VirtualDoor(light: 40)
    door.world.drive(to: .unlocked, at: door.now.uptime)
    door.run(for: .seconds(1))
    #expect(door.latch == .unlocked && door.notices == [.movedByHand(.unlocked)])
    door.run(for: .seconds(5))
    #expect(door.latch == .locked)
  }

  @Test func aMoveCutShortByACrashIsFinished() throws {
    var door = try VirtualDoor()
    door.tell(.manual(.locked, Term()))
    door.run(for: .milliseconds(400))
    door.restart()
    door.run(for: .seconds(2))
    #expect(door.moves == [.locked, .locked] && door.latch == .locked)
  }

  @Test func withoutASwitchTheCommandIsTrustedAndARestartMovesNothing() throws {
    var door = try VirtualDoor("[latch]\nswitch_gpio = none", light: 40)
    door.restart()
    door.run(for: .minutes(1))
    #expect(door.latch == .locked && door.moves.isEmpty)
  }

  @Test func aSwitchThatCannotBeReadConfirmsNothing() throws {
    var door = try VirtualDoor()
    door.tell(.boltSwitch(nil))
    #expect(door.latch == .jammed)
  }

  @Test func aPulseIsNeverRepeatedUntilTheOwnerAsks() throws {
    var door = try VirtualDoor(pulsed)
    door.apply([.jam(true)])
    door.live(.hours(1), .light(40))
    door.restart()
    door.run(for: .hours(1))
    #expect(door.moves == [.locked] && door.latch == .jammed)
    door.apply([.jam(false)])
    door.command(nil)
    door.run(for: .seconds(10))
    #expect(door.moves == [.locked, .locked] && door.latch == .locked)
  }

  @Test func aPulsedDoorFinishesItsTravelBeforeTheNextPulse() throws {
    var door = try VirtualDoor(pulsed)
    door.command(.locked)
    door.command(.unlocked)
    #expect(door.moves == [.locked])
    door.run(for: .seconds(20))
    #expect(door.moves == [.locked, .unlocked] && door.latch == .unlocked)
  }

  @Test func aHeldRelayThatWasClosingAtARestartWaitsForTheFlapToo() throws {
    var door = try VirtualDoor(withFlap + "[latch]\ndriver = relay")
    door.tell(.manual(.locked, Term()))
    door.restart()
    door.swing((.outward, 100, 900))
    door.run(for: .seconds(2))
    #expect(door.world.bolt == .unlocked)
  }

  @Test func theReleaseCutsShortAPushToFreeTheBolt() throws {
    var door = try VirtualDoor(light: 40)
    door.apply([.jam(true)])
    door.command(.unlocked)
    door.apply([.release(true)])
    #expect(door.moves == [.unlocked, .locked, .unlocked])
    door.run(for: .minutes(5))
    #expect(door.moves.filter { $0 == .locked }.count == 1)
  }

  @Test func aSecondCommandDoesNotPutOffTheJamReport() throws {
    var door = try VirtualDoor("[latch]\ntravel_time = 4s")
    door.apply([.jam(true)])
    door.command(.locked)
    door.command(.locked)
    door.run(for: .seconds(16))
    #expect(door.latch == .jammed)
  }

  @Test func afterAJamTheBoltIsDrivenEvenWhereTheSwitchAgrees() throws {
    var door = try VirtualDoor(light: 40)
    door.live(.minutes(3), .jam(true), .light(900))
    door.happenings = []
    door.command(.locked)
    #expect(door.moves.last == .locked)
  }

  @Test func aMoveThatFailsDuringCalibrationJustRests() throws {
    var door = try VirtualDoor()
    door.apply([.jam(true)])
    door.tell(.manual(.locked, Term()))
    door.tell(.pause(true))
    door.run(for: .minutes(1))
    #expect(door.moves == [.locked] && door.latch == .unlocked)
    door.run(for: .days(1))
    #expect(door.moves == [.locked] && door.door.deadline == nil)
  }
}
