import DoorCore
import DoorProtocol
import Timekeeping

/// An entry with its time.
public struct LogRecord: Equatable, Sendable {
  public let time: WallTime
  public let entry: LogEntry

  public init(time: WallTime, entry: LogEntry) {
    self.time = time
    self.entry = entry
  }
}

public struct CheckpointRecord: Equatable, Sendable {
  /// Where it stands among the events.
  public let time: WallTime
  /// The events before it do not lead to it.
  public let isBreak: Bool
  public let checkpoint: Checkpoint

  public init(time: WallTime, isBreak: Bool, checkpoint: Checkpoint) {
    self.time = time
    self.isBreak = isBreak
    self.checkpoint = checkpoint
  }
}

/// The readings, events and checkpoints in history.db. Every method blocks on the disk.
public final class HistoryDatabase {
  /// Where a page of results ended.
  public struct Cursor: Equatable, Sendable {
    fileprivate let time: Int
    fileprivate let id: Int

    public init(from start: WallTime) {
      time = start.sinceEpoch.milliseconds - 1
      id = .max
    }
    fileprivate init(_ row: Database.Row) {
      time = row.integer(0)
      id = row.integer(1)
    }
  }

  public enum TraceItem: Equatable, Sendable {
    case sample(Sample)
    case event(String, at: WallTime)

    public var time: WallTime {
      switch self {
      case .sample(let sample): sample.time
      case .event(_, let time): time
      }
    }
  }

  public static let version: Int = 2
  public static let daysKept: Int = 400
  static let mostEvents: Int = 500_000
  private static let mostCheckpoints: Int = 100_000
  private static let pageSize: Int = 200
  static let eventColumns: String = "time, id, kind, text, wanted, reason, fault, origin, alert, pet, trace, ends"
  static let checkpointsTable: String =
    "CREATE TABLE IF NOT EXISTS checkpoints (time INTEGER PRIMARY KEY, is_break INTEGER NOT NULL, state TEXT NOT NULL)"

  let database: Database

  /// `tracked` are the pets that the door last tracked, in case the history is too old to name them.
  public init(path: String, tracked: [PetIdentity] = []) throws {
    database = try Database(path: path)
    database.isCheckingFile = true
    let found = try database.query("PRAGMA user_version") { $0.integer(0) }.first ?? 0
    guard found <= Self.version else {
      throw DatabaseError(
        description: "\(path) has format version \(found), and this release reads \(Self.version)", isDamage: false)
    }
    // Small pages and rare checkpoints spare the SD card.
    try database.execute(
      "PRAGMA page_size = 1024; PRAGMA journal_mode = WAL; PRAGMA cache_size = -64; PRAGMA wal_autocheckpoint = 128")
    if found < 1 { try createTables() }
    try database.execute("SELECT time, light, temperature, locked FROM readings LIMIT 0")
    if found == 1 { try upgradeFromFormat1(tracked: tracked) }
    try database.execute("SELECT \(Self.eventColumns) FROM events LIMIT 0")
    try database.execute("SELECT time, is_break, state FROM checkpoints LIMIT 0")
    database.isCheckingFile = false
  }

  private func createTables() throws {
    try database.execute(
      """
      BEGIN;
      CREATE TABLE readings (time INTEGER PRIMARY KEY, light REAL, temperature REAL, locked INTEGER NOT NULL);
      CREATE TABLE events (
        id INTEGER PRIMARY KEY, time INTEGER NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL, wanted TEXT,
        reason TEXT, fault TEXT, origin TEXT, alert TEXT, pet TEXT, trace TEXT, ends TEXT);
      CREATE INDEX events_by_time ON events (time);
      \(Self.checkpointsTable);
      PRAGMA user_version = \(Self.version);
      COMMIT
      """)
  }

  public func append(samples: [Sample], records: [LogRecord], checkpoints: [CheckpointRecord] = []) throws {
    try transaction {
      try add(checkpoints)
      try database.execute(
        "INSERT OR REPLACE INTO readings VALUES (?, ?, ?, ?)",
        each: samples.map {
          [Self.value($0.time), .real($0.light), .real($0.temperature), .integer($0.isLocked ? 1 : 0)]
        })
      try database.execute(
        "INSERT INTO events (\(Self.eventColumns)) VALUES (?, NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        each: records.map { record in
          let entry = record.entry
          let texts = [
            entry.kind.rawValue, entry.text, entry.decision?.position.rawValue, entry.decision?.reason.rawValue,
            entry.fault?.rawValue, entry.origin, entry.alert?.rawValue, entry.pet, entry.trace, entry.ends?.rawValue,
          ]
          return [Self.value(record.time)] + texts.map(Database.Value.text)
        })
    }
  }

  func add(_ checkpoints: [CheckpointRecord]) throws {
    try database.execute(
      "INSERT INTO checkpoints VALUES (?1, ?2, ?3) ON CONFLICT (time) DO UPDATE SET is_break = is_break OR ?2, state = ?3",
      each: checkpoints.map { [Self.value($0.time), .integer($0.isBreak ? 1 : 0), .text(JSON.text($0.checkpoint))] })
  }

  /// Keeps today and the last 400 days on which the door ran. Counting such days, rather than going by
  /// the clock, means that a clock which jumps ahead deletes nothing.
  public func prune() throws {
    let oldest = try database.query(
      """
      WITH RECURSIVE days (start) AS (
        SELECT max(time) / ?1 * ?1 FROM readings
        UNION ALL SELECT (SELECT max(time) / ?1 * ?1 FROM readings WHERE time < start) FROM days WHERE start > 0)
      SELECT start FROM days WHERE start IS NOT NULL LIMIT 1 OFFSET ?2
      """, [.integer(Span.days(1).milliseconds), .integer(Self.daysKept)]
    ) { [Database.Value.integer($0.integer(0))] }
    try transaction {
      try database.execute("DELETE FROM readings WHERE time < ?", each: oldest)
      try database.execute("DELETE FROM events WHERE time < ?", each: oldest)
      try database.execute("DELETE FROM checkpoints WHERE time < ?", each: oldest)
      try database.execute(
        "DELETE FROM checkpoints WHERE time < (SELECT time FROM checkpoints ORDER BY time DESC LIMIT 1 OFFSET ?)",
        each: [[.integer(Self.mostCheckpoints)]])
      try database.execute(
        "DELETE FROM events WHERE id <= (SELECT max(id) FROM events) - ?", each: [[.integer(Self.mostEvents)]])
    }
  }

  /// A page of events, oldest first, and where the next begins; nil after the last.
  public func records(after cursor: Cursor) throws -> ([LogRecord], Cursor?) {
    try page(
      "SELECT \(Self.eventColumns) FROM events WHERE (time, id) > (?1, ?2) ORDER BY time, id", after: cursor,
      Self.record)
  }

  public func latestRecords(_ count: Int) throws -> [LogRecord] {
    try database.query(
      "SELECT \(Self.eventColumns) FROM events ORDER BY id DESC LIMIT ?", [.integer(count)], Self.record
    ).reversed()
  }

  /// Readings, and the events and states that `replay` needs, in order of time.
  public func trace(after cursor: Cursor) throws -> ([TraceItem], Cursor?) {
    try page(
      """
      SELECT time, 0 AS id, light, temperature, locked, NULL FROM readings WHERE time > ?1
      UNION ALL SELECT time, id, NULL, NULL, 0, trace FROM events WHERE (time, id) > (?1, ?2) AND trace IS NOT NULL
      UNION ALL SELECT time, \(Int.max), NULL, NULL, 0, 'state ' || state FROM checkpoints
        WHERE time >= ?1 AND (time > ?1 OR ?2 < \(Int.max)) AND is_break
      ORDER BY time, id
      """, after: cursor
    ) { row in row.text(5).map { .event($0, at: Self.time(row)) } ?? .sample(Self.sample(row)) }
  }

  /// The mean readings of each `step`, locked if the door was for most of it.
  public func means(over period: Range<WallTime>, step: Span) throws -> [Sample] {
    try database.query(
      """
      SELECT max(time), 0, avg(light), avg(temperature), avg(locked) >= 0.5 FROM readings
      WHERE time BETWEEN ?1 AND ?2 GROUP BY (time - ?1) / ?3
      """, [Self.value(period.lowerBound), Self.value(period.upperBound), .integer(step.milliseconds)], Self.sample)
  }

  public func releaseMemory() { database.releaseMemory() }

  private func page<Item>(_ sql: String, after cursor: Cursor, _ read: (Database.Row) -> Item?) throws -> (
    [Item], Cursor?
  ) {
    let rows = try database.query("\(sql) LIMIT \(Self.pageSize)", [.integer(cursor.time), .integer(cursor.id)]) {
      (read($0), Cursor($0))
    }
    return (rows.compactMap(\.0), rows.count == Self.pageSize ? rows.last?.1 : nil)
  }

  func transaction(_ body: () throws -> Void) throws {
    try database.execute("BEGIN")
    do {
      try body()
      try database.execute("COMMIT")
    } catch {
      try? database.execute("ROLLBACK")
      throw error
    }
  }

  static func value(_ time: WallTime) -> Database.Value { .integer(time.sinceEpoch.milliseconds) }

  static func time(_ row: Database.Row) -> WallTime {
    WallTime(sinceEpoch: Span.milliseconds(row.integer(0)).clamped(to: .zero ... .days(2_900_000)))
  }

  static func sample(_ row: Database.Row) -> Sample {
    Sample(time: time(row), light: row.real(2), temperature: row.real(3), isLocked: row.integer(4) != 0)
  }

  static func record(_ row: Database.Row) -> LogRecord? {
    guard let kind = row.text(2).flatMap(LogEntry.Kind.init), let text = row.text(3) else { return nil }
    let decision = row.text(4).flatMap(Position.init).flatMap { position in
      row.text(5).flatMap(Reason.init).map { Decision(position, $0) }
    }
    var entry = LogEntry(
      kind, text, decision: decision, fault: row.text(6).flatMap(Fault.init), origin: row.text(7),
      alert: row.text(8).flatMap(Alert.init), pet: row.text(9), trace: row.text(10))
    entry.ends = row.text(11).flatMap(Alert.init)
    return LogRecord(time: time(row), entry: entry)
  }
}
