import DoorCore
import Timekeeping

/// How an alert is to be put to the owner.
public struct Handling: Codable, Equatable, Sendable {
  public struct Button: Codable, Equatable, Sendable {
    public let label: String
    /// Whoever has it can press the button.
    public let code: String

    public init(label: String, code: String) {
      self.label = label
      self.code = code
    }
  }

  public var priority: Int
  /// What to do about it.
  public var advice: String?
  /// The same for an alert that lasts, its repeats and its `all-clear`.
  public var subject: String?
  public var buttons: [Button] = []
  /// An owner who gets that alert needs no message about this one.
  public var coveredBy: Alert?
  /// Its `all-clear` came before it could be delivered.
  public var isOver: Bool = false

  public init(priority: Int, advice: String? = nil, subject: String? = nil) {
    self.priority = priority
    self.advice = advice
    self.subject = subject
  }
}

/// An alert on its way from the daemon to `petdoor-notify`. Both store it, so a field may be added only as an optional.
public struct PendingAlert: Codable, Equatable, Sendable {
  public let id: String
  public var at: WallTime
  public var event: EventReport
  public var handling: Handling?

  public var priority: Int { handling?.priority ?? event.alert?.usualPriority ?? 3 }

  public init(_ entry: LogEntry, at time: WallTime, in zone: Zone) {
    // Not a count, which a crash could repeat.
    id = String(UInt64.random(in: 0 ... .max), radix: 36)
    at = time
    event = EventReport(entry, at: time, in: zone)
    handling = entry.handling
  }
}

/// One line of `alerts`. With nothing in it, it only shows that the daemon is alive.
public struct AlertBatch: Codable, Equatable, Sendable {
  public var alerts: [PendingAlert]
  /// How many the daemon had no room for, before these.
  public var dropped: Int
  /// The owner has asked for a test message.
  public var wantsTest: Bool?

  public init(alerts: [PendingAlert] = [], dropped: Int = 0) {
    self.alerts = alerts
    self.dropped = dropped
  }
}

/// What `petdoor-notify` tells the daemon.
public struct DeliveryReport: Codable, Equatable, Sendable {
  /// The last alert that it has stored, so that the daemon need not keep that or any before it.
  public let taken: String?
  /// False if it only keeps a heartbeat.
  public let passesAlertsOn: Bool
  /// A sentence for the owner.
  public let problem: String?
  /// Why it is running on its last good settings.
  public var configProblem: String?
  /// What came of a test, for each place.
  public var tested: [TestResult]?
  /// The address of the ntfy topic, without any password or token.
  public var topic: String?

  public init(taken: String?, passesAlertsOn: Bool, problem: String?) {
    self.taken = taken
    self.passesAlertsOn = passesAlertsOn
    self.problem = problem
  }
}

public struct TestResult: Codable, Equatable, Sendable {
  public let wasDelivered: Bool
  /// A sentence for the owner.
  public let text: String

  public init(wasDelivered: Bool, text: String) {
    self.wasDelivered = wasDelivered
    self.text = text
  }
}

/// Whether alerts reach anyone, for `status`.
public struct Delivery: Codable, Equatable, Sendable {
  public static let notRunning: String = "alerts cannot be delivered: petdoor-notify is not running"

  /// How a `config` fault begins if it was `petdoor-notify` that found it.
  public static let cannotUseConfig: String = "petdoor-notify cannot use the settings"

  /// The programs that are passing them on.
  public let via: [String]
  @Nullable public var problem: String?

  public init(via: [String] = [], problem: String? = nil) {
    self.via = via
    _problem = Nullable(wrappedValue: problem)
  }
}

extension [PendingAlert] {
  /// The oldest go: passages first, and those of the top priority last. Returns how many had to go.
  public mutating func trim(to limit: Int) -> Int {
    let excess = Swift.max(count - limit, 0)
    for _ in 0..<excess {
      remove(
        at: firstIndex { $0.event.alert?.isPassage == true } ?? firstIndex { $0.priority < Alert.topPriority } ?? 0)
    }
    return excess
  }
}
