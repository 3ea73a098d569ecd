import DoorCore
import DoorProtocol
import DoorStats
import Timekeeping

/// Goes over the events of some days again, to find who was where.
extension HistoryDatabase {
  /// Readings come every minute.
  private static let longestPause: Span = .minutes(3)

  /// Enough to know how a period began, and to settle a doubt that it began in.
  static let leadIn: Span = .days(2)

  /// `pets` stand in where no checkpoint names them.
  func ledger(over period: Range<WallTime>, pets: [PetIdentity]) throws -> Ledger {
    var start = period.lowerBound - Self.leadIn
    // The daemon may have been down for longer than that.
    if let known = try timeOfCheckpoint(before: period.lowerBound) {
      // Its last reading, which may be older than its last checkpoint, shows when it stopped.
      let read = try database.integer("SELECT max(time) FROM readings WHERE time <= ?", [Self.value(known)])
      start = min(start, max(read.map(Self.time) ?? known, known - Self.longestPause))
    }
    let bounds = [Self.value(start), Self.value(period.upperBound)]
    let first = try database.integer("SELECT min(time) FROM checkpoints WHERE time BETWEEN ?1 AND ?2", bounds)
    var ledger = Ledger(
      pets: try first.flatMap { try checkpoint(at: Self.time($0)) }?.door.roster ?? pets,
      decision: try lastDecision(before: start), at: start)
    var bolt = try boltMarks(over: start..<period.upperBound)[...]
    // A checkpoint comes after the events that led to it, and has its outline in the place of an event's text.
    try database.forEachRow(
      """
      SELECT \(Self.eventColumns) FROM events WHERE time BETWEEN ?1 AND ?2
        AND (wanted IS NOT NULL OR kind = 'passage' OR trace LIKE 'pet %')
      UNION ALL SELECT time, \(Int.max), NULL, iif(is_break, NULL, outline), NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
        FROM checkpoints WHERE time BETWEEN ?1 AND ?2
      ORDER BY time, id
      """, bounds
    ) { row in
      let time = Self.time(row)
      while let mark = bolt.first, mark.time <= time { ledger.add(bolt.removeFirst()) }
      if row.integer(1) != .max {
        if let mark = Self.record(row).flatMap(Mark.init) { ledger.add(mark) }
      } else if row.text(3).map(ledger.agrees(withOutline:)) != true {
        for kind in try checkpoint(at: time)?.marks ?? [] { ledger.add(Mark(kind, at: time)) }
      }
    }
    for mark in bolt { ledger.add(mark) }
    return ledger
  }

  func boltMarks(over period: Range<WallTime>) throws -> [Mark] {
    let end = period.upperBound
    let bounds = [Self.value(period.lowerBound), Self.value(end)]
    var marks: [Mark] = []
    var last: (time: WallTime, isLocked: Bool)?
    try database.forEachRow("SELECT time, locked FROM readings WHERE time BETWEEN ?1 AND ?2", bounds) { row in
      let time = Self.time(row)
      let isLocked = row.integer(1) != 0
      let followsPause = last.map { time - $0.time > Self.longestPause } ?? false
      if followsPause, let last { marks.append(try silence(after: last.time)) }
      if followsPause || isLocked != last?.isLocked { marks.append(Mark(.bolt(isLocked: isLocked), at: time)) }
      last = (time, isLocked)
    }
    // Just after a restore, no reading has ended the pause yet.
    if let last, end - last.time > Self.longestPause { marks.append(try silence(after: last.time)) }
    return marks
  }

  /// It must follow the run's last checkpoint, which would otherwise be taken as true for the whole outage.
  private func silence(after lastReading: WallTime) throws -> Mark {
    let lastKnown = try timeOfCheckpoint(before: lastReading + Self.longestPause) ?? lastReading
    return Mark(.silence, at: max(lastReading + .minutes(1), lastKnown + .milliseconds(1)))
  }

  private func lastDecision(before time: WallTime) throws -> Decision? {
    try database.query(
      "SELECT \(Self.eventColumns) FROM events WHERE time < ? AND wanted IS NOT NULL ORDER BY time DESC, id DESC LIMIT 1",
      [Self.value(time)], Self.record
    ).first?.entry.decision
  }
}

extension Mark {
  init?(_ record: LogRecord) {
    let entry = record.entry
    if let decision = entry.decision {
      self.init(.decision(decision), at: record.time)
    } else if entry.alert?.isPassage == true {
      self.init(.passage(entry.alert == .wentOut ? .out : .home, pet: entry.pet), at: record.time)
    } else if entry.kind == .passage, entry.trace == nil {
      self.init(.lostTrack, at: record.time)
    } else if case .pet(let name, let place) = try? Command(entry.trace ?? "") {
      self.init(.correction(place, pet: name), at: record.time)
    } else {
      return nil
    }
  }
}
