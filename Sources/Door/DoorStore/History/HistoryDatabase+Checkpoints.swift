import DoorCore
import DoorProtocol
import DoorStats
import Timekeeping

/// The text of one checkpoint, against which the next few are compressed.
struct CheckpointBase {
  let time: WallTime
  let text: [UInt8]
  var uses: Int = 0

  /// A door changes little from one passage to the next, and ever more after that.
  static let mostUses: Int = 16
  /// No checkpoint is further than this from its base, so old bases can be deleted by their time alone.
  static let reach: Span = .days(2)
}

/// A checkpoint is a whole door as JSON, and there is one for each passage. So each is stored as what is new in it.
extension HistoryDatabase {
  static let checkpointTables: String = """
    CREATE TABLE bases (time INTEGER PRIMARY KEY, state BLOB NOT NULL);
    CREATE TABLE checkpoints (
      time INTEGER PRIMARY KEY, is_break INTEGER NOT NULL, outline TEXT, base INTEGER NOT NULL, state BLOB NOT NULL)
    """

  func add(_ checkpoints: [CheckpointRecord]) throws {
    for record in checkpoints {
      try add(
        JSON.text(record.checkpoint), outline: record.checkpoint.outline, isBreak: record.isBreak, at: record.time)
    }
  }

  func add(_ state: String, outline: String?, isBreak: Bool, at time: WallTime) throws {
    let text = Array(state.utf8)
    let base = try base(for: text, at: time)
    try database.execute(
      """
      INSERT INTO checkpoints VALUES (?1, ?2, ?3, ?4, ?5)
        ON CONFLICT (time) DO UPDATE SET is_break = is_break OR ?2, outline = ?3, base = ?4, state = ?5
      """,
      each: [
        [
          Self.value(time), .integer(isBreak ? 1 : 0), .text(outline), Self.value(base.time),
          .bytes(try Deflate.pack(text, like: base.text)),
        ]
      ])
  }

  /// Nil if it is damaged.
  func checkpointText(at time: WallTime) throws -> String? {
    try database.query(
      "SELECT checkpoints.state, bases.state FROM checkpoints JOIN bases ON bases.time = base WHERE checkpoints.time = ?",
      [Self.value(time)]
    ) { row in
      Deflate.unpack(row.bytes(1)).flatMap { Deflate.unpack(row.bytes(0), like: $0) }.map {
        String(decoding: $0, as: UTF8.self)
      }
    }.first
  }

  func checkpoint(at time: WallTime) throws -> Checkpoint? {
    try checkpointText(at: time).flatMap { try? JSON.decode(Checkpoint.self, from: $0) }
  }

  func timeOfCheckpoint(before time: WallTime) throws -> WallTime? {
    try database.integer("SELECT max(time) FROM checkpoints WHERE time < ?", [Self.value(time)]).map(Self.time)
  }

  /// The state for a trace to begin with. Nil if nothing is stored from before then, or if the daemon was down, because
  /// the trace then begins with the state in which it came back.
  public func checkpoint(before time: WallTime) throws -> Checkpoint? {
    if case .event(let first, _) = try trace(after: Cursor(from: time)).0.first, first.hasPrefix("state ") {
      return nil
    }
    return try timeOfCheckpoint(before: time).flatMap(checkpoint(at:))
  }

  private func base(for text: [UInt8], at time: WallTime) throws -> CheckpointBase {
    if let known = base, known.uses < CheckpointBase.mostUses, (time - known.time).magnitude <= CheckpointBase.reach {
      base?.uses += 1
      return known
    }
    // A base that has this time already may be in use, so it stays.
    try database.execute(
      "INSERT OR IGNORE INTO bases VALUES (?, ?)", each: [[Self.value(time), .bytes(try Deflate.pack(text))]])
    let stored = try database.query("SELECT state FROM bases WHERE time = ?", [Self.value(time)]) {
      Deflate.unpack($0.bytes(0))
    }
    let new = CheckpointBase(time: time, text: stored.first ?? [])
    base = new
    return new
  }
}
