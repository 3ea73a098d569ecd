import DoorCore
import DoorProtocol
import Timekeeping

/// What `stats --json` prints, with its keys in snake case.
public struct Stats: Encodable, Sendable {
  public struct Totals: Codable, Equatable, Sendable {
    public var trips: Int = 0
    public var outsideSeconds: Int = 0
    public var doubtSeconds: Int = 0
    /// Of the outings that began in this time, whole.
    public var longestSeconds: Int = 0
    /// With its owner.
    public var awaySeconds: Int = 0
  }

  public struct Spell: Encodable, Sendable {
    public let from: String
    public let to: String
    public let doubt: Bool
  }

  public struct PetDay: Encodable, Sendable {
    public let day: Day
    public let totals: Totals

    public func encode(to encoder: any Encoder) throws {
      try totals.encode(to: encoder)
      var more = encoder.container(keyedBy: Keys.self)
      try more.encode(day.iso, forKey: .date)
    }

    private enum Keys: CodingKey { case date }
  }

  public struct Pet: Encodable, Sendable {
    public let name: String
    public let total: Totals
    /// The four weeks before, scaled to the length of this period, both without any time away. The longest is that
    /// of all four.
    @Nullable public var usual: Totals?
    public let days: [PetDay]
    public let outings: [Spell]
  }

  public let from: String
  public let to: String
  /// Empty without flap switches.
  public let pets: [Pet]
  public let lockedSeconds: [String: Int]

  /// How much history before a period is needed for it.
  public static let usualLength: Span = .days(28)
  private static let shortestUsual: Span = .days(7)

  public init(_ open: Ledger, pets tracked: [PetIdentity], over asked: Range<WallTime>, in zone: Zone) {
    var ledger = open
    let end = asked.upperBound
    ledger.rename(to: tracked, at: end)
    ledger.close(at: end)
    let period = asked.clamped(to: min(ledger.firstMark ?? end, end)..<end)
    from = zone.iso(period.lowerBound)
    to = zone.iso(end)
    pets = ledger.diaries.map { Self.pet($0, over: period, away: ledger.away, in: zone) }
    let parts = ledger.locked.map { ($0.reason.rawValue, $0.period.clamped(to: period).length) }
    lockedSeconds = Dictionary(parts, uniquingKeysWith: +).mapValues(\.seconds).filter { $0.value > 0 }
  }

  private static func pet(_ diary: PetDiary, over whole: Range<WallTime>, away: [Range<WallTime>], in zone: Zone)
    -> Pet
  {
    func totals(over period: Range<WallTime>) -> Totals {
      var totals = Self.totals(of: diary, over: period)
      totals.awaySeconds = away.reduce(0) { $0 + $1.clamped(to: period).length.seconds }
      return totals
    }
    let start = min(diary.trackedSince ?? whole.upperBound, whole.upperBound)
    let period = whole.clamped(to: start..<whole.upperBound)
    // A clock that was decades out must not make a row for each day.
    let last = zone.local(period.upperBound).day.number
    let days = (min(max(zone.local(period.lowerBound).day.number, last - 800), last)...last).map(Day.init).map { day in
      let midnight = zone.moment(on: day, at: .zero)
      let hours = midnight..<max(zone.moment(on: day + 1, at: .zero), midnight)
      return PetDay(day: day, totals: totals(over: hours.clamped(to: period)))
    }
    let before = (period.lowerBound - usualLength..<period.lowerBound).clamped(to: start..<whole.upperBound)
    var usual: Totals?
    let (total, found) = (totals(over: period), totals(over: before))
    let secondsAtHome = before.length.seconds - found.awaySeconds
    if secondsAtHome >= shortestUsual.seconds {
      func scaled(_ count: Int) -> Int {
        Int(Double(count) * Double(period.length.seconds - total.awaySeconds) / Double(secondsAtHome) + 0.5)
      }
      usual = Totals(
        trips: scaled(found.trips), outsideSeconds: scaled(found.outsideSeconds),
        doubtSeconds: scaled(found.doubtSeconds), longestSeconds: found.longestSeconds)
    }
    let outings = diary.spells.filter { $0.period.overlaps(period) }.map {
      Spell(from: zone.iso($0.period.lowerBound), to: zone.iso($0.period.upperBound), doubt: $0.isDoubtful)
    }
    return Pet(
      name: diary.identity.name, total: total, usual: usual, days: days, outings: outings)
  }

  private static func totals(of diary: PetDiary, over period: Range<WallTime>) -> Totals {
    var outside = Span.zero
    var doubt = Span.zero
    var longest = Span.zero
    for spell in diary.spells where spell.period.overlaps(period) {
      let part = spell.period.clamped(to: period).length
      if spell.isDoubtful { doubt = doubt + part } else { outside = outside + part }
      if !spell.isDoubtful, period.contains(spell.period.lowerBound) { longest = max(longest, spell.period.length) }
    }
    return Totals(
      trips: diary.trips.count(where: period.contains), outsideSeconds: outside.seconds, doubtSeconds: doubt.seconds,
      longestSeconds: longest.seconds)
  }
}

extension Ledger {
  /// Tells whether an event's name, at its time, meant the pet that is now called this.
  public func recogniser(of name: String, among pets: [PetIdentity], at now: WallTime)
    -> @Sendable (String, WallTime) -> Bool
  {
    var ledger = self
    ledger.rename(to: pets, at: now)
    let former = ledger.diaries.first { $0.identity.name == name }?.formerNames ?? []
    return { recorded, time in recorded == former.first { time <= $0.until }?.name ?? name }
  }
}
