import DoorCore
import Timekeeping

/// An entry as `watch --json` and `history --json` print it.
public struct EventReport: Codable, Equatable, Sendable {
  public var type: String = "event"
  public let time: String
  public let kind: Entry.Kind
  public let text: String
  public let wanted: Position?
  public let reason: Reason?
  public let fault: Fault?
  public let origin: String?
  public let alert: Entry.Alert?
  public let pet: String?

  public init(_ entry: Entry, at time: WallTime, in zone: Zone) {
    self.time = zone.iso(time)
    (kind, text, wanted, reason) = (entry.kind, entry.text, entry.decision?.position, entry.decision?.reason)
    (fault, origin, alert, pet) = (entry.fault, entry.origin, entry.alert, entry.pet)
  }

  /// `2026-03-01 18:01:00  Locked: dark …`
  public var line: String { stamped(text, isoTime: time) }
}

func stamped(_ text: String, isoTime: String) -> String {
  String(isoTime.prefix(19).map { $0 == "T" ? " " : $0 }) + "  " + text
}
