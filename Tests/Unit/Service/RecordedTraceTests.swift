import DoorProtocol
import DoorReplay
import DoorText
import ShutOutModel
import Testing
import Timekeeping

@testable import DoorStore

/// `history --trace`, replayed.
struct RecordedTraceTests {
  static let config = withFlap + withMia + withTom + "[curfew]\nwindow = 14:00 to 14:20\n[light]\ndark_delay = 5m\n"

  struct Row {
    let time: Int
    let decision: String

    init(_ iso: some StringProtocol, _ decision: String) {
      time = iso.dropFirst(11).prefix(8).split(separator: ":").reduce(0) { $0 * 60 + Int($1)! }
      self.decision = decision
    }
  }

  func replay(_ door: RunningDoor, since: String, config: String = Self.config) throws -> [Row] {
    let trace = try door.lines(of: "history --since \(since) --trace").joined(separator: "\n")
    var replay = Replay(file: try parse(config), zone: .utc, options: try TraceOptions())
    var rows: [Row] = []
    for chunk in [Array(trace.utf8), []] { try replay.feed(chunk) { rows.append(Row($0, String($0.dropFirst(26)))) } }
    return rows
  }

  @Test(arguments: 1...6) func fromAnyStartItGivesTheDecisionsThatWereMade(seed: Int) throws {
    let door = try RunningDoor(Self.config)
    var dice = Dice(seed: seed)
    let happenings = [
      "sim light 40", "sim light 690", "sim light 900", "sim temperature -3", "sim temperature 2.5",
      "sim temperature 15",
      "sim out", "sim in", "sim tag \(miaTag)", "lock", "auto", "auto", "unlock 25m", "keep-in 40m", "keep-in off",
      "pet Tom out", "pet Tom home", "pet Mia indoor 30m", "sim button", "sim reader fail", "sim reader ok", "downtime",
    ]
    for _ in 0..<24 {
      let happening = dice.pick(happenings)
      if happening == "downtime" { try door.restart(after: .minutes(10)) } else { try door.ask(happening) }
      door.time.run(for: .seconds(dice.roll(150...600)))
    }
    let made = try door.lines(of: "history --json").map { try JSON.decode(EventReport.self, from: $0) }
      .compactMap { event in event.wanted.map { Row(event.time, "\($0.rawValue),\(event.reason!.rawValue)") } }
    for since in ["1d", "137m", "101m", "67m", "31m"] {
      let replayed = try replay(door, since: since)
      // At each moment, each side's decision must be one that the other had within a minute of it.
      for (one, other) in [(made, replayed), (replayed, made)] {
        let wrong = stride(from: replayed[0].time + 5, to: made.last!.time, by: 5).filter { time in
          let near = other.filter { abs($0.time - time) <= 65 } + other.filter { $0.time <= time - 65 }.suffix(1)
          return !near.contains { $0.decision == one.last { $0.time <= time }?.decision }
        }
        #expect(wrong.isEmpty, "since \(since), at \(wrong.prefix(1)): \(made) \(replayed)")
      }
    }
  }

  @Test func aRenamedOrRemovedPetStillReplays() throws {
    let door = try RunningDoor(withFlap + "[pet Mia]")
    for line in ["sim light 40", "pet Mia out"] { try door.ask(line) }
    door.time.run(for: .minutes(5))
    try door.write(withFlap + "[pet Mimi]")
    try door.ask("reload")
    for config in ["[pet Mimi]", "[pet Mia]"] {
      #expect(try replay(door, since: "1d", config: withFlap + config).last?.decision == "unlocked,pet-outside")
    }
    #expect(try replay(door, since: "1d", config: "").last?.decision == "locked,dark")
  }

  @Test(arguments: [-20, 20]) func aClockThatWasYearsOutSpoilsNothing(years: Int) throws {
    let door = try RunningDoor(Self.config)
    for step in [years, -years] {
      door.clockAtBoot = door.clockAtBoot + .days(365 * step)
      door.time.run(for: .minutes(5))
    }
    try door.ask("lock")
    #expect(try replay(door, since: "36500d").last?.decision == "locked,manual")
  }

  @Test(arguments: [("lock", "locked,manual"), ("lock 3d", "locked,manual"), ("out", "unlocked,pet-outside")])
  func historyWithoutCheckpointsStillTellsHowThePeriodBegan(event: String, decision: String) throws {
    let door = try RunningDoor(withFlap)
    let entry = LogEntry(event == "out" ? .passage : .command, "", alert: event == "out" ? .wentOut : nil, trace: event)
    // The earlier release was still running when the period began.
    let samples = [utc(2026, 3, 1), door.clockAtBoot - .minutes(50)].map {
      Sample(time: $0, light: 40, temperature: 20, isLocked: false)
    }
    let history = try HistoryDatabase(path: door.directory.historyPath)
    try history.append(samples: samples, records: [LogRecord(time: utc(2026, 3, 1), entry: entry)])
    try history.database.execute("ALTER TABLE events DROP COLUMN ends; PRAGMA user_version = 1")
    for table in ["checkpoints", "bases", "days", "pet_days", "locked_days", "outings", "pet_names", "progress"] {
      try history.database.execute("DROP TABLE \(table)")
    }
    try door.start()
    #expect(try replay(door, since: "1h", config: withFlap).first?.decision == decision)
  }
}
