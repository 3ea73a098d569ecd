import DoorCore
import Timekeeping

/// An entry as `watch --json` and `history --json` print it.
public struct EventReport: Codable, Equatable, Sendable {
  public var type: String = "event"
  public var time: String
  public let kind: LogEntry.Kind
  public let text: String
  public let wanted: Position?
  public let reason: Reason?
  public let fault: Fault?
  public let origin: String?
  public let alert: Alert?
  public let ends: Alert?
  public let pet: String?
  /// Where the owner said that the pet was.
  public let `where`: Whereabouts?

  public init(_ entry: LogEntry, at time: WallTime, in zone: Zone) {
    self.time = zone.iso(time)
    kind = entry.kind
    text = entry.text
    wanted = entry.decision?.position
    reason = entry.decision?.reason
    fault = entry.fault
    origin = entry.origin
    alert = entry.alert
    ends = entry.ends
    if entry.kind == .command, case .pet(let name, let place)? = entry.trace.flatMap({ try? Command($0) }) {
      pet = name
      `where` = place
    } else {
      pet = entry.pet
      `where` = nil
    }
  }
}
