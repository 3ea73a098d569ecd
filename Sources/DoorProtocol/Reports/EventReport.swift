import DoorCore
import Timekeeping

/// An entry as `watch --json` and `history --json` print it.
public struct EventReport: Codable, Equatable, Sendable {
  public var type: String = "event"
  public let time: String
  public let kind: LogEntry.Kind
  public let text: String
  public let wanted: Position?
  public let reason: Reason?
  public let fault: Fault?
  public let origin: String?
  public let alert: LogEntry.Alert?
  public let pet: String?

  public init(_ entry: LogEntry, at time: WallTime, in zone: Zone) {
    self.time = zone.iso(time)
    kind = entry.kind
    text = entry.text
    wanted = entry.decision?.position
    reason = entry.decision?.reason
    fault = entry.fault
    origin = entry.origin
    alert = entry.alert
    pet = entry.pet
  }
}
