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

/// The readings, events, checkpoints and days' totals in history.db. Every method blocks on the disk.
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

  public static let version: Int = 3
  private static let pageSize: Int = 200
  static let eventColumns: String = "time, id, kind, text, wanted, reason, fault, origin, alert, pet, trace, ends"

  let database: Database
  /// What the next checkpoints are packed against.
  var base: CheckpointBase?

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
    // The log would otherwise stay as large as its largest transaction.
    try database.execute("PRAGMA journal_size_limit = 1048576")
    if found < 1 { try createTables() }
    try database.execute("SELECT time, light, temperature, locked FROM readings LIMIT 0")
    if (1..<Self.version).contains(found) { try upgrade(from: found, tracked: tracked) }
    try database.execute("SELECT \(Self.eventColumns) FROM events LIMIT 0")
    try database.execute(
      "SELECT * FROM checkpoints, bases, days, pet_days, locked_days, outings, pet_names, progress LIMIT 0")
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
      \(Self.checkpointTables);
      \(Self.totalsTables);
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
    // A page ends by its 200th reading. Without that bound, each would search the rest of history for its events.
    let end =
      "coalesce((SELECT time FROM readings WHERE time > ?1 ORDER BY time LIMIT 1 OFFSET \(Self.pageSize)), \(Int.max))"
    return try page(
      """
      SELECT time, 0 AS id, light, temperature, locked, NULL FROM readings WHERE time > ?1
      UNION ALL SELECT time, id, NULL, NULL, 0, trace FROM events
        WHERE (time, id) > (?1, ?2) AND time <= \(end) AND trace IS NOT NULL
      UNION ALL SELECT time, \(Int.max), NULL, NULL, 0, NULL FROM checkpoints
        WHERE time BETWEEN ?1 AND \(end) AND (time > ?1 OR ?2 < \(Int.max)) AND is_break
      ORDER BY time, id
      """, after: cursor
    ) { row in
      let time = Self.time(row)
      guard row.integer(1) != .max else { return try checkpointText(at: time).map { .event("state " + $0, at: time) } }
      return row.text(5).map { .event($0, at: time) } ?? .sample(Self.sample(row))
    }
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

  private func page<Item>(_ sql: String, after cursor: Cursor, _ read: (Database.Row) throws -> Item?) throws -> (
    [Item], Cursor?
  ) {
    var rows: [(Item?, Cursor)] = []
    try database.forEachRow("\(sql) LIMIT \(Self.pageSize)", [.integer(cursor.time), .integer(cursor.id)]) {
      rows.append((try read($0), Cursor($0)))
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
      base = nil
      throw error
    }
  }

  static func value(_ time: WallTime) -> Database.Value { .integer(time.sinceEpoch.milliseconds) }

  static func time(_ row: Database.Row) -> WallTime { time(row.integer(0)) }

  static func time(_ stored: Int) -> WallTime {
    WallTime(sinceEpoch: Span.milliseconds(stored).clamped(to: .zero ... .days(2_900_000)))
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
