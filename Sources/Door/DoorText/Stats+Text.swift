import DoorCore
import DoorProtocol
import DoorStats
import PlainText
import Timekeeping

extension Stats {
  private static let barWidth: Int = 16
  /// A longer table is of months, or of years.
  private static let mostDayRows: Int = 62
  private static let mostMonthRows: Int = 36

  public var lines: [String] {
    let since = "Since \(from.prefix(10)) \(from.dropFirst(11).prefix(5))"
    let untracked = pets.isEmpty ? ["Without [flap] switches the door does not track the pets.", ""] : []
    let tables: [String] = pets.flatMap { lines(for: $0) + [""] }
    return [[since, ""], tables, untracked, [locked]].flatMap { $0 }
  }

  /// For a phone, whose link is slow.
  public func fields(onlyPet name: String? = nil) -> [Field] {
    let chosen = pets.filter { name == nil || $0.name == name }
    return (chosen.flatMap { [summary(of: $0)] + Self.changes(of: $0) } + (name == nil ? [locked] : [])).map {
      Field("stats", $0)
    }
  }

  public func lines(for pet: Pet) -> [String] {
    let chosen = rows(of: pet)
    // A holiday, or a month that has just begun, must not look like a quiet pet.
    let drawn = chosen.map { isLong ? $0.totals.onADayAtHome : $0.totals }
    let most = max(drawn.map { $0.outsideSeconds + $0.doubtSeconds }.max() ?? 0, 3600)
    func bar(_ block: String, _ seconds: Int) -> String {
      String(repeating: block, count: (seconds * Self.barWidth + most - 1) / most)
    }
    let cells = chosen.map { each -> [String] in
      let totals = each.totals
      let times = [totals.outsideSeconds, totals.longestSeconds, totals.doubtSeconds].map {
        $0 == 0 ? "-" : Self.length($0)
      }
      return [each.date, "\(totals.trips)"] + times
    }
    let table = aligned([["", "Trips", "Outside", "Longest", "In doubt"]] + cells)
    let bars =
      [isLong ? "On an average day" : ""]
      + zip(chosen, drawn).map { row, day in
        let blocks = bar("█", day.outsideSeconds) + bar("░", day.doubtSeconds)
        let away = isLong ? "\(max((row.totals.awaySeconds + 43_200) / 86_400, 1)) d away" : "away"
        return [blocks, row.totals.awaySeconds > 0 ? away : ""].filter { !$0.isEmpty }.joined(separator: " ")
      }
    return [summary(of: pet)] + Self.changes(of: pet) + zip(table, bars).map { "  \($0)\($1.isEmpty ? "" : "  ")\($1)" }
  }

  private var isLong: Bool { pets.contains { $0.days.count > Self.mostDayRows } }

  /// Each with its label in place of its date.
  private func rows(of pet: Pet) -> [Row] {
    guard isLong else {
      return zip((1 - pet.days.count)..., pet.days).map { offset, row in
        Row(date: "\(Day.weekdayNames[(today + offset).weekday].prefix(3).capitalised) \(row.date)", totals: row.totals)
      }
    }
    guard pets.contains(where: { $0.months.count > Self.mostMonthRows }) else { return pet.months }
    return pet.months.reduce(into: []) { years, month in
      let year = String(month.date.dropLast(3))
      if years.last?.date != year { years.append(Row(date: year, totals: Totals())) }
      years[years.count - 1].totals.add(month.totals)
    }
  }

  private func summary(of pet: Pet) -> String {
    func words(_ totals: Totals) -> String {
      let doubt = totals.doubtSeconds > 0 ? ", \(Self.length(totals.doubtSeconds)) in doubt" : ""
      let away = totals.awaySeconds > 0 ? ", \(Self.length(totals.awaySeconds)) away" : ""
      return "\(totals.trips.counting("trip")), \(Self.length(totals.outsideSeconds)) outside\(doubt)\(away)"
    }
    // Four weeks are no measure for a year.
    let usual = isLong ? nil : pet.usual
    return "\(pet.name): \(words(pet.total))" + (usual.map { " (usually \(words($0)))" } ?? "")
  }

  private static func changes(of pet: Pet) -> [String] {
    pet.changes.map { change in
      let isMore = change.lately > change.usually
      return switch change.measure {
      case .trips:
        "In the last week \(pet.name) went out \(isMore ? "more" : "less") often: \(change.lately.plain(decimals: 1)) times a day, "
          + "and usually \(change.usually.plain(decimals: 1))."
      case .outsideSeconds:
        "In the last week \(pet.name) spent \(isMore ? "more" : "less") time outside: \(length(Int(change.lately))) a day, "
          + "and usually \(length(Int(change.usually)))."
      }
    }
  }

  private var locked: String {
    let parts = Reason.allCases.compactMap { reason in
      lockedSeconds[reason.rawValue].map { "\(reason.rawValue) \(Self.length($0))" }
    }
    guard !parts.isEmpty else { return "Never locked." }
    return "Locked for \(Self.length(lockedSeconds.values.reduce(0, +))): \(parts.joined(separator: ", "))."
  }

  /// Hours are easier to compare than days.
  private static func length(_ seconds: Int) -> String {
    let minutes = (seconds + 30) / 60
    if seconds < 60 { return "\(seconds) s" }
    if minutes >= 1000 * 60 { return "\((minutes + 30) / 60) h" }
    return minutes < 60 ? "\(minutes) min" : "\(minutes / 60) h \((minutes % 60).zeroPadded(to: 2)) min"
  }
}
