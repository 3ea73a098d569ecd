import PlainText
import Timekeeping

/// Rows for `history --trace`.
public enum TraceRow {
  public static let header: String = "time,light,temperature,event"

  public static func line(for sample: Sample, in zone: Zone) -> String {
    "\(zone.iso(sample.time)),\(sample.light?.plain() ?? "fail"),\(sample.temperature?.plain() ?? "fail"),"
  }

  public static func line(for event: String, at time: WallTime, in zone: Zone) -> String {
    guard event.unicodeScalars.contains(where: { ",;\"".unicodeScalars.contains($0) }) else {
      return "\(zone.iso(time)),,,\(event)"
    }
    return "\(zone.iso(time)),,,\"\(event.unicodeScalars.map { $0 == "\"" ? "\"\"" : String($0) }.joined())\""
  }
}
