import DoorClient
import DoorCore
import DoorProtocol
import LinuxSystem
import Testing
import Timekeeping

@testable import DoorStore

struct KeeperTests {
  let scratch = try! Scratch()
  let time = VirtualScheduler()
  var directory: StateDirectory { StateDirectory(path: scratch.path + "/state") }

  @Test func aChangeIsAcknowledgedOnlyOnceItIsOnDisk() {
    let keeper = StateKeeper(directory: directory, scheduler: time)
    var stored: [Position?] = []
    for position in Position.allCases {
      keeper.state.door.manual = position
      keeper.whenStored { [directory] _ in stored.append(directory.load().state.door.manual) }
    }
    #expect(stored.isEmpty)
    time.run(for: .zero)
    #expect(stored == Position.allCases)
  }

  @Test func aStalledDiskIsAnsweredForAndRecovers() {
    let keeper = StateKeeper(directory: directory, scheduler: time)
    var answers: [String?] = []
    time.workersHang = true
    keeper.state.door.manual = .locked
    keeper.whenStored { answers.append($0) }
    time.run(for: .seconds(5))
    #expect(answers == [keeper.problem] && keeper.problem != nil)
    time.workersHang = false
    time.run(for: .zero)
    #expect(keeper.problem == nil && directory.load().state.door.manual == .locked && answers.count == 1)
  }

  @Test func aFailedWriteIsTriedAgain() throws {
    try Files.replace(directory.path, with: [])
    let keeper = StateKeeper(directory: directory, scheduler: time)
    keeper.state.door.manual = .locked
    time.run(for: .seconds(1))
    #expect(keeper.problem != nil)
    Files.remove(directory.path)
    time.run(for: .seconds(10))
    #expect(keeper.problem == nil && directory.load().state.door.manual == .locked)
  }

  @Test func aConfigThatCannotBeCopiedDoesNotDisownAStoredCommand() throws {
    let obstacle = directory.lastGoodConfigPath + ".new"
    try Files.makeDirectory(obstacle, mode: 0o700)
    let keeper = StateKeeper(directory: directory, scheduler: time)
    var answers: [String?] = []
    keeper.keep(goodConfig: [0x0A])
    keeper.state.door.manual = .locked
    keeper.whenStored { answers.append($0) }
    time.run(for: .seconds(1))
    #expect(answers == [nil] && keeper.problem?.contains("last good config") == true)
    Files.move(obstacle, to: obstacle + ".gone")
    time.run(for: .minutes(1))
    #expect(keeper.problem == nil && Files.exists(directory.lastGoodConfigPath))
  }

  @Test func damagedFilesAreSetAsideNotOverwritten() throws {
    let junk = Array(String(repeating: "junk", count: 200).utf8)
    try directory.create()
    for path in [directory.statePath, directory.historyPath] { try Files.replace(path, with: junk) }
    let (keeper, history) = (
      StateKeeper(directory: directory, scheduler: time), HistoryKeeper(directory: directory, scheduler: time)
    )
    keeper.state.door.manual = .locked
    history.add(LogRecord(time: utc(2026, 3, 2), entry: LogEntry(.service, "new")))
    time.run(for: .minutes(1))
    for path in [directory.statePath, directory.historyPath] {
      #expect(try Files.read(path + ".damaged-1", limit: 9999) == junk)
    }
    #expect(keeper.problem != nil && directory.load().damage == nil && history.problem == nil)
    #expect(try HistoryDatabase(path: directory.historyPath).latestRecords(9).map(\.entry.text) == ["new"])
  }

  @Test func historyThatCannotBeWrittenLosesItsOldestEvents() throws {
    try Files.replace(directory.path, with: [])
    let history = HistoryKeeper(directory: directory, scheduler: time)
    for number in 1...1200 { history.add(LogRecord(time: utc(2026, 3, 2), entry: LogEntry(.service, "\(number)"))) }
    time.run(for: .minutes(2))
    #expect(history.problem != nil)
    Files.remove(directory.path)
    time.run(for: .minutes(2))
    let kept = try HistoryDatabase(path: directory.historyPath).latestRecords(2000).map(\.entry.text)
    #expect(history.problem == nil && kept == (201...1200).map { "\($0)" })
  }

  @Test func readingsAreWrittenInBatches() {
    let history = HistoryKeeper(directory: directory, scheduler: time)
    for minute in 0..<60 {
      #expect(!Files.exists(directory.historyPath))
      history.add(Sample(time: utc(2026, 3, 2, 0, minute), light: 1, temperature: 1, isLocked: false))
      time.run(for: .minutes(1))
    }
    #expect(Files.exists(directory.historyPath))
  }

  @Test(arguments: [("SELECT nonsense", false), ("DROP TABLE events; SELECT nonsense", true)])
  func aBadQueryIsNoDamageButAMissingTableIs(query: String, isSetAside: Bool) throws {
    let history = HistoryKeeper(directory: directory, scheduler: time)
    history.add(LogRecord(time: utc(2026, 3, 2), entry: LogEntry(.service, "old")))
    history.query {
      try $0.database.execute(query)
    } then: { _ in
    }
    history.add(LogRecord(time: utc(2026, 3, 2), entry: LogEntry(.service, "new")))
    time.run(for: .minutes(2))
    let kept = try HistoryDatabase(path: directory.historyPath).latestRecords(9).map(\.entry.text)
    #expect(kept == (isSetAside ? ["new"] : ["old", "new"]) && history.problem == nil)
    #expect(Files.exists(directory.historyPath + ".damaged-1") == isSetAside)
  }
}
