import DoorConfig
import DoorProtocol
import PlainText
import Timekeeping

/// Light, temperature and locked periods, drawn for a terminal.
public struct Chart: Sendable {
  public static let columns: Int = 64
  private static let rows: Int = 3
  private static let margin: Int = 12

  private let period: Range<WallTime>
  private let columns: [Sample?]

  /// Each sample is the mean of one column's time.
  public init(samples: [Sample], over period: Range<WallTime>) {
    self.period = period
    let width = Self.columnWidth(for: period)
    var columns = [Sample?](repeating: nil, count: Self.columns)
    for sample in samples {
      let index = (sample.time - period.lowerBound).milliseconds / width.milliseconds
      if columns.indices.contains(index) { columns[index] = sample }
    }
    // Columns can be narrower than the minute between samples.
    for index in columns.indices.dropFirst() where columns[index] == nil {
      if let before = columns[index - 1], period.lowerBound + width * index - before.time <= .minutes(1) {
        columns[index] = before
      }
    }
    self.columns = columns
  }

  public static func columnWidth(for period: Range<WallTime>) -> Span {
    .milliseconds((period.upperBound - period.lowerBound).milliseconds / columns + 1)
  }

  public func lines(unit: TemperatureUnit, zone: Zone) -> [String] {
    let temperatures = columns.map { $0?.temperature }
    let known = temperatures.compactMap { $0 }
    var lines = bars("light", columns.map { $0?.light }, in: 0...1023) { $0.plain() }
    if let low = known.min(), let high = known.max() {
      lines += bars("temperature", temperatures, in: (low - 1).rounded(.down)...high.rounded(.up)) { unit.show($0) }
    }
    lines.append(
      "locked".padded(to: Self.margin) + "│" + String(columns.map { $0.map { $0.isLocked ? "█" : "·" } ?? " " }))
    return lines + axis(zone)
  }

  private func bars(_ name: String, _ values: [Double?], in range: ClosedRange<Double>, label: (Double) -> String)
    -> [String]
  {
    let blocks = Array(" ▁▂▃▄▅▆▇█")
    let low = range.lowerBound
    let high = range.upperBound
    let eighths = Double(Self.rows * 8)
    let heights: [Int] = values.map { value in
      guard let value else { return 0 }
      let clamped: Double = min(max(value, low), high)
      let share: Double = (clamped - low) / (high - low)
      return max(1, Int((share * eighths).rounded()))
    }
    let labels: [String] = ["  \(label(high))", name, "  \(label(low))"]
    return labels.enumerated().map { (row: Int, label: String) -> String in
      let below: Int = (Self.rows - 1 - row) * 8
      let cells: [Character] = heights.map { (height: Int) in blocks[min(max(height - below, 0), 8)] }
      return "\(label.padded(to: Self.margin))│\(String(cells))"
    }
  }

  private func axis(_ zone: Zone) -> [String] {
    let step = 16
    let showsDates = period.upperBound - period.lowerBound > .days(2)
    let labels = stride(from: 0, through: Self.columns, by: step).map { column in
      let (day, time) = zone.local(period.lowerBound + Self.columnWidth(for: period) * column)
      return showsDates ? String(day.iso.dropFirst(5)) : time.clockFace
    }
    let rule = String(repeating: String(repeating: "─", count: step - 1) + "┴", count: Self.columns / step)
    return [
      "".padded(to: Self.margin) + "└" + rule,
      "".padded(to: Self.margin - 2) + labels.map { $0.padded(to: step) }.joined().trimmed,
    ]
  }
}
