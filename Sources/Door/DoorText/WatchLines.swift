import DoorProtocol
import PlainText
import Timekeeping

extension Status {
  /// One line, for `systemctl status` and `watch`.
  public var headline: String {
    let goal = latch.position == wanted ? "" : ", wants \(wanted.rawValue)"
    let readings = [light.map { "light \($0)" }, temperature.map { unit.show($0) }].compactMap { $0 }
    let trouble = faults.isEmpty ? [] : ["faults: " + faults.map(\.rawValue).joined(separator: ", ")]
    let wayIn = entry.map { "entry \($0.latch.rawValue): \($0.reason.rawValue)" } ?? ""
    let parts =
      ["\(latch.rawValue.capitalised)\(goal): \(reason.rawValue)", wayIn, readings.joined(separator: ", ")] + trouble
    return parts.filter { !$0.isEmpty }.joined(separator: "; ")
  }

  /// As `watch` prints it.
  public func line(at time: WallTime, in zone: Zone) -> String { stamped("[\(headline)]", isoTime: zone.iso(time)) }
}

extension EventReport {
  /// `2026-03-01 18:01:00  Locked: dark …`
  public var line: String { stamped(text, isoTime: time) }
}

private func stamped(_ text: String, isoTime: String) -> String {
  String(isoTime.prefix(19).map { $0 == "T" ? " " : $0 }) + "  " + text
}

extension Delivery {
  public var summary: String {
    via.isEmpty ? "nothing passes them on; set [notify] in the config" : "passed on by \(via.listed("and"))"
  }
}
