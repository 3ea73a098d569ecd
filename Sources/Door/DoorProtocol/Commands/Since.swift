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

  /// `text` is in lower case.
  init(_ text: String) throws {
    let numbers = text.split(separator: "-").compactMap { Int($0) }
    let length = text.hasSuffix(" ago") ? String(text.dropLast(4)) : text
    try Quantity.checkHasUnit(length)
    if let days = ["today": 0, "yesterday": 1][text] {
      self = .midnight(daysAgo: days)
    } else if numbers.count == 3, numbers[0] >= 1970,
      let day = Day(year: numbers[0], month: numbers[1], day: numbers[2])
    {
      self = .date(day)
    } else if Quantity.number(text) == nil, let time = Quantity.timeOfDay(text) {
      self = .timeOfDay(time)
    } else if let span = try? Quantity.duration(length, in: .seconds(1) ... .days(36500)) {
      self = .ago(span)
    } else {
      throw InputError(
        "\(text.quoted) is not a duration from 1s to 36500d, today, yesterday, a time, or a date such as 2026-03-01")
    }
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
