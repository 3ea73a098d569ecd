import DoorCore
import DoorProtocol
import DoorStats
import Timekeeping

/// Brings an older history up to date. Opening it only makes room for today's tables, in one transaction. Its checkpoints
/// follow a few at a time, each batch in the space that the last has freed, so a kill or a full disk loses nothing.
extension HistoryDatabase {
  /// `tracked` are the pets that the door was tracking, for a history that does not name them.
  func upgrade(from version: Int, tracked: [PetIdentity]) throws {
    try transaction {
      if version == 1 { try database.execute("ALTER TABLE events ADD COLUMN ends TEXT") }
      // The first release had no checkpoints.
      try database.execute(
        """
        CREATE TABLE IF NOT EXISTS checkpoints (time INTEGER PRIMARY KEY, is_break INTEGER NOT NULL, state TEXT NOT NULL);
        ALTER TABLE checkpoints RENAME TO old_checkpoints;
        \(Self.checkpointTables);
        \(Self.totalsTables)
        """)
      if version == 1 { try addCheckpointsToEarlyEvents(tracked: tracked) }
      try database.execute("PRAGMA user_version = \(Self.version)")
    }
  }

  /// Returns false if none were left.
  func convertSomeCheckpoints() throws -> Bool {
    guard try database.integer("SELECT 1 FROM sqlite_master WHERE name = 'old_checkpoints'") != nil else {
      return false
    }
    let rows = try database.query("SELECT time, is_break, state FROM old_checkpoints ORDER BY time LIMIT 100") {
      (time: $0.integer(0), isBreak: $0.integer(1) != 0, text: $0.text(2) ?? "")
    }
    try transaction {
      guard let last = rows.last else { return try database.execute("DROP TABLE old_checkpoints") }
      try database.execute("DELETE FROM old_checkpoints WHERE time <= ?", each: [[.integer(last.time)]])
      for row in rows {
        // One that cannot be read is kept as it is.
        let checkpoint = Checkpoint(stored: row.text)
        try add(
          checkpoint.map { JSON.text($0) } ?? row.text, outline: checkpoint?.outline, isBreak: row.isBreak,
          at: Self.time(row.time))
      }
    }
    return true
  }

  /// The events from before the first checkpoint still tell the mode, and who was outside.
  private func addCheckpointsToEarlyEvents(tracked: [PetIdentity]) throws {
    let first = try database.query("SELECT time, state FROM old_checkpoints ORDER BY time LIMIT 1") {
      (time: Self.time($0), checkpoint: Checkpoint(stored: $0.text(1) ?? ""))
    }.first
    let pets = first?.checkpoint.map { $0.door.pets.map(\.identity) } ?? tracked
    let records = try database.query(
      """
      SELECT \(Self.eventColumns) FROM events WHERE time < ? AND (wanted IS NOT NULL OR kind = 'passage'
        OR trace LIKE 'pet %' OR trace = 'auto' OR trace LIKE 'lock%' OR trace LIKE 'unlock%') ORDER BY time, id
      """, [first.map { Self.value($0.time) } ?? .integer(.max)], Self.record)
    guard let start = records.first?.time, let end = records.last?.time else { return }
    var boltMarks = try boltMarks(over: start..<end)[...]
    var ledger = Ledger(pets: pets, decision: nil, at: start)
    var memory = Memory()
    memory.roster = first?.checkpoint?.door.roster ?? pets
    for record in records {
      while let mark = boltMarks.first, mark.time <= record.time { ledger.add(boltMarks.removeFirst()) }
      if let mark = Mark(record) { ledger.add(mark) }
      if !pets.isEmpty { ledger.household.remember(in: &memory) }
      memory.obey(record)
      let checkpoint = try checkpoint(of: memory, at: record.time)
      try add([CheckpointRecord(time: record.time, isBreak: false, checkpoint: checkpoint)])
    }
  }

  private func checkpoint(of memory: Memory, at time: WallTime) throws -> Checkpoint {
    let reading = try database.query(
      "SELECT time, 0, light, temperature, locked FROM readings WHERE time <= ? ORDER BY time DESC LIMIT 1",
      [Self.value(time)], Self.sample
    ).first
    var checkpoint = Checkpoint(memory, at: time)
    checkpoint.light = reading?.light
    checkpoint.celsius = reading?.temperature
    let fitted: [Fault: Bool] = [
      .light: reading?.light != nil, .temperature: reading?.temperature != nil, .flap: !memory.pets.isEmpty,
    ]
    checkpoint.sensors = Fault.allCases.filter { fitted[$0] == true }
    return checkpoint
  }
}

extension Memory {
  /// As the first release did, where a timed command replaced any other.
  fileprivate mutating func obey(_ record: LogRecord) {
    guard case .manual(let position, let until) = try? Command(record.entry.trace ?? "") else { return }
    if let position, case .after(let length) = until {
      timed = [Timed(position, period: Period(duration: length, end: record.time + length))]
    } else {
      manual = position
      timed = []
    }
  }
}
