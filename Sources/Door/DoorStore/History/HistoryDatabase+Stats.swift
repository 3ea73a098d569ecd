import DoorCore
import DoorStats
import Timekeeping

/// The statistics of a period, and what is needed to list its details afterwards.
public struct Study: Sendable {
  public let stats: Stats
  public let register: PetRegister
  /// The number of each of the door's pets, by its name.
  public let numbers: [String: Int]
  /// Outings that end by this time are stored, and the others are `latestOutings`.
  public let storedUntil: WallTime
  public let latestOutings: [Outing]
}

extension HistoryDatabase {
  /// The stored totals, with the last days worked out from their events. Nothing from before `earliest` is used.
  public func study(_ period: Range<WallTime>, of rules: Rules, notBefore earliest: WallTime?, in zone: Zone) throws
    -> Study
  {
    let (cut, end) = (period.lowerBound, period.upperBound)
    let today = zone.moment(on: zone.local(end).day, at: .zero)
    // The clock may be behind what has been summed up.
    let storedUntil = try firstUnsummed().flatMap { $0 < end ? $0 : nil } ?? today
    var register = try register()
    var ledger = try ledger(over: storedUntil..<end, pets: rules.roster)
    ledger.rename(to: rules.roster, at: end - .milliseconds(1))
    let latest = Summary(
      of: ledger, until: end, in: DayRecord.blanks(over: storedUntil..<end, cutAt: cut, in: zone), register: &register)
    let pets = zip(rules.pets, latest.pets).map { (name: $0.name, number: $1) }

    var tally = StatsTally(over: period, pets: rules.flap.isFitted ? pets : [], in: zone)
    func add(_ record: DayRecord) {
      if record.period.lowerBound >= earliest ?? record.period.lowerBound { tally.add(record) }
    }
    let earlierOutings = latest.earlierOutings
    try forEachDay(in: min(tally.start, storedUntil)..<storedUntil) { stored in
      for var record in try parts(of: stored, cutAt: cut, pets: rules.roster) {
        for outing in earlierOutings { record.noteLength(of: outing) }
        add(record)
      }
    }
    latest.days.forEach(add)
    return Study(
      stats: tally.stats, register: register,
      numbers: Dictionary(pets.compactMap { pet in pet.number.map { (pet.name, $0) } }) { first, _ in first },
      storedUntil: storedUntil, latestOutings: latest.outings.filter { $0.period.upperBound > cut })
  }

  /// A day in which a period begins is worked out again in two parts, for as long as its events are kept.
  private func parts(of record: DayRecord, cutAt cut: WallTime, pets: [PetIdentity]) throws -> [DayRecord] {
    let day = record.period
    guard day.lowerBound < cut, cut < day.upperBound, try day.lowerBound >= wholeSince else { return [record] }
    var register = try register()
    let end = day.upperBound + .days(1)
    let halves = [day.lowerBound..<cut, cut..<day.upperBound].map { DayRecord(day: record.day, period: $0) }
    return Summary(of: try ledger(over: day.lowerBound..<end, pets: pets), until: end, in: halves, register: &register)
      .days
  }
}
