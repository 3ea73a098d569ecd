import PlainText
import Timekeeping

/// A period cut into the columns of a terminal.
public struct Timeline: Sendable {
  public static let columns: Int = 64
  static let margin: Int = 12

  public let columnWidth: Span
  private let period: Range<WallTime>

  public init(period: Range<WallTime>) {
    self.period = period
    columnWidth = .milliseconds(period.length.milliseconds / Self.columns + 1)
  }

  func column(of time: WallTime) -> Int { (time - period.lowerBound).milliseconds / columnWidth.milliseconds }
  func start(of column: Int) -> WallTime { period.lowerBound + columnWidth * column }

  /// Each column is as high as the share of its time that the periods cover, and never empty if they touch it.
  public func lane(_ name: String, _ periods: [Range<WallTime>]) -> String {
    var covered = [Span](repeating: .zero, count: Self.columns)
    for part in periods.map({ $0.clamped(to: period) }) where !part.isEmpty {
      for index in column(of: part.lowerBound)...column(of: part.upperBound) {
        let inside = part.clamped(to: start(of: index)..<start(of: index + 1))
        covered[index] = covered[index] + inside.length
      }
    }
    let blocks = Array("·▁▂▃▄▅▆▇█")
    let width = columnWidth.milliseconds
    return name.padded(to: Self.margin) + "│"
      + String(covered.map { blocks[min(($0.milliseconds * 8 + width - 1) / width, 8)] })
  }

  public func axis(_ zone: Zone) -> [String] {
    let step = 16
    let showsDates = period.length > .days(2)
    let labels = stride(from: 0, through: Self.columns, by: step).map { column in
      let (day, time) = zone.local(start(of: column))
      return showsDates ? String(day.iso.dropFirst(5)) : time.clockFace
    }
    let rule = String(repeating: String(repeating: "─", count: step - 1) + "┴", count: Self.columns / step)
    return [
      "".padded(to: Self.margin) + "└" + rule,
      "".padded(to: Self.margin - 2) + labels.map { $0.padded(to: step) }.joined().trimmed,
    ]
  }
}
