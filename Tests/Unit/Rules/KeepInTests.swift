import DoorCore
import DoorSimulator
import Testing
import Timekeeping

struct KeepInTests {
  @Test func itLocksOnAFineDayAndEndsAnyManualMode() throws {
    var door = try VirtualDoor()
    door.command(.locked)
    door.command(.unlocked, for: .hours(5))
    try door.order("keep-in 2h")
    #expect(door.door.decision == Decision(.locked, .keepIn) && door.door.manual.position == nil)
    #expect(door.narrator.next == "unlocks when keep-in ends at 14:00")
    door.run(for: .hours(2))
    #expect(door.reason == .clear && door.notices.contains(.keepInEnded))
  }

  @Test func aTimedUnlockLiesOverItAndAutoEndsIt() throws {
    var door = try VirtualDoor()
    try door.order("keep-in")
    #expect(try door.order("unlock 10m").first?.contains("goes back to keep-in") == true && door.latch == .unlocked)
    door.run(for: .days(3))
    door.restart(afterCrash: true)
    #expect(door.reason == .keepIn)
    try door.order("auto")
    #expect(door.reason == .clear)
  }

  @Test func flapSwitchesWaitForWhoeverIsOut() throws {
    var door = try VirtualDoor(withFlap + "[pet Mia]")
    door.live(.minutes(1), .goOut)
    #expect(
      try door.order("keep-in").contains("Warning: Mia is outside, so the door is open; it locks when Mia is home"))
    #expect(door.reason == .petOutside && door.said(.stillOut) == ["Mia is still outside at locking time (keep-in)"])
    door.live(.minutes(1), .comeIn)
    door.live(.minutes(1), .goOut)
    #expect(door.reason == .keepIn && door.whereabouts == [.home])
  }

  @Test func aTagOrTheOutsideSensorLetsAPetHome() throws {
    var door = try VirtualDoor(withFlap + withMia + withOutside + withInsideReader)
    try door.order("keep-in")
    door.live(.seconds(2), .tagInside(miaTag))
    #expect(door.reason == .keepIn)
    door.visit(then: .seconds(1))
    #expect(door.reason == .letIn)
    door.run(for: .minutes(1))
    door.live(.seconds(2), .tag(miaTag))
    #expect(door.reason == .letIn)
    door.live(.seconds(6), .comeIn)
    #expect(door.reason == .keepIn && door.latch == .locked)
  }

  @Test func aOneWayCatchStaysLockedAndNeedsNoWarning() throws {
    var door = try VirtualDoor("[latch]\nblocks = exit\n" + withFlap + withMia)
    door.live(.minutes(1), .goOut)
    #expect(try door.order("keep-in") == ["Keep-in until further notice"])
    door.live(.seconds(2), .tag(miaTag))
    #expect(door.latch == .locked)
  }

  @Test(arguments: [
    ("", "cannot let one home"), (withInsideReader + withTom, "cannot let one home"),
    (withFlap, "cannot be let home after leaving by another way"), (withOutside, "even with every pet home"),
    (withMia, "slip out while another is let in"), (withMia + "[pet Tom]", "Tom cannot be let home"),
    (withMia + readsThroughDoor, "from indoors too"),
  ])
  func theReplySaysWhatTheBuildCannotDo(config: String, limit: String) throws {
    var door = try VirtualDoor(config)
    #expect(try door.order("keep-in").contains { $0.hasPrefix("Warning: ") && $0.contains(limit) })
  }

  @Test(arguments: [("unlock", Position.unlocked), ("hold", .locked), ("lock", .locked)], [true, false])
  func aStopFollowsOnStop(rule: (onStop: String, position: Position), isKeepIn: Bool) throws {
    var door = try VirtualDoor("[latch]\non_stop = \(rule.onStop)\n" + withTom)
    try door.order(isKeepIn ? "keep-in" : "pet Tom indoor")
    #expect(door.door.positionAtStop == rule.position)
  }
}
