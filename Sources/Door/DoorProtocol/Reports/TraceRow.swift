import PlainText
import Timekeeping

/// Rows for `history --trace`.
public enum TraceRow {
  public static let header: String = "time,light,temperature,event"

  public static func line(for sample: Sample, in zone: Zone) -> String {
    "\(zone.iso(sample.time)),\(sample.light?.plain() ?? "fail"),\(sample.temperature?.plain() ?? "fail"),"
  }

  public static func line(for event: String, at time: WallTime, in zone: Zone) -> String {
    "\(zone.iso(time)),,,\(cell(event))"
  }

  /// Text as one cell of CSV. A spreadsheet must not take a pet's name for a formula.
  public static func cell(_ text: String) -> String {
    let plain = text.first.map("=+-@".contains) == true ? "'" + text : text
    guard plain.unicodeScalars.contains(where: { ",;\"".unicodeScalars.contains($0) }) else { return plain }
    return "\"\(plain.unicodeScalars.map { $0 == "\"" ? "\"\"" : String($0) }.joined())\""
  }
}
