import DoorCore
import DoorStats
import Timekeeping

/// Each day's totals, which outlast the events that they were worked out from.
extension HistoryDatabase {
  static let totalsTables: String = """
    CREATE TABLE days (start INTEGER PRIMARY KEY, finish INTEGER NOT NULL, day INTEGER NOT NULL);
    CREATE TABLE pet_days (
      start INTEGER, pet INTEGER, trips INTEGER, outside INTEGER, doubt INTEGER, longest INTEGER, away INTEGER,
      watched INTEGER, PRIMARY KEY (start, pet)) WITHOUT ROWID;
    CREATE TABLE locked_days (start INTEGER, reason TEXT, seconds INTEGER, PRIMARY KEY (start, reason)) WITHOUT ROWID;
    CREATE TABLE outings (pet INTEGER, finish INTEGER, start INTEGER, doubt INTEGER, PRIMARY KEY (pet, finish)) WITHOUT ROWID;
    CREATE TABLE pet_names (pet INTEGER NOT NULL, since INTEGER NOT NULL, name TEXT NOT NULL, tag TEXT);
    CREATE TABLE progress (summed_until INTEGER NOT NULL, pruned_before INTEGER NOT NULL);
    INSERT INTO progress VALUES (0, 0)
    """

  /// A day is summed up only this long after its end, because the next morning may show who was out in the night.
  private static let settling: Span = .days(1)
  private static let daysAtOnce: Int = 7

  /// The totals before this time are final.
  var summedUntil: WallTime {
    get throws { Self.time(try database.integer("SELECT summed_until FROM progress") ?? 0) }
  }

  /// The totals before this time could not be worked out again.
  var wholeSince: WallTime {
    get throws { Self.time(try database.integer("SELECT pruned_before FROM progress") ?? 0) + Self.leadIn }
  }

  /// A clock that ran ahead has had days summed up before they came. `now` must be right.
  func reopenDaysToCome(at now: WallTime) throws {
    guard try now < summedUntil, try now >= wholeSince else { return }
    let time = max(now - Self.leadIn, try wholeSince)
    let start = try database.integer("SELECT max(start) FROM days WHERE start <= ?", [Self.value(time)]).map(Self.time)
    try markSummed(until: start.flatMap { time - $0 <= .days(2) ? $0 : nil } ?? time)
  }

  /// Where the days begin that have no totals yet. Nil if nothing has been stored since.
  func firstUnsummed() throws -> WallTime? {
    let done = try summedUntil
    let firsts = try ["readings", "events", "checkpoints"].compactMap {
      try database.integer("SELECT min(time) FROM \($0) WHERE time >= ?", [Self.value(done)]).map(Self.time)
    }
    // Days on which the daemon was down count too, unless they are so many that it was the clock that jumped.
    return firsts.min().map { $0 - done <= .days(Self.daysKept) ? done : $0 }
  }

  /// Returns false if no day was ready. `pets` stand in where no checkpoint names them.
  func sumUpSomeDays(at now: WallTime, in zone: Zone, pets: [PetIdentity]) throws -> Bool {
    let lastMidnight = zone.moment(on: zone.local(now - Self.settling).day, at: .zero)
    guard let start = try firstUnsummed(), start < lastMidnight else { return false }
    let end = min(zone.moment(on: zone.local(start).day + Self.daysAtOnce, at: .zero), lastMidnight)
    var register = PetRegister(entries: try register().entries.filter { $0.since < start })
    let summary = Summary(
      of: try ledger(over: start..<end + Self.settling, pets: pets), until: end + Self.settling,
      in: DayRecord.blanks(over: start..<end, in: zone), register: &register)
    try transaction {
      try replaceDays(over: start..<end, with: summary.days)
      try replaceOutings(over: start..<end, with: summary)
      try database.execute("DELETE FROM pet_names WHERE since >= ?", each: [[Self.value(start)]])
      try database.execute(
        "INSERT INTO pet_names VALUES (?, ?, ?, ?)",
        each: register.entries.filter { $0.since >= start }.map {
          [.integer($0.pet), Self.value($0.since), .text($0.identity.name), .text($0.identity.tag)]
        })
      try markSummed(until: end)
    }
    return true
  }

  func register() throws -> PetRegister {
    let entries = try database.query("SELECT since, pet, name, tag FROM pet_names ORDER BY since, rowid") { row in
      row.text(2).map {
        PetRegister.Entry(
          pet: Self.count(row, 1), since: Self.time(row), identity: PetIdentity(name: $0, tag: row.text(3)))
      }
    }
    return PetRegister(entries: entries)
  }

  /// Those that lie wholly in the period, oldest first.
  func forEachDay(in period: Range<WallTime>, _ take: (DayRecord) throws -> Void) throws {
    var record: DayRecord?
    // A day's own row comes first, then its pets, and then its reasons for locking.
    try database.forEachRow(
      """
      SELECT start, 0 AS kind, finish, day, 0, 0, 0, 0, 0 FROM days WHERE start >= ?1 AND start < ?2
      UNION ALL SELECT start, 1, pet, trips, outside, doubt, longest, away, watched FROM pet_days WHERE start >= ?1 AND start < ?2
      UNION ALL SELECT start, 2, reason, seconds, 0, 0, 0, 0, 0 FROM locked_days WHERE start >= ?1 AND start < ?2
      ORDER BY start, kind
      """, [Self.value(period.lowerBound), Self.value(period.upperBound)]
    ) { row in
      switch row.integer(1) {
      case 0:
        if let record { try take(record) }
        let (start, finish) = (Self.time(row), Self.time(row.integer(2)))
        record =
          start < finish && finish <= period.upperBound
          ? DayRecord(day: Day(number: Self.count(row, 3)), period: start..<finish) : nil
      case 1:
        record?.pets[row.integer(2)] = Totals(
          trips: Self.count(row, 3), outsideSeconds: Self.count(row, 4), doubtSeconds: Self.count(row, 5),
          longestSeconds: Self.count(row, 6), awaySeconds: Self.count(row, 7), watchedSeconds: Self.count(row, 8))
      default: record?.lockedSeconds[row.text(2) ?? ""] = Self.count(row, 3)
      }
    }
    if let record { try take(record) }
  }

  /// The first few of a pet's outings that end after one time and by another.
  public func outings(of pet: Int, after start: WallTime, until end: WallTime) throws -> [Outing] {
    try database.query(
      "SELECT start, finish, doubt FROM outings WHERE pet = ? AND finish > ? AND finish <= ? ORDER BY finish LIMIT 500",
      [.integer(pet), Self.value(start), Self.value(end)]
    ) { row in
      let finish = Self.time(row.integer(1))
      return Outing(pet: pet, period: min(Self.time(row), finish)..<finish, isDoubtful: row.integer(2) != 0)
    }
  }

  private func markSummed(until time: WallTime) throws {
    try database.execute("UPDATE progress SET summed_until = ?", each: [[Self.value(time)]])
  }

  private func replaceDays(over period: Range<WallTime>, with days: [DayRecord]) throws {
    for table in ["days", "pet_days", "locked_days"] {
      try database.execute(
        "DELETE FROM \(table) WHERE start >= ? AND start < ?",
        each: [[Self.value(period.lowerBound), Self.value(period.upperBound)]])
    }
    for record in days {
      let start = Self.value(record.period.lowerBound)
      try database.execute(
        "INSERT INTO days VALUES (?, ?, ?)",
        each: [[start, Self.value(record.period.upperBound), .integer(record.day.number)]])
      try database.execute(
        "INSERT INTO pet_days VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        each: record.pets.map { pet, own in
          let counts = [
            pet, own.trips, own.outsideSeconds, own.doubtSeconds, own.longestSeconds, own.awaySeconds,
            own.watchedSeconds,
          ]
          return [start] + counts.map(Database.Value.integer)
        })
      try database.execute(
        "INSERT INTO locked_days VALUES (?, ?, ?)", each: record.lockedSeconds.map { [start, .text($0), .integer($1)] })
    }
  }

  private func replaceOutings(over period: Range<WallTime>, with summary: Summary) throws {
    try database.execute(
      "DELETE FROM outings WHERE pet IN (SELECT pet FROM pet_names) AND finish > ? AND finish <= ?",
      each: [[Self.value(period.lowerBound), Self.value(period.upperBound)]])
    try database.execute(
      "INSERT OR REPLACE INTO outings VALUES (?, ?, ?, ?)",
      each: summary.outings.map {
        [
          .integer($0.pet), Self.value($0.period.upperBound), Self.value($0.period.lowerBound),
          .integer($0.isDoubtful ? 1 : 0),
        ]
      })
    try database.execute(
      "UPDATE pet_days SET longest = max(longest, ?1) WHERE pet = ?2 AND start = (SELECT max(start) FROM days WHERE start <= ?3)",
      each: summary.earlierOutings.map {
        [.integer($0.period.length.seconds), .integer($0.pet), Self.value($0.period.lowerBound)]
      })
  }

  /// A damaged number must not overflow a sum.
  private static func count(_ row: Database.Row, _ column: Int32) -> Int { min(max(row.integer(column), 0), 1 << 31) }
}
