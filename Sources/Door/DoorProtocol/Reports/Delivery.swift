import Timekeeping

/// An alert on its way from the daemon to `petdoor-notify`. Both store it, so a field may be added only as an optional.
public struct PendingAlert: Codable, Equatable, Sendable {
  public let id: String
  public var at: WallTime
  public var event: EventReport

  public init(_ entry: LogEntry, at time: WallTime, in zone: Zone) {
    // Not a count, which a crash could repeat.
    id = String(UInt64.random(in: 0 ... .max), radix: 36)
    at = time
    event = EventReport(entry, at: time, in: zone)
  }
}

/// One line of `alerts`. With nothing in it, it only shows that the daemon is alive.
public struct AlertBatch: Codable, Equatable, Sendable {
  public var alerts: [PendingAlert]
  /// How many the daemon had no room for, before these.
  public var dropped: Int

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

  public init(taken: String?, passesAlertsOn: Bool, problem: String?) {
    self.taken = taken
    self.passesAlertsOn = passesAlertsOn
    self.problem = problem
  }
}

/// Whether alerts reach anyone, for `status`.
public struct Delivery: Codable, Equatable, Sendable {
  /// The programs that are passing them on.
  public let via: [String]
  @Nullable public var problem: String?

  public init(via: [String] = [], problem: String? = nil) {
    self.via = via
    _problem = Nullable(wrappedValue: problem)
  }
}

extension [PendingAlert] {
  /// The oldest go: passages first, and `shut-out` last. Returns how many had to go.
  public mutating func trim(to limit: Int) -> Int {
    let excess = Swift.max(count - limit, 0)
    for _ in 0..<excess {
      remove(at: firstIndex { $0.event.alert?.isPassage == true } ?? firstIndex { $0.event.alert != .shutOut } ?? 0)
    }
    return excess
  }
}
