import DoorCore
import Timekeeping

/// One line of the door's story, for the journal, history and anyone watching.
public struct LogEntry: Equatable, Sendable {
  public enum Kind: String, Codable, Sendable {
    case decision, command, fault, recovery, latch, passage, tag, outside, alert, setting, bluetooth, service
  }

  /// The values are syslog's.
  public enum Priority: Int, Sendable {
    case error = 3
    case warning, notice, info
  }

  public var kind: Kind
  public var text: String
  public var priority: Priority
  public var decision: Decision?
  public var fault: Fault?
  public var origin: String?
  public var alert: Alert?
  /// The alert that an `all-clear` ends.
  public var ends: Alert?
  /// For `petdoor-notify` alone. It is neither shown nor kept in history.
  public var handling: Handling?
  public var pet: String?
  /// The event that repeats this in a trace.
  public var trace: String?
  /// How long before it was known it happened.
  public var age: Span = .zero

  public init(
    _ kind: Kind, _ text: String, priority: Priority = .info, decision: Decision? = nil, fault: Fault? = nil,
    origin: String? = nil, alert: Alert? = nil, pet: String? = nil, trace: String? = nil
  ) {
    self.kind = kind
    self.text = text
    self.priority = priority
    self.decision = decision
    self.fault = fault
    self.origin = origin
    self.alert = alert
    self.pet = pet
    self.trace = trace
  }
}

/// What the sensors and the latch showed at one time.
public struct Sample: Equatable, Sendable {
  public var time: WallTime
  public var light: Double?
  public var temperature: Double?
  public var isLocked: Bool

  public init(time: WallTime, light: Double?, temperature: Double?, isLocked: Bool) {
    self.time = time
    self.light = light
    self.temperature = temperature
    self.isLocked = isLocked
  }
}
