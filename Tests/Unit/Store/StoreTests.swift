import DoorClient
import DoorCore
import DoorProtocol
import DoorStore
import FuzzTargets
import Glibc
import LinuxSystem
import Testing
import Timekeeping

struct StoreTests {
  let scratch = try! Scratch()
  var directory: StateDirectory { StateDirectory(path: scratch.path) }

  static let version1 = FuzzTarget.stateText

  @Test func aVersion1StateOpensWholeAndSurvivesSaving() throws {
    let state = try StateDirectory.decode(Array(Self.version1.utf8))
    let door = state.door
    #expect(state.access.phones.first?.name == "Zoë" && state.overrides["light.threshold"]?.fileValue == "650")
    #expect(door.manual == .locked && door.button?.end?.sinceEpoch == .seconds(2) && door.lockedFor == .seconds(5))
    #expect(door.conditions.darkFor == .seconds(3) && door.conditions.dark == true && door.pets.first?.place == .out)
    #expect(
      door.bolt.pulsedFor == .locked && door.bolt.arrived == .unlocked && door.decidedAt?.sinceEpoch == .seconds(6))
    try directory.save(state)
    #expect(directory.load().state == state)
  }

  @Test(arguments: [
    "", "{", "{\"version\":2}", "{\"version\":3}", version1.replacing("600000", with: "9000000000000000000"),
  ])
  func aStateThatCannotBeUsedIsReportedAndKeepsTheDoorGuarded(text: String) throws {
    try directory.save(StateDirectory.decode(Array(Self.version1.utf8)))
    try Files.replace(directory.statePath, with: Array(text.utf8))
    let (state, damage) = directory.load()
    #expect(damage != nil && state.access.hasEverPaired && state.access.phones.isEmpty)
  }

  @Test func aStateThatGrowsAndShrinksIsAlwaysWhole() throws {
    var state = StoredState()
    for count in [0, 1, 32, 31, 2, 1, 32, 0] {
      state.access.phones = (0..<count).map {
        Phone(.pairing(address: "\($0)"), name: String(repeating: "猫", count: 64), since: utc(2026, 3, 2))
      }
      try directory.save(state)
      #expect(directory.load() == (state, nil))
    }
  }

  @Test func aHardLinkedBackupOfTheStateIsLeftAlone() throws {
    var state = StoredState()
    try directory.save(state)
    try #require(link(directory.statePath, scratch.path + "/backup") == 0)
    for position in Position.allCases {
      state.door.manual = position
      try directory.save(state)
    }
    #expect(try StateDirectory.decode(Files.read(scratch.path + "/backup", limit: 9999)) == StoredState())
  }

  @Test func theStateKeepsItsModeAndGetsPastALinkInPlaceOfItsSpare() throws {
    try directory.save(StoredState())
    try Files.replace(scratch.path + "/other", with: [1])
    try #require(chmod(directory.statePath, 0o600) == 0 && symlink("other", directory.statePath + ".new") == 0)
    try directory.save(StoredState())
    var facts = stat()
    #expect(stat(directory.statePath, &facts) == 0 && facts.st_mode & 0o777 == 0o600)
    #expect(try Files.read(scratch.path + "/other", limit: 9) == [1])
  }

  @Test func noStateFileIsNoDamage() { #expect(directory.load() == (StoredState(), nil)) }

  func all<Item>(_ page: (HistoryDatabase.Cursor) throws -> ([Item], HistoryDatabase.Cursor?)) throws -> [Item] {
    var (items, cursor) = ([Item](), Optional(HistoryDatabase.Cursor(from: utc(2000, 1, 1))))
    while let (more, next) = try cursor.map(page) { (items, cursor) = (items + more, next) }
    return items
  }

  func sample(_ time: WallTime) -> Sample { Sample(time: time, light: 1, temperature: nil, isLocked: true) }

  @Test func historyComesBackWholeInPagesWithItsTextUntouched() throws {
    let database = try HistoryDatabase(path: directory.historyPath)
    let records = (0..<450).map { number in
      let entry = LogEntry(.passage, "Rob'); DROP TABLE events;-- \(number)", alert: .cameIn, pet: "猫", trace: "in")
      return LogRecord(time: utc(2026, 3, 2) + .minutes(number / 300), entry: entry)
    }
    try database.append(samples: (0..<300).map { sample(utc(2026, 3, 2) + .minutes($0)) }, records: records)
    #expect(try all(database.records) == records && database.latestRecords(2) == records.suffix(2))
    let trace = try all(database.trace)
    #expect(
      trace.count == 750 && trace[0] == .sample(sample(utc(2026, 3, 2)))
        && trace[1] == .event("in", at: utc(2026, 3, 2)))
  }

  @Test func fourHundredDaysAreKeptEvenIfTheClockJumps() throws {
    let database = try HistoryDatabase(path: directory.historyPath)
    let times = (0..<410).map { utc(2025, 1, 1, 12) + .days($0) } + [utc(2030, 1, 1)]
    try database.append(
      samples: times.map(sample), records: times.map { LogRecord(time: $0, entry: LogEntry(.service, "x")) })
    try database.prune()
    #expect(try all(database.records).map(\.time) == times.suffix(401) && all(database.trace).count == 401)
  }
}
