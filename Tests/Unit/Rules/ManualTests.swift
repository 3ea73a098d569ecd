import DoorCore
import DoorSimulator
import Testing
import Timekeeping

struct ManualTests {
  @Test func aManualLockSaysWhySinceWhenAndWhatEndsIt() throws {
    var door = try VirtualDoor()
    door.command(.locked)
    door.run(for: .hours(2))
    door.restart()
    #expect(door.narrator.why() == "by hand" && door.narrator.next == "stays locked until auto or unlock")
    #expect(door.narrator.clock(door.door.decidedAt.time(seenFrom: door.now)) == "12:00")
    #expect(door.moves == [.locked])
  }

  @Test func aTimedCommandEndsInTheUntimedModeBeforeIt() throws {
    var door = try VirtualDoor()
    door.command(.locked)
    door.command(.locked, for: .hours(1))
    door.command(.unlocked, for: .minutes(10))
    #expect(door.narrator.next.hasPrefix("goes back to locked by hand in "))
    door.run(for: .hours(1))
    #expect(door.door.decision == Decision(.locked, .manual) && door.door.manual.timed == nil)
  }

  @Test(arguments: [true, false]) func aTimedCommandKeepsItsEndAcrossARestart(isTrusted: Bool) throws {
    var door = try VirtualDoor(light: 40)
    door.tell(.manual(.unlocked, Term(length: .minutes(10))))
    door.run(for: .minutes(6))
    door.setClock(to: door.now.wall, isTrusted: isTrusted)
    door.restart()
    door.run(for: .minutes(4) - .seconds(1))
    #expect(door.reason == .manual)
    door.run(for: .seconds(1))
    #expect(door.reason == .dark)
  }

  @Test(arguments: [-365, 365]) func aSteppedClockEndsNoTimerEarlyOrLate(days: Int) throws {
    var door = try VirtualDoor()
    door.command(.locked, for: .minutes(10))
    door.setClock(to: door.now.wall + .days(days), isTrusted: true)
    door.restart()
    door.run(for: .minutes(9))
    #expect(door.reason == .manual)
    door.run(for: .minutes(1))
    #expect(door.reason == .clear)
  }

  @Test func theReleaseBeatsEverythingAlsoAcrossARestart() throws {
    var door = try VirtualDoor("[curfew]\nwindow = 00:00 to 24:00", light: 10, celsius: -5)
    door.command(.locked)
    door.apply([.release(true)])
    #expect(door.moves == [.unlocked])
    door.run(for: .seconds(2))
    door.restart()
    door.run(for: .hours(1))
    #expect(door.moves == [.unlocked] && door.reason == .release)
    door.live(.seconds(2), .release(false))
    #expect(door.door.decision == Decision(.locked, .manual))
  }

  @Test func theButtonUnlocksForTenMinutesAndASecondPressEndsThat() throws {
    var door = try VirtualDoor(light: 40)
    door.live(.minutes(9), .button)
    #expect(door.latch == .unlocked)
    door.live(.seconds(2), .button)
    #expect(door.reason == .dark)
    door.live(.minutes(10), .button)
    #expect(door.reason == .dark)
  }

  @Test func aFirstPressNeverLocks() throws {
    var door = try VirtualDoor(light: 40)
    door.command(.unlocked, for: .hours(2))
    door.live(.minutes(9), .button)
    #expect(door.moves == [.unlocked])
  }

  @Test func aTimedLockGetsItsEndBackWhenTheClockIsSet() throws {
    var door = try VirtualDoor()
    door.command(.locked, for: .hours(8))
    door.run(for: .minutes(475))
    door.setClock(to: door.now.wall, isTrusted: false)
    door.restart()
    door.run(for: .minutes(1))
    door.setClock(to: door.now.wall, isTrusted: true)
    door.run(for: .minutes(3))
    #expect(door.reason == .manual)
    door.run(for: .minutes(1))
    #expect(door.reason == .clear)
  }

  @Test func aRestartAtNightWithLateReadingsMovesNothing() throws {
    var door = try VirtualDoor(light: 40)
    door.apply([.light(nil), .temperature(nil)])
    door.restart()
    door.run(for: .seconds(10))
    door.live(.minutes(10), .light(40), .temperature(12))
    #expect(door.moves.isEmpty && door.reason == .dark)
  }

  @Test(arguments: [
    ("unlock", Position?.none, Position.unlocked), ("unlock", .locked, .locked), ("hold", nil, .locked),
    ("lock", .unlocked, .locked),
  ])
  func stoppingAtNight(onStop: String, manual: Position?, end: Position) throws {
    var door = try VirtualDoor("[latch]\non_stop = \(onStop)", light: 40)
    door.command(manual)
    door.tell(.stop)
    door.run(for: .seconds(2))
    #expect(door.world.bolt == end)
  }

  @Test func stoppingEndsATimedLock() throws {
    var door = try VirtualDoor()
    door.command(.locked, for: .hours(1))
    #expect(door.door.positionAtStop == .unlocked)
  }

  @Test(arguments: ["lock", "hold"]) func aStoppedDoorReadsNoTagsSoItStaysOpenForAPet(onStop: String) throws {
    var door = try VirtualDoor(withFlap + withMia + "[latch]\non_stop = \(onStop)")
    door.live(.minutes(1), .goOut)
    door.live(.minutes(2), .light(40))
    #expect(door.latch == .locked)
    #expect(door.door.positionAtStop == .unlocked)
  }

  @Test func calibrationKeepsTheRulesOffTheLatchButNotTheRelease() throws {
    var door = try VirtualDoor()
    door.tell(.pause(true))
    door.live(.minutes(5), .light(40))
    #expect(door.moves.isEmpty)
    door.live(.seconds(2), .release(true))
    door.live(.seconds(2), .release(false))
    door.tell(.pause(false))
    #expect(door.moves == [.unlocked, .locked])
  }

  @Test(arguments: ["second press", "ten minutes"], [true, false])
  func aTimedLockGoesOnAfterTheButtonsUnlock(end: String, restarts: Bool) throws {
    var door = try VirtualDoor()
    door.command(.locked, for: .days(3))
    door.live(.seconds(5), .button)
    #expect(door.latch == .unlocked && door.narrator.next.hasPrefix("goes back to locked by hand in "))
    if restarts { door.restart() }
    if end == "second press" { door.live(.seconds(5), .button) } else { door.run(for: .minutes(10)) }
    #expect(door.latch == .locked && door.reason == .manual)
    door.run(for: .days(3))
    #expect(door.reason == .clear)
  }

  @Test(arguments: Position.allCases) func aTimedCommandGoesOnAfterAShorterOneThatSaysTheOpposite(first: Position)
    throws
  {
    var door = try VirtualDoor()
    door.command(first, for: .hours(8))
    door.command(first.opposite, for: .minutes(10))
    #expect(door.narrator.next.hasPrefix("goes back to \(first.rawValue) by hand in "))
    door.restart(afterCrash: true)
    door.run(for: .hours(7))
    #expect(door.door.decision == Decision(first, .manual))
    door.run(for: .hours(1))
    #expect(door.reason == .clear)
  }

  @Test func aTimedLockReplacesAnEarlierOneAndALongerUnlockOutlastsIt() throws {
    var door = try VirtualDoor()
    door.command(.locked, for: .hours(8))
    door.command(.locked, for: .hours(1))
    #expect(door.narrator.next.hasPrefix("goes back to auto in "))
    door.command(.unlocked, for: .hours(2))
    #expect(door.door.manual.orders.map(\.position) == [.unlocked])
  }

  @Test func aStoredCommandThatHasLostItsLengthIsDropped() throws {
    let before = try VirtualDoor()
    var memory = before.door.memory(at: before.now, isExact: true)
    memory.timed = [Memory.Timed(.locked, period: Memory.Period(duration: nil, end: nil))]
    memory.button = memory.timed[0].period
    #expect(Door(rules: before.door.rules, zone: .utc, memory: memory, at: before.now).manual.timed == nil)
  }

  @Test func aTimedLockThatRunsOutUnderTheButtonDoesNotComeBack() throws {
    var door = try VirtualDoor()
    door.command(.locked, for: .minutes(5))
    door.live(.seconds(5), .button)
    #expect(door.narrator.next.hasPrefix("goes back to auto in "))
    door.run(for: .minutes(10))
    #expect(door.reason == .clear && door.moves == [.locked, .unlocked])
  }
}
