import DoorCore
import DoorProtocol
import DoorStats
import DoorText
import ShutOutModel
import Testing
import Timekeeping

@testable import DoorStore

/// A history that is written a day at a time, and kept up as the daemon does it.
private final class Diary {
  let scratch = try! Scratch()
  let database: HistoryDatabase
  var rules: Rules
  var zone = Zone.utc
  var now: WallTime
  var clockIsTrusted = true

  init(pets: [String], from start: WallTime = utc(2026, 1, 1)) throws {
    database = try HistoryDatabase(path: scratch.path + "/history.db")
    rules = try parse(withFlap + pets.map { "[pet \($0)]\n" }.joined()).settings.rules
    now = start
  }

  /// Each trip is a pet, and the hours at which it leaves and returns.
  func live(days: Int = 1, _ trips: [(String, Int, Int)], keepsUp: Bool = true) throws {
    for _ in 0..<days {
      var memory = Memory()
      memory.roster = rules.roster
      memory.pets = rules.roster.map { Memory.Resident($0, at: .home, isCertain: true, since: now) }
      var checkpoint = Checkpoint(memory, at: now)
      checkpoint.sensors = [.flap]
      let records = trips.flatMap { pet, out, back in
        [(out, Alert.wentOut), (back, .cameIn)].map {
          LogRecord(time: now + .hours($0), entry: LogEntry(.passage, "", alert: $1, pet: pet))
        }
      }
      // One reading a day looks like a daemon that keeps stopping, which puts no pet in doubt behind a locked bolt.
      let sample = Sample(time: now, light: 1, temperature: 1, isLocked: true)
      try database.append(
        samples: [sample], records: records,
        checkpoints: [CheckpointRecord(time: now, isBreak: true, checkpoint: checkpoint)])
      now = now + .days(1)
      if keepsUp { try keepUp() }
    }
  }

  func keepUp() throws {
    let moment = Moment(uptime: .zero, wall: now, clockIsTrusted: clockIsTrusted)
    while try database.catchUpOneStep(UpkeepContext(now: moment, zone: zone, pets: rules.roster)) {}
    try database.prune()
  }

  func rename(to pets: [String]) throws {
    rules = try parse(withFlap + pets.map { "[pet \($0)]\n" }.joined()).settings.rules
  }

  func stats(since start: WallTime = utc(2000, 1, 1), notBefore: WallTime? = nil) throws -> Stats {
    try database.study(start..<now, of: rules, notBefore: notBefore, in: zone).stats
  }

  func trips(since start: WallTime = utc(2000, 1, 1)) throws -> [Int] {
    try stats(since: start).pets.map(\.total.trips)
  }
}

struct TotalsTests {
  @Test func totalsOutlastTheEventsAndAreShownByMonthAndYear() throws {
    let diary = try Diary(pets: ["Mia"])
    try diary.live(days: 500, [("Mia", 9, 11)], keepsUp: false)
    try diary.keepUp()
    #expect(
      try diary.database.records(after: HistoryDatabase.Cursor(from: utc(2000, 1, 1))).0[0].time > utc(2026, 4, 1))
    let stats = try diary.stats()
    #expect(stats.pets[0].total.trips == 500 && stats.pets[0].total.outsideSeconds == 500 * 7200)
    #expect(stats.lines[4].words.prefix(6) == ["2026-01", "31", "62", "h", "00", "min"])
    try diary.live(days: 700, [("Mia", 9, 10)], keepsUp: false)
    try diary.keepUp()
    #expect(
      try diary.stats().lines[4...7].map { $0.words.prefix(2).joined(separator: " ") } == [
        "2026 365", "2027 365", "2028 366", "2029 104",
      ])
  }

  @Test(arguments: 0..<3) func summingUpChangesNoFigure(seed: Int) throws {
    var dice = Dice(seed: seed)
    let (summed, raw) = (try Diary(pets: ["Mia", "Tom"]), try Diary(pets: ["Mia", "Tom"]))
    for diary in [summed, raw] { diary.zone = Zone { $0 < utc(2026, 1, 12) ? .hours(-5) : .hours(-4) } }
    for _ in 0..<24 {
      let trips = ["Mia", "Tom", "Mia"].enumerated().map { ($1, $0 * 8 + dice.roll(1...3), $0 * 8 + dice.roll(4...7)) }
      try summed.live(trips)
      try raw.live(trips, keepsUp: false)
    }
    let start = utc(2026, 1, 11, dice.roll(0...23))
    let (stored, fresh) = (try summed.stats(since: start), try raw.stats(since: start))
    #expect(try summed.database.summedUntil > utc(2026, 1, 22) && fresh.pets[0].usual != nil)
    #expect(JSON.text(stored.pets) == JSON.text(fresh.pets))
  }

  @Test func aPetKeepsItsPastThroughRenamesButTheNextOneDoesNotGetIt() throws {
    let diary = try Diary(pets: ["Mia", "Tom"])
    try diary.live(days: 10, [("Mia", 9, 10), ("Tom", 9, 10), ("Tom", 12, 13)])
    for names in [["Mimi", "Tom"], ["Mimi", "Mia"]] {
      try diary.rename(to: names)
      try diary.live([])
    }
    try diary.live(days: 10, [])
    #expect(try diary.trips() == [10, 20])
    for names in [["Mimi"], [], ["Rex"]] {
      try diary.rename(to: names)
      try diary.live(days: 2, [])
    }
    try diary.live(days: 10, [("Rex", 9, 10)])
    #expect(try diary.trips() == [10])
  }

  @Test func aClockThatWasAheadSpoilsNoLaterDay() throws {
    let diary = try Diary(pets: ["Mia"])
    try diary.live(days: 5, [("Mia", 9, 10)])
    let rightTime = diary.now
    diary.now = rightTime + .days(30)
    try diary.live([])
    diary.now = rightTime
    try diary.live(days: 10, [("Mia", 9, 10)])
    #expect(try diary.trips() == [15])
  }

  @Test func aClockThatWasYearsBehindTakesNothingAway() throws {
    let diary = try Diary(pets: ["Mia"])
    try diary.live(days: 450, [("Mia", 9, 10)], keepsUp: false)
    try diary.keepUp()
    let rightTime = diary.now
    for wrong in [utc(1970, 1, 2), utc(2026, 1, 10)] {
      diary.now = wrong
      try diary.live(days: 3, [])
    }
    diary.now = rightTime
    try diary.live([("Mia", 9, 10)])
    #expect(try diary.trips() == [451])
  }

  @Test(arguments: [20, 300]) func aBootWithTheClockBehindChangesNoTotal(days: Int) throws {
    let diary = try Diary(pets: ["Mia"])
    try diary.live(days: 40, [("Mia", 9, 10)])
    let (before, rightTime) = (try diary.stats().lines, diary.now)
    (diary.now, diary.clockIsTrusted) = (rightTime - .days(days), false)
    try diary.live([("Mia", 3, 5)])
    (diary.now, diary.clockIsTrusted) = (rightTime, true)
    try diary.keepUp()
    #expect(try diary.stats().lines == before)
  }

  @Test(arguments: [20, 80]) func anOutageJustAfterAPassageIsAllDoubt(secondsAfterReading: Int) throws {
    let diary = try Diary(pets: ["Mia"])
    try diary.live(days: 20, [("Mia", 9, 10)])
    let (stop, mia) = (diary.now + .seconds(secondsAfterReading), diary.rules.roster[0])
    var memory = Memory()
    (memory.roster, memory.pets) = ([mia], [Memory.Resident(mia, at: .out, isCertain: true, since: stop)])
    var checkpoint = Checkpoint(memory, at: stop)
    checkpoint.sensors = [.flap]
    try diary.database.append(
      samples: [Sample(time: diary.now, light: 1, temperature: 1, isLocked: false)],
      records: [LogRecord(time: stop, entry: LogEntry(.passage, "", alert: .wentOut, pet: "Mia"))],
      checkpoints: [CheckpointRecord(time: stop, isBreak: false, checkpoint: checkpoint)])
    diary.now = diary.now + .days(14)
    try diary.live([])
    let pet = try diary.stats(since: stop - .hours(1)).pets[0]
    #expect(pet.total.outsideSeconds <= 60 && pet.total.doubtSeconds > 14 * 86_400 - 120 && pet.changes.isEmpty)
  }

  @Test func aHolidayDoesNotShortenAMonthsBar() {
    let month = Totals(outsideSeconds: 30 * 7200, watchedSeconds: 30 * 86_400)
    let withHoliday = Totals(outsideSeconds: 15 * 7200, awaySeconds: 15 * 86_400, watchedSeconds: 30 * 86_400)
    #expect([month, withHoliday].map(\.onADayAtHome.outsideSeconds) == [7200, 7200])
  }

  @Test func aGuestIsToldNothingOfTheDaysBeforeTheInvitation() throws {
    let diary = try Diary(pets: ["Mia"])
    try diary.live(days: 30, [("Mia", 1, 5), ("Mia", 9, 12)])
    try diary.live(days: 7, [])
    #expect(try diary.stats().pets[0].changes.map(\.measure) == [.trips, .outsideSeconds])
    #expect(try diary.stats().lines[3] == "In the last week Mia went out less often: 0 times a day, and usually 2.")
    let invited = utc(2026, 1, 30, 8)
    let pet = try diary.stats(since: invited, notBefore: invited).pets[0]
    #expect(pet.total.trips == 1 && pet.usual == nil && pet.changes.isEmpty)
  }

  /// In per cent of 1000 weeks. The cat has twenty chances a day to go out, for 10 to 90 minutes.
  @Test(arguments: [(25, 0...3), (5, 90...100)]) func aChangeIsToldAndChanceSeldomIs(
    chanceLately: Int, share: ClosedRange<Int>
  ) {
    var dice = Dice(seed: 1)
    let today = Day(number: 20_000)
    let told = (0..<1000).count { _ in
      let days = (1...HabitChange.daysNeeded).map { ago -> (Day, Totals) in
        let trips = (0..<20).count { _ in dice.chance(ago <= 7 ? chanceLately : 25) }
        let outside = (0..<trips).reduce(0) { sum, _ in sum + dice.roll(600...5400) }
        return (today + -ago, Totals(trips: trips, outsideSeconds: outside, watchedSeconds: 86_400))
      }
      return !HabitChange.find(in: Dictionary(uniqueKeysWithValues: days), before: today).isEmpty
    }
    #expect(share.contains(told / 10), "\(told)")
  }

  @Test func aDamagedCheckpointCostsOnlyItself() throws {
    let diary = try Diary(pets: ["Mia"])
    try diary.live(days: 5, [("Mia", 9, 10)], keepsUp: false)
    try diary.database.database.execute(
      "UPDATE checkpoints SET state = x'ff00ff' WHERE time = (SELECT max(time) FROM checkpoints)")
    try diary.keepUp()
    #expect(try diary.trips() == [5])
  }
}
