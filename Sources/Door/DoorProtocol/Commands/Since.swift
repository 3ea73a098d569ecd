import DoorConfig
import PlainText
import Timekeeping

/// Where a period that ends now begins.
public enum Since: Equatable, Sendable {
  case ago(Span)
  /// Local midnight: 0 is today's, and 1 yesterday's.
  case midnight(daysAgo: Int)
  case date(Day)
  /// The last time that local clocks showed this.
  case timeOfDay(Span)

  private static let longest: Span = .days(36500)

  /// `text` is in lower case.
  init(_ text: String) throws {
    let length = text.hasSuffix(" ago") ? String(text.dropLast(4)) : text
    let day = Self.firstDay(of: text)
    if day == nil { try Quantity.checkHasUnit(length) }
    if let days = ["today": 0, "yesterday": 1][text] {
      self = .midnight(daysAgo: days)
    } else if let day {
      self = .date(day)
    } else if text == "all" {
      self = .ago(Self.longest)
    } else if length.hasSuffix("y"), let years = Int(length.dropLast()), (1...100).contains(years) {
      self = .ago(.days(365 * years))
    } else if Quantity.number(text) == nil, let time = Quantity.timeOfDay(text) {
      self = .timeOfDay(time)
    } else if let span = try? Quantity.duration(length, in: .seconds(1)...Self.longest) {
      self = .ago(span)
    } else {
      throw InputError(
        "\(text.quoted) is not a duration from 1s to 36500d, today, yesterday, all, a time, or a date such as 2026-03-01"
      )
    }
  }

  /// Of a date, a month such as 2026-03, or a year.
  private static func firstDay(of text: String) -> Day? {
    let parts = text.split(separator: "-", omittingEmptySubsequences: false)
    let numbers = parts.compactMap { Int($0) } + [1, 1]
    guard parts.count <= 3, numbers.count == parts.count + 2, (1970...2999).contains(numbers[0]) else { return nil }
    return Day(year: numbers[0], month: numbers[1], day: numbers[2])
  }

  public func start(seenFrom now: WallTime, in zone: Zone) throws -> WallTime {
    let today = zone.local(now)
    switch self {
    case .ago(let span): return now - span
    case .midnight(let days): return zone.moment(on: today.day + -days, at: .zero)
    case .timeOfDay(let time): return min(zone.moment(on: today.day + (time > today.time ? -1 : 0), at: time), now)
    case .date(let day):
      guard day.number <= today.day.number else { throw InputError("\(day.iso) has not come yet") }
      return zone.moment(on: day, at: .zero)
    }
  }
}
