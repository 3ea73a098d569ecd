import DoorCore
import DoorProtocol
import Timekeeping

/// What is sent in one go: one alert, a summary of many, what came of a button, or a test.
public struct Message: Equatable, Sendable {
  public let sentence: String
  /// What kind of trouble it is, in a few words.
  public let headline: String
  /// ntfy's, from 1 to 5.
  public let priority: Int
  /// The alert's name, `summary`, `button` or `test`.
  public let name: String
  public private(set) var buttons: [Handling.Button] = []
  /// The object of `history --json`, with the fields that other services look for.
  public let json: String

  /// Gotify needs `message`, and Discord `content`.
  private struct Body<Core: Encodable>: Encodable {
    let core: Core
    let sentence: String
    let priority: Int

    private enum Keys: String, CodingKey {
      case message, content, priority
      case mentions = "allowed_mentions"
    }

    func encode(to encoder: any Encoder) throws {
      try core.encode(to: encoder)
      var more = encoder.container(keyedBy: Keys.self)
      try more.encode(sentence, forKey: .message)
      try more.encode(sentence, forKey: .content)
      try more.encode(priority, forKey: .priority)
      // Discord would otherwise take a pet called @everyone for a mention.
      try more.encode(["parse": [String]()], forKey: .mentions)
    }
  }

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
    headline = alert.headline
    priority = alert.priority
    name = alert.event.alert?.rawValue ?? "button"
    buttons = alert.handling?.buttons ?? []
    json = JSON.text(Body(core: alert.event, sentence: sentence, priority: priority))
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
    headline = "alerts that were held up"
    name = "summary"
    let event = Event(
      time: zone.iso(now), alert: name, text: sentence, events: listsEvents ? alerts.map(\.event) : nil,
      dropped: dropped)
    json = JSON.text(Body(core: event, sentence: sentence, priority: priority))
  }

  /// At the top priority, so that it shows whether a pet that is shut out would wake its owner.
  public init(testAt now: WallTime, in zone: Zone) {
    sentence = "This is a test of the pet door's alerts (\(zone.local(now).time.clockFace)); there is nothing to do."
    headline = "test"
    priority = Alert.topPriority
    name = "test"
    json = JSON.text(
      Body(core: Event(time: zone.iso(now), alert: name, text: sentence), sentence: sentence, priority: priority))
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
  fileprivate var advice: String {
    handling?.isOver == true ? "; that is over now" : handling?.advice.map { "; \($0)" } ?? ""
  }

  fileprivate var headline: String {
    switch event.alert {
    case .shutOut: "pet shut out"
    case .doorDown: "not answering"
    case .doorUp: "answering again"
    case .jam: "bolt jammed"
    case .indoorPetOut: "indoor pet outside"
    case .escaped: "pet escaped"
    case .longOut: "pet out for long"
    case .stillOut: "pet still out"
    case .triedLockedDoor: "pet at the locked door"
    case .flapOpen: "flap held open"
    case .leftOpen: "left open"
    case .released: "emergency release"
    case .lockedTooLong: "locked for long"
    case .sensorFailed: "sensor trouble"
    case .fault: "\(event.fault?.rawValue ?? "door") trouble"
    case .restarts: "keeps crashing"
    case .tagUnread: "tag not read"
    case .unknownTag: "unknown tag"
    case .cameIn: "pet came in"
    case .wentOut: "pet went out"
    case .leftBehind: "pet left behind"
    case .allClear: "all clear"
    case nil: "button pressed"
    }
  }
}
