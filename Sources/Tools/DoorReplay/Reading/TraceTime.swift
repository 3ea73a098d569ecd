import PlainText
import Timekeeping

/// Reads the times of one file, and learns from them whether its days or its months come first.
struct TraceTime {
  private(set) var order: TraceOptions.DateOrder?
  /// Whether any time has come without an offset.
  private(set) var usedZone: Bool = false
  private let isOrderGiven: Bool
  private let zone: Zone
  /// A day far from any change of the clocks. Asking the zone is slow.
  private var plainDay: (day: Day, offset: Span)?
  /// Most rows have the date of the one before, and asking the calendar is slow too.
  private var lastDate: (date: TimeScanner.Date, day: Day)?

  init(zone: Zone, order: TraceOptions.DateOrder?) {
    self.zone = zone
    self.order = order
    isOrderGiven = order != nil
  }

  /// Nil while the order of day and month is not settled. A local time that summer time repeats is the first one that
  /// does not go back before `previous`.
  mutating func read(_ bytes: [UInt8], in cell: Range<Int>, after previous: WallTime?) throws -> WallTime? {
    var scanner = TimeScanner(bytes, in: cell)
    if let time = scanner.unixTime() { return time }
    guard let date = scanner.date(), let time = scanner.timeOfDay(), let offset = scanner.offset(), scanner.isAtEnd
    else { throw Self.mistake(in: String(cell: bytes[cell])) }
    if lastDate?.date != date { lastDate = try day(of: date, typed: { String(cell: bytes[cell]) }).map { (date, $0) } }
    guard let day = lastDate?.day else { return nil }
    if let offset { return WallTime(sinceEpoch: .days(day.number) + time - offset) }
    usedZone = true
    if plainDay?.day != day {
      let midnight = WallTime(sinceEpoch: .days(day.number))
      let before = zone.offset(midnight - .days(1))
      guard before == zone.offset(midnight + .days(2)) else {
        return zone.moment(on: day, at: time, notBefore: previous)
      }
      plainDay = (day, before)
    }
    return plainDay.map { WallTime(sinceEpoch: .days(day.number) + time - $0.offset) }
  }

  private mutating func day(of date: TimeScanner.Date, typed: () -> String) throws -> Day? {
    switch date {
    case .plain(let year, let month, let day):
      guard let day = Day(year: year, month: month, day: day) else { throw Self.mistake(in: typed()) }
      return day
    case .either(let first, let second, let year):
      guard year >= 1000 || isOrderGiven else {
        throw InputError("\(typed().quoted) has a short year, so its order is unclear; give --dates dmy or --dates mdy")
      }
      order = order ?? (first > 12 ? .dmy : second > 12 ? .mdy : nil)
      guard order != nil || first == second else { return nil }
      let isDayFirst = order == .dmy
      let day = Day(
        year: year < 100 ? 2000 + year : year, month: isDayFirst ? second : first, day: isDayFirst ? first : second)
      guard day == nil else { return day }
      throw InputError(
        "\(typed().quoted) is no date with the \(isDayFirst ? "day" : "month") first, as the others have it")
    }
  }

  private static func mistake(in text: String) -> InputError {
    if let number = Double(text.replacing(",", with: ".")), (20000...80000).contains(number) {
      return InputError("\(text.quoted) is a spreadsheet's day number; format that column as a date, and save again")
    }
    return InputError("\(text.quoted) is not a time such as 2026-03-01T17:00:00Z or 2026-03-01 17:00")
  }
}
