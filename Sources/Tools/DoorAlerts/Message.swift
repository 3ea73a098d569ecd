import DoorCore
import DoorProtocol
import Timekeeping

/// What is sent in one go: one alert, a summary of many, or a test.
public struct Message: Equatable, Sendable {
  public let sentence: String
  /// ntfy's, from 1 to 5. At 5 a phone can be set to ring through its silent mode.
  public let priority: Int
  /// The alert's name, `summary` or `test`.
  public let name: String
  /// The object of `history --json`.
  public let json: String

  /// For what the door itself never raises.
  private struct Event: Encodable {
    let type: String = "event"
    let kind: String = "alert"
    let time: String
    let alert: String
    let text: String
    var events: [EventReport]?
    var dropped: Int?
  }

  /// ntfy turns a message of over 4096 bytes into an attachment, and a summary quotes two alerts.
  private static let longestQuote: Int = 400

  public init(_ alert: PendingAlert, at now: WallTime, in zone: Zone) {
    sentence = Self.quote(alert, at: now, in: zone) + alert.advice + "."
    priority = alert.priority
    name = alert.event.alert?.rawValue ?? "alert"
    json = JSON.text(alert.event)
  }

  /// It leads with the most urgent, and says what the door did last, since that may have put it right.
  public init(summarising batch: AlertBatch, listsEvents: Bool, at now: WallTime, in zone: Zone) {
    let alerts = batch.alerts
    let dropped = batch.dropped
    priority = alerts.map(\.priority).max() ?? 3
    let worst = alerts.last { [priority] in $0.priority == priority }
    let counts = Alert.allCases.compactMap { kind in
      let count = alerts.count { $0.event.alert == kind }
      return count > 0 ? "\(count) \(kind.rawValue)" : nil
    }
    let since = alerts.first.map { Self.time(of: $0, at: now, in: zone) } ?? ""
    var text = "\(alerts.count + dropped) alerts since \(since) could not be sent sooner ("
    text += (counts + (dropped > 0 ? ["\(dropped) not kept"] : [])).joined(separator: ", ") + ")"
    if let worst { text += "; most urgent: \(Self.quote(worst, at: now, in: zone))\(worst.advice)" }
    if let last = alerts.last, last != worst { text += "; latest: \(Self.quote(last, at: now, in: zone))" }
    sentence = text + "; check the door and its history."
    name = "summary"
    json = JSON.text(
      Event(
        time: zone.iso(now), alert: name, text: sentence, events: listsEvents ? alerts.map(\.event) : nil,
        dropped: dropped))
  }

  public init(testAt now: WallTime, in zone: Zone) {
    sentence = "This is a test of the pet door's alerts (\(zone.local(now).time.clockFace)); there is nothing to do."
    priority = 3
    name = "test"
    json = JSON.text(Event(time: zone.iso(now), alert: name, text: sentence))
  }

  private static func quote(_ alert: PendingAlert, at now: WallTime, in zone: Zone) -> String {
    "\(String.UnicodeScalarView(alert.event.text.unicodeScalars.prefix(longestQuote))) (\(time(of: alert, at: now, in: zone)))"
  }

  /// As the door's own clock showed it.
  private static func time(of alert: PendingAlert, at now: WallTime, in zone: Zone) -> String {
    let face = alert.event.time.dropFirst(11).prefix(5)
    return zone.local(alert.at).day == zone.local(now).day ? String(face) : "\(alert.event.time.prefix(10)) \(face)"
  }
}

extension PendingAlert {
  var priority: Int { event.alert.map { Self.handling(of: $0).priority } ?? 3 }
  fileprivate var advice: String { event.alert.flatMap { Self.handling(of: $0).advice }.map { "; \($0)" } ?? "" }

  private static func handling(of alert: Alert) -> (priority: Int, advice: String?) {
    switch alert {
    case .shutOut: (5, "open the door or let the pet in now")
    case .doorDown: (4, "check the Pi, and that no pet is shut out")
    case .jam: (4, "free the bolt by hand")
    case .indoorPetOut: (4, "bring the pet in")
    case .longOut: (4, "look for the pet, or tell the door if it is home")
    case .triedLockedDoor: (4, "see whether it needs letting in")
    case .stillOut: (3, "call the pet in")
    case .flapOpen: (3, "see what is holding the flap")
    case .sensorFailed: (3, "run petdoorctl doctor")
    case .lockedTooLong: (3, "check that you still want that")
    case .doorUp: (3, "check where the pets are")
    case .unknownTag: (2, "if it is your pet's, add it to the config")
    case .cameIn, .wentOut: (2, nil)
    }
  }
}
