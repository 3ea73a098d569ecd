import DoorCore
import PlainText
import Timekeeping

/// Curfew windows as text: `[DAYS] START to END`, several joined by `and`.
public enum WindowSyntax {
  static let mostWindows: Int = 32
  private static let everyDay: Set<Int> = Set(0..<7)
  private static let groups: [String: Set<Int>] = [
    "daily": everyDay, "weekdays": Set(0..<5), "weekend": [5, 6], "weekends": [5, 6],
  ]

  public static func parse(_ text: String) throws -> [Curfew.Window] {
    if text.folded == "none" { return [] }
    let spaced = text.lowercased().map { $0 == ";" ? " and " : String($0) }.joined()
    let windows = try spaced.words.split(separator: "and").map { try window($0.joined(separator: " ")) }
    guard !windows.isEmpty else { throw InputError("give a window such as 21:30 to 06:30, or none") }
    return windows
  }

  public static func show(_ windows: [Curfew.Window]) -> String {
    let texts = windows.map { window in
      let names = window.days.sorted().map { String(Day.weekdayNames[$0].prefix(3)) }
      let days = window.days == everyDay ? "" : names.joined(separator: ",") + " "
      return "\(days)\(show(window.start)) to \(show(window.end))"
    }
    return texts.isEmpty ? "none" : texts.joined(separator: " and ")
  }

  public static func show(_ edge: Curfew.Edge) -> String {
    switch edge {
    case .clock(let time): time.clockFace + (time.seconds % 60 == 0 ? "" : ":" + (time.seconds % 60).zeroPadded(to: 2))
    case .sun(let event, let offset):
      event.rawValue + (offset == .zero ? "" : (offset < .zero ? "-" : "+") + offset.compact)
    }
  }

  private static func window(_ text: String) throws -> Curfew.Window {
    var rest = text[...]
    let days = takeDays(from: &rest)
    let words = rest.words
    var halves = rest.indices.filter { rest[$0].isDash }.prefix(4).map {
      (String(rest[..<$0]), String(rest[$0...].dropFirst()))
    }
    if let joint = words.firstIndex(where: ["to", "until", "till"].contains) {
      halves = [(words[..<joint].joined(separator: " "), words[(joint + 1)...].joined(separator: " "))]
    }
    for (first, second) in halves {
      guard let start = edge(first), let end = edge(second) else { continue }
      guard start != end else { throw InputError("\(text.quoted) begins when it ends; a whole day is 00:00 to 24:00") }
      return Curfew.Window(days: days, start: start, end: end)
    }
    throw InputError(
      "\(text.quoted) is not a window such as 21:30 to 06:30, or sat,sun sunset+30m to sunrise (offsets: up to 6h)")
  }

  private static func takeDays(from text: inout Substring) -> Set<Int> {
    var days: Set<Int> = []
    var rangeStart: Int?
    while true {
      let word = text.prefix(while: \.isLetter)
      let day = word.count >= 3 ? Day.weekdayNames.firstIndex { ($0 + "s").hasPrefix(word) } : nil
      if let day {
        let first = rangeStart ?? day
        days.formUnion((0...(day - first + 7) % 7).map { (first + $0) % 7 })
      } else if let group = groups[String(word)] {
        days.formUnion(group)
      } else {
        return days.isEmpty ? everyDay : days
      }
      let gap = text.dropFirst(word.count).prefix { $0.isBlank || $0.isDash || $0 == "," }
      rangeStart = gap.contains(where: \.isDash) ? day : nil
      text = text[gap.endIndex...]
    }
  }

  /// `text` is in lower case.
  public static func edge(_ text: String) -> Curfew.Edge? {
    let text = text.trimmed
    guard let event = Sun.Event.allCases.first(where: { text.hasPrefix($0.rawValue) }) else {
      return Quantity.timeOfDay(text).map(Curfew.Edge.clock)
    }
    let rest = text.dropFirst(event.rawValue.count).trimmed
    guard let sign = rest.first else { return .sun(event, offset: .zero) }
    // The unit is required: "sunset+30" would be seconds, which nobody means.
    guard sign == "+" || sign.isDash, rest.last?.isLetter == true,
      let offset = try? Quantity.duration(String(rest.dropFirst()), in: .zero ... .hours(6))
    else { return nil }
    return .sun(event, offset: sign == "+" ? offset : .zero - offset)
  }
}

extension Curfew {
  /// Why these windows cannot be kept at this place.
  public func problem(with windows: [Window]) -> String? {
    if windows.count > WindowSyntax.mostWindows {
      return "there may be at most \(WindowSyntax.mostWindows) curfew windows"
    }
    let lacksPlace = windows.contains(where: \.usesSun) && (latitude == nil || longitude == nil)
    return lacksPlace ? "a window by the sun needs curfew.latitude and curfew.longitude" : nil
  }
}
