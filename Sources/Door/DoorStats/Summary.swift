import Timekeeping

/// What a ledger comes to over some days.
public struct Summary: Sendable {
  public private(set) var days: [DayRecord]
  /// Those that end in these days, in order for each pet. One that is still going on ends with the ledger.
  public private(set) var outings: [Outing] = []
  /// The numbers of the ledger's present pets, in its order.
  public let pets: [Int?]

  /// `blanks` follow one another, and the ledger has the marks up to `end`, which may be later than they are.
  public init(of open: Ledger, until end: WallTime, in blanks: [DayRecord], register: inout PetRegister) {
    var ledger = open
    ledger.close(at: end)
    let period = (blanks.first?.period.lowerBound ?? end)..<(blanks.last?.period.upperBound ?? end)
    let diaries = ledger.diaries + ledger.retired
    let numbers = register.number(diaries, over: period)
    pets = Array(numbers.prefix(ledger.diaries.count))
    days = blanks.map { blank in
      var record = blank
      for case (let diary, let pet?) in zip(diaries, numbers) {
        let totals = diary.totals(over: blank.period, away: ledger.away)
        if totals != Totals() { record.pets[pet] = totals }
      }
      let parts = ledger.locked.map { ($0.reason.rawValue, $0.period.clamped(to: blank.period).length) }
      record.lockedSeconds = Dictionary(parts, uniquingKeysWith: +).mapValues(\.seconds).filter { $0.value > 0 }
      return record
    }
    for case (let diary, let pet?) in zip(diaries, numbers) {
      let own = diary.spells.filter {
        $0.period.upperBound > period.lowerBound && $0.period.upperBound <= period.upperBound
      }
      outings += own.map { Outing(pet: pet, period: $0.period, isDoubtful: $0.isDoubtful) }
    }
  }

  /// The days on which these began have been summed up without their whole length.
  public var earlierOutings: [Outing] {
    outings.filter { !$0.isDoubtful && $0.period.lowerBound < days.first?.period.lowerBound ?? $0.period.lowerBound }
  }
}
