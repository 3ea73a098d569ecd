import DoorCore

/// Who gave a command. That decides what it may do, and is logged.
public enum Origin: Equatable, Sendable {
  case user(String)
  case phone(String, Rights)
  case mqtt(mayUnlock: Bool)

  public enum Rights: Equatable, Sendable {
    case none
    /// What the original app needs: for anyone, until the first pairing.
    case basic
    case full
  }

  public var name: String {
    switch self {
    case .user(let name): "user \(name)"
    case .phone(let name, _): "phone \(name)"
    case .mqtt: "mqtt"
    }
  }

  public var isLocal: Bool { if case .user = self { true } else { false } }

  /// Why this origin may not give the command, or nil if it may. `isDigit` marks a bare `1` or `0`.
  public func refusal(of command: Command, isDigit: Bool, manual: Position?) -> String? {
    switch (self, command) {
    case (.user, _):
      nil
    case (.phone(_, .none), _):
      "this phone is not paired; run petdoorctl pair"
    case (.phone, .status), (.phone, .help):
      nil
    case (.phone(_, let rights), .manual), (.phone(_, let rights), .get), (.phone(_, let rights), .set),
      (.phone(_, let rights), .pets), (.phone(_, let rights), .pet), (.phone(_, let rights), .history):
      rights == .full || isDigit ? nil : "pair this phone first; run petdoorctl pair"
    case (.mqtt, .status), (.mqtt, .watch), (.mqtt, .get), (.mqtt, .pets), (.mqtt, .manual(.locked, duration: nil)):
      nil
    case (.mqtt, .manual(nil, _)) where manual == nil:
      nil
    case (.mqtt(let mayUnlock), .manual), (.mqtt(let mayUnlock), .set), (.mqtt(let mayUnlock), .pet):
      mayUnlock ? nil : "mqtt.allow_unlock is off"
    default:
      "that works only in petdoorctl"
    }
  }
}
