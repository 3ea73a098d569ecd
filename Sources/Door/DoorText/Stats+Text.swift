import DoorCore
import DoorProtocol
import DoorStats
import PlainText
import Timekeeping

extension Stats {
  private static let barWidth: Int = 24

  public var lines: [String] {
    let since = "Since \(from.prefix(10)) \(from.dropFirst(11).prefix(5))"
    let untracked = pets.isEmpty ? ["Without [flap] switches the door does not track the pets.", ""] : []
    let tables: [String] = pets.flatMap { Self.lines(for: $0) + [""] }
    return [[since, ""], tables, untracked, [locked]].flatMap { $0 }
  }

  /// For a phone, whose link is slow.
  public func fields(onlyPet name: String? = nil) -> [Field] {
    let chosen = pets.filter { name == nil || $0.name == name }
    return (chosen.map(Self.summary) + (name == nil ? [locked] : [])).map { Field("stats", $0) }
  }

  public static func lines(for pet: Pet) -> [String] {
    let most = max(pet.days.map { $0.totals.outsideSeconds + $0.totals.doubtSeconds }.max() ?? 0, 3600)
    func bar(_ block: String, _ seconds: Int) -> String {
      String(repeating: block, count: (seconds * barWidth + most - 1) / most)
    }
    let rows = pet.days.map { each -> [String] in
      let totals = each.totals
      let times = [totals.outsideSeconds, totals.longestSeconds, totals.doubtSeconds].map { $0 == 0 ? "-" : length($0) }
      return ["\(Day.weekdayNames[each.day.weekday].prefix(3).capitalised) \(each.day.iso)", "\(totals.trips)"] + times
    }
    let table = aligned([["", "Trips", "Outside", "Longest", "In doubt"]] + rows)
    let bars =
      [""]
      + pet.days.map(\.totals).map { totals in
        let blocks = bar("█", totals.outsideSeconds) + bar("░", totals.doubtSeconds)
        return [blocks, totals.awaySeconds > 0 ? "away" : ""].filter { !$0.isEmpty }.joined(separator: " ")
      }
    return [summary(of: pet)] + zip(table, bars).map { "  \($0)\($1.isEmpty ? "" : "  ")\($1)" }
  }

  private static func summary(of pet: Pet) -> String {
    func words(_ totals: Totals) -> String {
      let doubt = totals.doubtSeconds > 0 ? ", \(length(totals.doubtSeconds)) in doubt" : ""
      let away = totals.awaySeconds > 0 ? ", \(length(totals.awaySeconds)) away" : ""
      return "\(totals.trips.counting("trip")), \(length(totals.outsideSeconds)) outside\(doubt)\(away)"
    }
    return "\(pet.name): \(words(pet.total))" + (pet.usual.map { " (usually \(words($0)))" } ?? "")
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
    return minutes < 60 ? "\(minutes) min" : "\(minutes / 60) h \((minutes % 60).zeroPadded(to: 2)) min"
  }
}
