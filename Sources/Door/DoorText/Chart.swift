import DoorConfig
import DoorProtocol
import PlainText
import Timekeeping

/// Light, temperature and locked periods, drawn for a terminal.
public struct Chart: Sendable {
  private static let rows: Int = 3

  private let timeline: Timeline
  private let columns: [Sample?]

  /// Each sample is the mean of one column's time.
  public init(samples: [Sample], on timeline: Timeline) {
    self.timeline = timeline
    var columns = [Sample?](repeating: nil, count: Timeline.columns)
    for sample in samples {
      let index = timeline.column(of: sample.time)
      if columns.indices.contains(index) { columns[index] = sample }
    }
    // Columns can be narrower than the minute between samples.
    for index in columns.indices.dropFirst() where columns[index] == nil {
      if let before = columns[index - 1], timeline.start(of: index) - before.time <= .minutes(1) {
        columns[index] = before
      }
    }
    self.columns = columns
  }

  public func lines(unit: TemperatureUnit, zone: Zone) -> [String] {
    let temperatures = columns.map { $0?.temperature }
    let known = temperatures.compactMap { $0 }
    var lines = bars("light", columns.map { $0?.light }, in: 0...1023) { $0.plain() }
    if let low = known.min(), let high = known.max() {
      lines += bars("temperature", temperatures, in: (low - 1).rounded(.down)...high.rounded(.up)) { unit.show($0) }
    }
    lines.append(
      "locked".padded(to: Timeline.margin) + "│" + String(columns.map { $0.map { $0.isLocked ? "█" : "·" } ?? " " }))
    return lines + timeline.axis(zone)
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
      return "\(label.padded(to: Timeline.margin))│\(String(cells))"
    }
  }
}
