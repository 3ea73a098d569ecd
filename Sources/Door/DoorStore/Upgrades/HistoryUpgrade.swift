import DoorCore
import DoorProtocol
import DoorStats
import Timekeeping

/// Brings a history of format 1 up to date. It is one transaction, so a kill or a full disk leaves the file as it was.
extension HistoryDatabase {
  /// `tracked` are the pets that the door was tracking, for a history that does not name them.
  func upgradeFromFormat1(tracked: [PetIdentity]) throws {
    try transaction {
      try database.execute("ALTER TABLE events ADD COLUMN ends TEXT")
      // The first release had no checkpoints.
      try database.execute(Self.checkpointsTable)
      try convertCheckpoints()
      try addCheckpointsToEarlyEvents(tracked: tracked)
      try database.execute("PRAGMA user_version = \(Self.version)")
    }
  }

  /// A few at a time, because there can be more of them than a Pi has memory for.
  private func convertCheckpoints() throws {
    var last = Int.min
    while true {
      let rows = try database.query(
        "SELECT time, state FROM checkpoints WHERE time > ? ORDER BY time LIMIT 100", [.integer(last)]
      ) { (time: $0.integer(0), checkpoint: Checkpoint(stored: $0.text(1) ?? "")) }
      guard let end = rows.last?.time else { return }
      try database.execute(
        "UPDATE checkpoints SET state = ? WHERE time = ?",
        each: rows.compactMap { row in row.checkpoint.map { [.text(JSON.text($0)), .integer(row.time)] } })
      last = end
    }
  }

  /// The events from before the first checkpoint still tell the mode, and who was outside.
  private func addCheckpointsToEarlyEvents(tracked: [PetIdentity]) throws {
    let first = try database.query("SELECT time, state FROM checkpoints ORDER BY time LIMIT 1") {
      (time: Self.time($0), checkpoint: Self.checkpoint($0.text(1)))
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
