import DoorCore
import DoorSimulator
import Testing
import Timekeeping

struct CurfewTests {
  func curfew(_ window: String, place: String = "latitude = 52.52\nlongitude = 13.40") -> String {
    "[curfew]\nwindow = \(window)\n\(place)\n"
  }

  func changes(_ config: String, from start: WallTime, days: Int, zone: Zone) throws -> [WallTime] {
    var door = try VirtualDoor(config, at: start, zone: zone)
    door.run(for: .days(days))
    return door.happenings.filter { if case .drive = $0.effect { true } else { false } }.map(\.time.wall)
  }

  @Test(arguments: [(16, 59, false), (17, 22, true), (0, 0, true), (5, 29, true), (5, 30, false)])
  func acrossMidnight(hour: Int, minute: Int, isOn: Bool) throws {
    let door = try VirtualDoor(curfew("17:00 to 05:30"), at: utc(2026, 3, 2, hour, minute))
    #expect(door.reason == (isOn ? .curfew : .clear))
  }

  @Test func theEndOfSummerTimeDoesNotEndItEarly() throws {
    let auckland = Zone.changing(from: 13, (utc(2024, 4, 6, 14), 12))
    let moves = try changes(curfew("18:05 to 07:39"), from: utc(2024, 4, 6, 0), days: 1, zone: auckland)
    #expect(moves == [utc(2024, 4, 6, 5, 5), utc(2024, 4, 6, 19, 39)])
  }

  @Test func aSkippedTimeIsTheJumpAndARepeatedOneTheFirst() throws {
    let config = curfew("22:00 to 02:30")
    #expect(try changes(config, from: utc(2026, 3, 28, 12), days: 1, zone: .berlin).last == utc(2026, 3, 29, 1))
    #expect(
      try changes(config, from: utc(2026, 10, 24, 12), days: 1, zone: .berlin) == [
        utc(2026, 10, 24, 20), utc(2026, 10, 25, 0, 30),
      ])
  }

  @Test func daysNameWhenAWindowBeginsAndOverlapsMerge() throws {
    let config = curfew("sun 22:00 to 06:00\nwindow = mon 05:00 to 08:00")
    #expect(
      try changes(config, from: utc(2026, 3, 3), days: 7, zone: .utc) == [utc(2026, 3, 8, 22), utc(2026, 3, 9, 8)])
  }

  @Test func aWindowThatTheSeasonTurnsRoundIsEmptyNotADayLong() throws {
    #expect(try changes(curfew("sunset to 21:00"), from: utc(2026, 6, 20, 12), days: 3, zone: .berlin).isEmpty)
    #expect(try changes(curfew("sunset to 21:00"), from: utc(2026, 1, 20, 12), days: 1, zone: .berlin).count == 2)
  }

  @Test(arguments: [
    "sunset to 12:00", "sunset to 01:00", "11:00 to sunrise", "sunrise to midnight", "01:00 to sunrise",
  ])
  func theSunAndTheClockMix(window: String) throws {
    #expect(try changes(curfew(window), from: utc(2026, 3, 2, 9), days: 2, zone: .berlin).count == 4)
  }

  @Test(arguments: [6, 12]) func noSunsetMeansNoWindow(month: Int) throws {
    let config = curfew("sunset to sunrise", place: "latitude = 78.2\nlongitude = 15.6")
    let door = try VirtualDoor(config, at: utc(2026, month, 20, 23), zone: .berlin)
    #expect(door.reason == .clear && door.door.curfew.changesAt == nil)
  }

  @Test func aWrongClockSuspendsItButNotTheSensorsOrTimers() throws {
    var door = try VirtualDoor(curfew("22:00 to 06:00"), at: utc(2026, 3, 2, 14), clockIsTrusted: false)
    #expect(door.reason == .clear && door.door.symptoms[.clock] != nil)
    door.live(.seconds(90), .temperature(-5))
    #expect(door.reason == .cold)
    door.command(.unlocked, for: .minutes(10))
    door.setClock(to: utc(2026, 3, 2, 23, 2), isTrusted: true)
    #expect(door.reason == .manual && door.door.symptoms.isEmpty)
    door.run(for: .minutes(10))
    #expect(door.reason == .curfew)
  }

  @Test func oneInForceAtShutdownHoldsForFiveMinutes() throws {
    var door = try VirtualDoor(curfew("22:00 to 06:00"), at: utc(2026, 3, 2, 23))
    let memory = door.door.memory(at: door.now, isExact: true)
    var now = Moment(uptime: .zero, wall: utc(2026, 3, 2, 14), clockIsTrusted: false)
    var rebooted = Door(rules: door.door.rules, zone: .utc, memory: memory, at: now)
    for (seconds, reason) in [(299, Reason.curfew), (300, .clear)] {
      now.uptime = .zero + .seconds(seconds)
      _ = rebooted.advance(to: now)
      #expect(rebooted.decision?.reason == reason)
    }
    door.setClock(to: door.now.wall, isTrusted: false)
    #expect(door.reason == .clear)
  }

  @Test func withoutACurfewTheClockIsNoFault() throws {
    #expect(try VirtualDoor(clockIsTrusted: false).door.symptoms.isEmpty)
  }

  @Test func datesRoundTrip() {
    for number in stride(from: -719_162, to: 2_900_000, by: 997) {
      let (year, month, day) = Day(number: number).parts
      #expect(Day(year: year, month: month, day: day)?.number == number)
    }
    #expect(Day(year: 2100, month: 2, day: 29) == nil && Day(year: 2026, month: 3, day: 2)?.weekday == 0)
  }
}
