import DoorConfig
import DoorCore

/// What a phone that is not paired may do.
public enum StrangerRights: Equatable, Sendable {
  case nothing
  /// What the original app needs, until the first pairing.
  case basic
  case full

  public init(_ access: BluetoothSettings.Access, hasEverPaired: Bool) {
    self =
      switch access {
      case .open: .full
      case .guarded: hasEverPaired ? .nothing : .basic
      case .paired: .nothing
      }
  }
}

/// Applies each verb's declared rights to the door as it is now.
public struct Rights {
  private let strangers: StrangerRights
  private let mqttMayUnlock: Bool
  private let mode: Mode

  public init(strangers: StrangerRights, mqttMayUnlock: Bool, mode: Mode) {
    self.strangers = strangers
    self.mqttMayUnlock = mqttMayUnlock
    self.mode = mode
  }

  private static let onlyLocal: String = "that works only in petdoorctl"

  /// Why this origin may not give the command, or nil if it may.
  public func refusal(of command: Command, from origin: Origin) -> String? {
    switch origin {
    case .user: nil
    case .phone(_, let isPaired): refusal(of: command, fromPhoneWith: isPaired ? .full : strangers)
    case .mqtt: refusal(fromMQTT: command)
    }
  }

  private func refusal(of command: Command, fromPhoneWith rights: StrangerRights) -> String? {
    if rights == .nothing { return "this phone is not paired; run petdoorctl pair" }
    if case .digit = command { return nil }
    return switch command.verb.declaration.phones {
    case .anyone: nil
    case .paired: rights == .full ? nil : "pair this phone first; run petdoorctl pair"
    case .never: Self.onlyLocal
    }
  }

  private func refusal(fromMQTT command: Command) -> String? {
    // Neither of these can lift a lock. A timed lock could, by replacing a longer one.
    if command == .manual(.locked, duration: nil) || (command.verb == .auto && mode == .auto) { return nil }
    return switch command.verb.declaration.mqtt {
    case .always: nil
    case .ifAllowed: mqttMayUnlock ? nil : "mqtt.allow_unlock is off"
    case .never: Self.onlyLocal
    }
  }
}
