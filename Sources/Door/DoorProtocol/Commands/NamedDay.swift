import PlainText
import Timekeeping

/// A day as it is typed after `until`.
public enum NamedDay: Equatable, Sendable {
  case today, tomorrow
  /// Monday is 0.
  case weekday(Int)
  case date(Day)

  /// Nil for a word that is not meant as a day. `word` is in lower case.
  init?(_ word: String) throws {
    let numbers = word.split { "-/.".contains($0) }.map { Int($0) }
    if word == "today" || word == "tomorrow" {
      self = word == "today" ? .today : .tomorrow
    } else if word.count >= 3, let index = Day.weekdayNames.firstIndex(where: { $0.hasPrefix(word) }) {
      self = .weekday(index)
    } else if numbers.count == 3, let year = numbers[0], let month = numbers[1], let day = numbers[2] {
      guard year >= 1000 else { throw InputError("write \(word.quoted) with the year first, as in 2027-01-10") }
      guard year < 10_000, let date = Day(year: year, month: month, day: day) else {
        throw InputError("there is no such date as \(word.quoted)")
      }
      self = .date(date)
    } else {
      return nil
    }
  }

  var text: String {
    switch self {
    case .today: "today"
    case .tomorrow: "tomorrow"
    case .weekday(let index): Day.weekdayNames[index]
    case .date(let day): day.iso
    }
  }

  /// The days that it can mean, the nearest first. A weekday means the next one on which the time is still to come.
  func days(seenFrom today: Day) -> [Day] {
    switch self {
    case .today: [today]
    case .tomorrow: [today + 1]
    case .weekday(let index): [0, 7].map { today + ((index - today.weekday + 7) % 7 + $0) }
    case .date(let day): [day]
    }
  }
}
