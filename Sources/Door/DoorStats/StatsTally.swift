import Timekeeping

/// Adds up day records as they come, oldest first, so that fifteen years need little more memory than one.
public struct StatsTally {
  private struct PetTally {
    let name: String
    var total: Totals = Totals()
    var before: Totals = Totals()
    var watchedFrom: (time: WallTime, day: Day)?
    var days: [Day: Totals] = [:]
    var months: [Stats.Row] = []
    /// Whole days, even where the period begins inside one.
    var lately: [Day: Totals] = [:]
  }

  private let period: Range<WallTime>
  private let zone: Zone
  private let today: Day
  private let numbers: [Int?]
  private var pets: [PetTally]
  private var lockedSeconds: [String: Int] = [:]
  private var from: WallTime?

  private static let usualLength: Span = .days(28)
  private static let shortestUsual: Span = .days(7)

  /// Each pet comes with its number in `PetRegister`.
  public init(over period: Range<WallTime>, pets: [(name: String, number: Int?)], in zone: Zone) {
    self.period = period
    self.zone = zone
    today = zone.local(period.upperBound).day
    numbers = pets.map(\.number)
    self.pets = pets.map { PetTally(name: $0.name) }
  }

  /// Records from before this make no difference.
  public var start: WallTime { min(startOfUsual, zone.moment(on: today + -HabitChange.daysNeeded, at: .zero)) }

  /// An hour more lets in a first day that summer time has shifted.
  private var startOfUsual: WallTime { period.lowerBound - Self.usualLength - .hours(1) }

  /// A record must lie wholly before the period's start, or wholly after it.
  public mutating func add(_ record: DayRecord) {
    let isInPeriod = record.period.lowerBound >= period.lowerBound
    let month = String(record.day.iso.dropLast(3))
    let age = today.number - record.day.number
    if isInPeriod {
      from = from ?? record.period.lowerBound
      lockedSeconds.merge(record.lockedSeconds, uniquingKeysWith: +)
    }
    for index in pets.indices {
      guard let totals = numbers[index].flatMap({ record.pets[$0] }) else { continue }
      if pets[index].watchedFrom == nil {
        pets[index].watchedFrom = (record.period.upperBound - .seconds(totals.watchedSeconds), record.day)
      }
      if age <= HabitChange.daysNeeded { pets[index].lately[record.day, default: Totals()].add(totals) }
      guard isInPeriod else {
        if record.period.lowerBound >= startOfUsual { pets[index].before.add(totals) }
        continue
      }
      pets[index].total.add(totals)
      if age <= Stats.mostDays { pets[index].days[record.day, default: Totals()].add(totals) }
      if pets[index].months.last?.date != month { pets[index].months.append(Stats.Row(date: month, totals: Totals())) }
      pets[index].months[pets[index].months.count - 1].totals.add(totals)
    }
  }

  public var stats: Stats {
    let start = from ?? period.upperBound
    let firstDay = min(max(zone.local(start).day.number, today.number - Stats.mostDays), today.number)
    let dates = (firstDay...today.number).map { Day(number: $0) }.map { (day: $0, text: $0.iso) }
    let reports = pets.map { pet in
      let watchedFrom = pet.watchedFrom ?? (time: period.upperBound, day: today)
      let days = dates.drop { $0.day.number < min(watchedFrom.day.number, today.number) }
      return Stats.Pet(
        name: pet.name, total: pet.total, usual: usual(of: pet, over: period.upperBound - max(start, watchedFrom.time)),
        changes: HabitChange.find(in: pet.lately, before: today),
        days: days.map { Stats.Row(date: $0.text, totals: pet.days[$0.day] ?? Totals()) }, months: pet.months)
    }
    return Stats(
      from: zone.iso(start), to: zone.iso(period.upperBound), pets: reports, lockedSeconds: lockedSeconds, today: today)
  }

  private func usual(of pet: PetTally, over length: Span) -> Totals? {
    let secondsAtHome = pet.before.watchedSeconds - pet.before.awaySeconds
    guard secondsAtHome >= Self.shortestUsual.seconds else { return nil }
    let wanted = length.seconds - pet.total.awaySeconds
    func scaled(_ count: Int) -> Int { Int(Double(count) * Double(wanted) / Double(secondsAtHome) + 0.5) }
    return Totals(
      trips: scaled(pet.before.trips), outsideSeconds: scaled(pet.before.outsideSeconds),
      doubtSeconds: scaled(pet.before.doubtSeconds), longestSeconds: pet.before.longestSeconds, watchedSeconds: wanted)
  }
}
