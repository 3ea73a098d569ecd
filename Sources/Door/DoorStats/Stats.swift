import DoorProtocol
import Timekeeping

/// What `stats --json` prints, with its keys in snake case. Each pet's outings are added as they are sent.
public struct Stats: Sendable {
  /// The totals of a day, or of a month.
  public struct Row: Encodable, Sendable {
    /// Such as 2026-03-01, or 2026-03.
    public let date: String
    public var totals: Totals

    public init(date: String, totals: Totals) {
      self.date = date
      self.totals = totals
    }

    public func encode(to encoder: any Encoder) throws {
      try totals.encode(to: encoder)
      var more = encoder.container(keyedBy: Keys.self)
      try more.encode(date, forKey: .date)
    }

    private enum Keys: CodingKey { case date }
  }

  public struct Pet: Encodable, Sendable {
    public let name: String
    public let total: Totals
    /// The four weeks before, scaled to the length of this period, both without any time away. The longest is that
    /// of all four.
    @Nullable public var usual: Totals?
    public let changes: [HabitChange]
    /// The latest `mostDays`.
    public let days: [Row]
    public let months: [Row]
  }

  public let from: String
  public let to: String
  /// Empty without flap switches.
  public let pets: [Pet]
  public let lockedSeconds: [String: Int]
  /// The day of the last of each pet's `days`.
  public let today: Day

  public static let mostDays: Int = 800
}
