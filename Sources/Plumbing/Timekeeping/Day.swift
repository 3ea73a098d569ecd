import PlainText

/// A date in the Gregorian calendar.
public struct Day: Hashable, Sendable {
  /// Days since 1 January 1970.
  public let number: Int

  public init(number: Int) { self.number = number }

  /// Nil for a date that does not exist.
  public init?(year: Int, month: Int, day: Int) {
    guard (1...9999).contains(year), (1...12).contains(month), day >= 1, day <= Self.length(of: month, in: year)
    else { return nil }
    var number = Self.newYear(year) + day - 1
    for earlier in 1..<month { number += Self.length(of: earlier, in: year) }
    self.number = number
  }

  public var parts: (year: Int, month: Int, day: Int) {
    var year = 1971 + (number * 400).flooredQuotient(by: 146_097)
    while Self.newYear(year) > number { year -= 1 }
    var rest = number - Self.newYear(year)
    var month = 1
    while month < 12, rest >= Self.length(of: month, in: year) {
      rest -= Self.length(of: month, in: year)
      month += 1
    }
    return (year, month, rest + 1)
  }

  /// Monday is 0.
  public var weekday: Int { ((number + 3) % 7 + 7) % 7 }

  public var iso: String {
    let (year, month, day) = parts
    return "\(year.zeroPadded(to: 4))-\(month.zeroPadded(to: 2))-\(day.zeroPadded(to: 2))"
  }

  public static let weekdayNames: [String] = [
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
  ]

  public static func + (day: Day, count: Int) -> Day { Day(number: day.number + count) }

  private static func newYear(_ year: Int) -> Int {
    let past = year - 1
    return past * 365 + past / 4 - past / 100 + past / 400 - 719_162
  }

  private static func length(of month: Int, in year: Int) -> Int {
    switch month {
    case 2: year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28
    case 4, 6, 9, 11: 30
    default: 31
    }
  }
}
