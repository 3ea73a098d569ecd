import DoorCore
import DoorProtocol
import DoorStats
import Timekeeping

/// What the door knew at an earlier time, and what came of it.
extension HistoryDatabase {
  /// Readings come every minute.
  private static let longestPause: Span = .minutes(3)

  /// It reads far enough back to know how the period began. `pets` stand in where no checkpoint names them.
  public func ledger(over period: Range<WallTime>, pets: [PetIdentity]) throws -> Ledger {
    let start = period.lowerBound - .days(2)
    let bounds = [Self.value(start), Self.value(period.upperBound)]
    let events = try database.query(
      """
      SELECT \(Self.eventColumns) FROM events WHERE time BETWEEN ?1 AND ?2
        AND (wanted IS NOT NULL OR kind = 'passage' OR trace LIKE 'pet %') ORDER BY time, id
      """, bounds
    ) { Self.record($0).flatMap(Mark.init) }
    let checkpoints = try database.query("SELECT time, state FROM checkpoints WHERE time BETWEEN ?1 AND ?2", bounds) {
      row in
      Self.checkpoint(row.text(1)).map { found in
        let isTracked = found.sensors.contains(.flap)
        let pets = Mark.Kind.checkpoint(
          pets: found.door.roster, tracked: isTracked ? found.door.pets : [],
          doubt: isTracked ? found.door.tracking?.doubt : nil)
        return [pets, .away(found.door.away != nil)].map { Mark($0, at: Self.time(row)) }
      }
    }.flatMap { $0 }
    var first = pets
    if case .checkpoint(let named, _, _) = checkpoints.first?.kind { first = named }
    var ledger = Ledger(
      pets: first, decision: try lastEvent(before: start, where: "wanted IS NOT NULL")?.entry.decision, at: start)
    // The sort is stable, so a checkpoint stays after the events that led to it.
    for mark in (try boltMarks(over: start..<period.upperBound) + events + checkpoints).sorted(by: {
      $0.time < $1.time
    }) { ledger.add(mark) }
    return ledger
  }

  /// The state for a trace to begin with. Nil if nothing is stored from before then, or if the daemon was down, because
  /// the trace then begins with the state in which it came back.
  public func checkpoint(before time: WallTime) throws -> Checkpoint? {
    if case .event(let first, _) = try trace(after: Cursor(from: time)).0.first, first.hasPrefix("state ") {
      return nil
    }
    return try database.query(
      "SELECT state FROM checkpoints WHERE time < ? ORDER BY time DESC LIMIT 1", [Self.value(time)]
    ) { Self.checkpoint($0.text(0)) }.first
  }

  func boltMarks(over period: Range<WallTime>) throws -> [Mark] {
    let end = period.upperBound
    let bounds = [Self.value(period.lowerBound), Self.value(end)]
    var marks: [Mark] = []
    var last: (time: WallTime, isLocked: Bool)?
    _ = try database.query("SELECT time, locked FROM readings WHERE time BETWEEN ?1 AND ?2", bounds) { row -> Mark? in
      let time = Self.time(row)
      let isLocked = row.integer(1) != 0
      let followsPause = last.map { time - $0.time > Self.longestPause } ?? false
      if followsPause, let last { marks.append(Mark(.silence, at: last.time + .minutes(1))) }
      if followsPause || isLocked != last?.isLocked { marks.append(Mark(.bolt(isLocked: isLocked), at: time)) }
      last = (time, isLocked)
      return nil
    }
    // Just after a restore, no reading has ended the pause yet.
    if let last, end - last.time > Self.longestPause { marks.append(Mark(.silence, at: last.time + .minutes(1))) }
    return marks
  }

  private func lastEvent(before time: WallTime, where condition: StaticString) throws -> LogRecord? {
    try database.query(
      "SELECT \(Self.eventColumns) FROM events WHERE time < ? AND \(condition) ORDER BY time DESC, id DESC LIMIT 1",
      [Self.value(time)], Self.record
    ).first
  }

  static func checkpoint(_ text: String?) -> Checkpoint? { try? JSON.decode(Checkpoint.self, from: text ?? "") }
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
