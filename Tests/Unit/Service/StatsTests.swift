import DoorCore
import DoorProtocol
import DoorStore
import DoorText
import Foundation
import PlainText
import Testing
import Timekeeping

struct StatsTests {
  /// Trips, and minutes outside, in doubt and of the longest outing, for each pet.
  func totals(_ door: RunningDoor, _ part: String = "total") throws -> [String: [Int]] {
    let stats = try JSONSerialization.jsonObject(with: Data(door.lines(of: "stats --json")[0].utf8)) as! [String: Any]
    return Dictionary(
      uniqueKeysWithValues: (stats["pets"] as! [[String: Any]]).map { pet in
        let found = pet[part] as! [String: Int]
        let minutes = ["outside_seconds", "doubt_seconds", "longest_seconds"].map { (found[$0]! + 30) / 60 }
        return (pet["name"] as! String, [found["trips"]!] + minutes)
      })
  }

  /// Each step is a command and the minutes that follow it.
  func live(_ door: RunningDoor, _ steps: [(String, Int)]) throws {
    for (line, minutes) in steps {
      try door.ask(line)
      if minutes > 0 { door.time.run(for: .minutes(minutes) - .seconds(2)) }
    }
  }

  @Test func tripsAndLockedTimeAreCountedAndARenameKeepsThem() throws {
    let door = try RunningDoor(withFlap + "[pet Mia]")
    try live(door, [("sim out", 20), ("sim in", 5), ("lock", 10), ("keep-in", 4), ("auto", 1), ("pet Mia out", 1)])
    try door.write(withFlap + "[pet Mimi]")
    try live(door, [("reload", 6), ("sim in", 1)])
    #expect(try totals(door) == ["Mimi": [2, 27, 0, 20]])
    #expect(try door.lines(of: "stats").last == "Locked for 14 min: manual 10 min, keep-in 4 min.")
    let history = try door.lines(of: "history --pet mimi")
    #expect(history[0] == "Mimi: 2 trips, 27 min outside")
    #expect(
      history.suffix(4).map { $0.words.suffix(3).joined(separator: " ") } == [
        "Mia went out", "Mia came in", "pet Mia out", "Mimi came in",
      ])
  }

  @Test func aTripCountsOnceThoughTheClockMovesWhileItIsRecorded() throws {
    let door = try RunningDoor(withFlap + "[pet Mia]")
    door.clockCreep = .milliseconds(1)
    try live(door, [("sim out", 5), ("sim in", 5), ("pet Mia out", 5), ("pet Mia home", 1)])
    #expect(try totals(door) == ["Mia": [2, 10, 0, 5]])
  }

  @Test func aTripThatNobodyCanPutANameToIsDoubtForAll() throws {
    let door = try RunningDoor(withFlap + withMia + withTom)
    try live(door, [("sim out", 10), ("sim in", 5)])
    #expect(try totals(door) == ["Mia": [0, 0, 10, 0], "Tom": [0, 0, 10, 0]])
  }

  @Test func aTagAtTheReturnSettlesWhoWasOut() throws {
    let door = try RunningDoor(withFlap + withMia + withTom)
    try live(door, [("sim out", 10), ("sim tag \(tomTag)", 0), ("sim in", 5)])
    #expect(try totals(door) == ["Mia": [0, 0, 0, 0], "Tom": [1, 10, 0, 10]])
  }

  @Test func anotherPetsExitLeavesAnOutingWhole() throws {
    let door = try RunningDoor(withFlap + withMia + withTom + readsThroughDoor)
    for line in ["sim tag \(miaTag)", "sim out", "status"] { try door.ask(line) }
    // Mia's tag is still fresh, so until the flap swings the door cannot tell who is on which side.
    try live(door, [("sim tag \(tomTag)", 0), ("sim out", 10), ("sim tag \(miaTag)", 0), ("sim in", 5)])
    #expect(try totals(door) == ["Mia": [1, 10, 0, 10], "Tom": [1, 15, 0, 15]])
    let stats = try JSONSerialization.jsonObject(with: Data(door.lines(of: "stats --json")[0].utf8)) as! [String: Any]
    #expect(((stats["pets"] as! [[String: Any]])[0]["outings"] as! [Any]).count == 1)
  }

  @Test func downtimeIsDoubt() throws {
    let door = try RunningDoor(withFlap + "[pet Mia]")
    door.time.run(for: .seconds(50))
    try door.restart(after: .minutes(30))
    try live(door, [("status", 5), ("pet Mia home", 5)])
    #expect(try totals(door) == ["Mia": [0, 0, 35, 0]])
  }

  @Test func thisWeekStandsBesideTheUsualAndAnOutingIsSplitAtMidnight() throws {
    let door = try RunningDoor(withFlap + "[pet Mia]")
    // Every night from 23:00 to 01:00 for five weeks, but not on the last four.
    let records = (5...40).flatMap { daysAgo in
      [(23, Alert.wentOut), (25, .cameIn)].map { hour, alert in
        LogRecord(time: utc(2026, 3, 2, hour) - .days(daysAgo), entry: LogEntry(.passage, "", alert: alert, pet: "Mia"))
      }
    }
    try HistoryDatabase(path: door.directory.historyPath).append(samples: [], records: records)
    #expect(try totals(door) == ["Mia": [2, 300, 0, 120]] && totals(door, "usual") == ["Mia": [7, 780, 0, 120]])
    #expect(try door.lines(of: "stats")[7].words.prefix(8) == ["Thu", "2026-02-26", "0", "1", "h", "00", "min", "-"])
    let phone = try door.ask("stats", from: door.pair("AA")).fields.map(\.value)
    #expect(
      phone == [
        "Mia: 2 trips, 5 h 00 min outside (usually 7 trips, 13 h 00 min outside)",
        "In the last week Mia spent less time outside: 1 h 10 min a day, and usually 2 h 00 min.", "Never locked.",
      ])
  }
}
