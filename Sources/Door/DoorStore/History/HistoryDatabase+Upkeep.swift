import DoorCore
import Timekeeping

/// What history needs to know of the door to sum up its days.
public struct UpkeepContext: Sendable {
  public let now: WallTime
  /// Otherwise the clock may be behind, which must not undo any day's totals.
  public let isClockSettled: Bool
  public let zone: Zone
  public let pets: [PetIdentity]

  public init(now: Moment, zone: Zone, pets: [PetIdentity]) {
    self.now = now.wall
    // A Pi that has not been told the time in a day has to go by what it has.
    isClockSettled = now.clockIsTrusted || now.uptime > .zero + .days(1)
    self.zone = zone
    self.pets = pets
  }
}

/// The work that history does by itself, in steps that are short, and that a kill or a full disk can only undo whole.
extension HistoryDatabase {
  public static let daysKept: Int = 400
  static let mostEvents: Int = 500_000
  private static let mostCheckpoints: Int = 100_000

  /// Returns false once all is converted and summed up.
  public func catchUpOneStep(_ context: UpkeepContext) throws -> Bool {
    if context.isClockSettled { try reopenDaysToCome(at: context.now) }
    return try convertSomeCheckpoints() || sumUpSomeDays(at: context.now, in: context.zone, pets: context.pets)
  }

  /// Keeps the details of today and of the last 400 days on which the door ran. Counting such days, rather than going by
  /// the clock, means that a clock which jumps ahead deletes nothing.
  public func prune() throws {
    let limits = [
      try database.integer(
        """
        WITH RECURSIVE ran (start) AS (
          SELECT max(time) / ?1 * ?1 FROM readings
          UNION ALL SELECT (SELECT max(time) / ?1 * ?1 FROM readings WHERE time < start) FROM ran WHERE start > 0)
        SELECT start FROM ran WHERE start IS NOT NULL LIMIT 1 OFFSET ?2
        """, [.integer(Span.days(1).milliseconds), .integer(Self.daysKept)]),
      try database.integer(
        "SELECT time FROM checkpoints ORDER BY time DESC LIMIT 1 OFFSET ?", [.integer(Self.mostCheckpoints)]),
      try database.integer(
        "SELECT max(time) FROM events WHERE id <= (SELECT max(id) FROM events) - ?", [.integer(Self.mostEvents)]),
    ]
    let oldest = limits[0].map { [[Database.Value.integer($0)]] } ?? []
    guard let newest = limits.compactMap({ $0 }).max() else { return }
    base = nil
    try transaction {
      try database.execute("DELETE FROM readings WHERE time < ?", each: oldest)
      try database.execute("DELETE FROM events WHERE time < ?", each: oldest)
      try database.execute("DELETE FROM outings WHERE pet IN (SELECT pet FROM pet_names) AND finish < ?", each: oldest)
      try database.execute(
        "DELETE FROM checkpoints WHERE time < ?", each: limits[...1].compactMap { $0.map { [.integer($0)] } })
      try database.execute(
        "DELETE FROM bases WHERE time < (SELECT min(time) FROM checkpoints) - ?",
        each: [[.integer(CheckpointBase.reach.milliseconds)]])
      try database.execute(
        "DELETE FROM events WHERE id <= (SELECT max(id) FROM events) - ?", each: [[.integer(Self.mostEvents)]])
      try database.execute("UPDATE progress SET pruned_before = ?", each: [[.integer(newest)]])
    }
  }

  /// Gives the card back what a conversion has freed. That needs room for a copy, and without it the space is simply reused.
  func shrinkIfMostlyEmpty() {
    guard let free = try? database.integer("PRAGMA freelist_count"),
      let all = try? database.integer("PRAGMA page_count"),
      free > max(all / 4, 1024)
    else { return }
    try? database.execute("VACUUM")
    try? database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
  }
}
