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
  private static let unlockIsOff: String = "mqtt.allow_unlock is off"

  /// Why this origin may not give the command, or nil if it may. With a `door`, what others have set there counts too.
  public func refusal(of command: Command, from origin: Origin, on door: Door? = nil) -> String? {
    switch origin {
    case .user: return nil
    case .phone(_, let isPaired): return refusal(of: command, fromPhoneWith: isPaired ? .full : strangers)
    case .guest:
      if door?.guests.admit(origin.setter) == false { return "this guest's access has ended" }
      return refusal(fromGuest: command) ?? door?.whatGuestWouldLift(by: command).map { "a guest cannot lift \($0)" }
    case .bridge(let mayUnlock):
      if command.verb.declaration.mqtt == .never { return Self.onlyLocal }
      if mayUnlock, mqttMayUnlock { return nil }
      guard isOpenToAnyBridge(command) else { return Self.unlockIsOff }
      return door?.whatMQTTWouldLift(by: command).map { "\(Self.unlockIsOff), so MQTT cannot lift or take over \($0)" }
    }
  }

  private func refusal(of command: Command, fromPhoneWith rights: StrangerRights) -> String? {
    if rights == .nothing { return "this phone is not paired; run petdoorctl pair" }
    if case .digit = command { return nil }
    return switch command.verb.declaration.phones {
    case .anyone: nil
    case .paired, .owners: rights == .full ? nil : "pair this phone first; run petdoorctl pair"
    case .never: Self.onlyLocal
    }
  }

  private func refusal(fromGuest command: Command) -> String? {
    switch (command, command.verb.declaration.phones) {
    case (.indoor, _), (.outdoor, _), (_, .owners): "a guest cannot change the door's settings; ask the owner"
    case (_, .anyone), (_, .paired): nil
    case (_, .never): Self.onlyLocal
    }
  }

  private func isOpenToAnyBridge(_ command: Command) -> Bool {
    switch command {
    // A timed lock could lift a longer one, by replacing it.
    case .manual(.locked, nil), .indoor, .outdoor: true
    default: command.verb.declaration.mqtt == .always || (command.verb == .auto && mode == .auto)
    }
  }
}
