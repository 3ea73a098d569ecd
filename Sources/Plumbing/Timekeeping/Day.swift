import Glibc
import PlainText

/// A date in the Gregorian calendar.
public struct Day: Hashable, Sendable {
  /// Days since 1 January 1970.
  public let number: Int

  /// libc is asked about the middle of the day, because in a zone that counts leap seconds its midnight is not ours.
  private static let noon: Int = 12

  public init(number: Int) { self.number = number }

  /// Nil for a date that does not exist.
  public init?(year: Int, month: Int, day: Int) {
    guard (1...9999).contains(year), (1...12).contains(month), (1...31).contains(day) else { return nil }
    var date = tm()
    (date.tm_year, date.tm_mon, date.tm_mday) = (Int32(year - 1900), Int32(month - 1), Int32(day))
    date.tm_hour = Int32(Self.noon)
    number = timegm(&date).flooredQuotient(by: Span.days(1).seconds)
    // `timegm` takes 30 February for a day in March.
    guard date.tm_mday == day else { return nil }
  }

  public var parts: (year: Int, month: Int, day: Int) {
    var seconds = (Span.days(number) + .hours(Self.noon)).seconds
    var date = tm()
    gmtime_r(&seconds, &date)
    return (Int(date.tm_year) + 1900, Int(date.tm_mon) + 1, Int(date.tm_mday))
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
}
