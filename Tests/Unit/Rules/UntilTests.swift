import DoorSimulator
import Testing
import Timekeeping

struct UntilTests {
  static let commands = ["lock", "unlock", "keep-in", "pet Tom indoor"]

  /// Runs until the override has ended, and returns when that was.
  func end(of door: inout VirtualDoor) -> WallTime {
    let limit = door.now.uptime + .days(3)
    while door.reason != .clear, door.runToNextChange(notAfter: limit) {}
    return door.now.wall
  }

  @Test(
    arguments: commands,
    [
      (utc(2026, 3, 2, 21), "7am", utc(2026, 3, 3, 6), "07:00 tomorrow"),
      (utc(2026, 3, 2, 5, 58), "07:00", utc(2026, 3, 2, 6), "07:00"),
      (utc(2026, 3, 2, 6), "07:00", utc(2026, 3, 3, 6), "07:00 tomorrow"),
      (utc(2026, 3, 2, 12), "midnight", utc(2026, 3, 2, 23), "00:00 tomorrow"),
      (utc(2026, 3, 28, 21), "7 AM", utc(2026, 3, 29, 5), "07:00 tomorrow"),
      (utc(2026, 3, 28, 21), "02:30", utc(2026, 3, 29, 1), "03:00 tomorrow"),
      (utc(2026, 10, 24, 20), "07:00", utc(2026, 10, 25, 6), "07:00 tomorrow"),
      (utc(2026, 10, 25, 0, 45), "02:30", utc(2026, 10, 25, 1, 30), "02:30"),
    ])
  func itEndsAtTheNextSuchTime(command: String, row: (start: WallTime, time: String, end: WallTime, said: String))
    throws
  {
    var door = try VirtualDoor(withTom, at: row.start, zone: .berlin)
    #expect(try door.order("\(command) until \(row.time)")[0].contains(row.said))
    #expect(end(of: &door) == row.end)
  }

  @Test func aClockThatWaversShowsTheTimeThatWasAskedFor() throws {
    var door = try VirtualDoor()
    try door.order("keep-in until 7am")
    door.setClock(to: door.now.wall - .milliseconds(1), isTrusted: true)
    #expect(door.narrator.why() == "nobody goes out until 07:00 tomorrow")
  }

  @Test func itGoesByTheSun() throws {
    var door = try VirtualDoor("[curfew]\nlatitude = 52.52\nlongitude = 13.40", at: utc(2026, 6, 20, 20), zone: .berlin)
    try door.order("keep-in until sunrise+1h")
    // Berlin's sun rises at 04:43 that day.
    #expect((end(of: &door) - utc(2026, 6, 21, 3, 43)).magnitude < .minutes(2))
  }

  @Test(arguments: commands, [true, false]) func aPowerCutDoesNotMoveTheEnd(command: String, hasClock: Bool) throws {
    var door = try VirtualDoor(withTom)
    try door.order("\(command) until 20:00")
    door.run(for: .hours(2))
    door.halt(byCrash: true)
    door.setClock(to: door.now.wall, isTrusted: hasClock)
    door.run(for: .hours(3))
    door.start()
    door.run(for: .hours(1))
    door.setClock(to: door.now.wall, isTrusted: true)
    #expect(end(of: &door) == utc(2026, 3, 2, 20))
  }

  @Test(arguments: commands) func withNoClockItEndsInRunningTimeHoweverOftenThePowerFails(command: String) throws {
    var door = try VirtualDoor(withTom)
    try door.order("\(command) until 14:00")
    door.setClock(to: utc(1970, 1, 1), isTrusted: false)
    var ran = Span.zero
    while door.reason != .clear, ran < .days(1) {
      door.run(for: .minutes(5))
      door.restart(afterCrash: true)
      ran = ran + .minutes(5)
    }
    #expect((.hours(2) ... .hours(4)).contains(ran))
  }

  @Test(arguments: [(30, 90), (-30, 150), (600, 0), (-100_000, 240)])
  func itFollowsACorrectedClockWithinALimit(step: Int, minutes: Int) throws {
    var door = try VirtualDoor()
    try door.order("lock until 14:00")
    door.setClock(to: door.now.wall + .minutes(step), isTrusted: true)
    let start = door.now.wall
    #expect((end(of: &door) - start - .minutes(minutes)).magnitude < .seconds(10))
  }

  @Test(arguments: [
    ("", false, "lock until 7am", "the clock is not known to be right"),
    ("", true, "keep-in until sunrise", "needs curfew.latitude"),
    ("[curfew]\nlatitude = 89\nlongitude = 0", true, "unlock until sunset", "no sunset here"),
    ("", true, "lock until 25:00", "is not a time such as"), ("", true, "lock until 7", "is not a time such as"),
    ("", true, "lock until", "until needs a time"), ("", true, "keep-in 7am", "say until 7am"),
    ("", true, "pet Tom indoor", "no pet is called"), (withTom, true, "pet Tim indoor", "did you mean Tom?"),
    (withTom, true, "pet Tom outdoor 1h", "outdoor takes no end"),
  ])
  func aMistakeIsExplained(config: String, hasClock: Bool, line: String, cause: String) throws {
    var door = try VirtualDoor(config, clockIsTrusted: hasClock)
    #expect("\(Result { try door.order(line) })".contains(cause))
  }
}
