import Timekeeping

/// A pet's last week differs clearly from its usual. A cat that is ill often shows it first by going out less.
public struct HabitChange: Encodable, Equatable, Sendable {
  public enum Measure: String, Encodable, Sendable {
    case trips
    case outsideSeconds = "outside_seconds"
  }

  public let measure: Measure
  /// Both are for one day.
  public let lately: Double
  public let usually: Double

  /// The week, and the four before it.
  public static let daysNeeded: Int = 35

  /// Days on which the pet was away, or the door was unsure of it for long, say nothing of its habits.
  public static func find(in days: [Day: Totals], before today: Day) -> [HabitChange] {
    func clear(_ daysAgo: ClosedRange<Int>) -> [Totals] {
      daysAgo.compactMap { days[today + -$0] }.filter {
        $0.awaySeconds == 0 && $0.watchedSeconds - $0.doubtSeconds >= Span.hours(22).seconds
      }
    }
    let (week, before) = (clear(1...7), clear(8...daysNeeded))
    guard week.count >= 5, before.count >= 14 else { return [] }
    return [
      HabitChange(.trips, week.map(\.trips), before.map(\.trips), least: 1),
      HabitChange(
        .outsideSeconds, week.map(\.outsideSeconds), before.map(\.outsideSeconds), least: Span.minutes(30).seconds),
    ].compactMap { $0 }
  }

  /// Nil unless the difference is large enough to matter, and three times what chance would usually make of it.
  private init?(_ measure: Measure, _ week: [Int], _ before: [Int], least: Int) {
    func mean(_ values: [Int]) -> Double { Double(values.reduce(0, +)) / Double(values.count) }
    let (lately, usually) = (mean(week), mean(before))
    let variance =
      before.reduce(0.0) { $0 + (Double($1) - usually) * (Double($1) - usually) } / Double(before.count - 1)
    let chance = (variance / Double(week.count) + variance / Double(before.count)).squareRoot()
    guard abs(lately - usually) >= max(Double(least), 3 * chance, 0.4 * max(lately, usually)) else { return nil }
    self.measure = measure
    self.lately = (lately * 10).rounded() / 10
    self.usually = (usually * 10).rounded() / 10
  }
}
