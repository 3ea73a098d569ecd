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
  private static let notifierVerbs: [Verb] = [.status, .get, .pets, .history, .stats, .watch, .help, .alerts, .report]
  private static let unlockIsOff: String = "mqtt.allow_unlock is off"

  /// Why this origin may not give the command, or nil if it may. With a `door`, what others have set there counts too.
  public func refusal(of command: Command, from origin: Origin, on door: Door? = nil) -> String? {
    if command.verb == .archive { return origin == .user("root") ? nil : Archive.onlyRoot }
    return origin.isLocal ? nil : refusal(ofVerbIn: command, from: origin, on: door) ?? refusal(ofKeyIn: command)
  }

  /// Wiring and access are for those on the Pi itself.
  private func refusal(ofKeyIn command: Command) -> String? {
    switch command {
    case .get(let name?): Self.fileKey(name).map { "\($0) is shown only by petdoorctl" }
    case .set(let name, _):
      Self.fileKey(name).map { "\($0) is wiring or access, which can be changed only in the config file" }
    default: nil
    }
  }

  private static func fileKey(_ typed: String) -> String? {
    (try? Key.named(typed)).flatMap { $0.scope == .file ? $0.name : nil }
  }

  private func refusal(ofVerbIn command: Command, from origin: Origin, on door: Door?) -> String? {
    switch origin {
    case .user: return nil
    case .notifier: return Self.notifierVerbs.contains(command.verb) ? nil : "petdoor-notify may only read"
    case .webServer: return if case .viaToken = command { nil } else { "show a token first" }
    case .web where command.verb == .watch: return nil
    case .web(_, _, isGuest: false): return refusal(of: command, fromPhoneWith: .full)
    case .phone(_, let isPaired): return refusal(of: command, fromPhoneWith: isPaired ? .full : strangers)
    case .guest, .web:
      if door?.guests.admit(origin.setter) == false { return "this guest's access has ended" }
      return refusal(fromGuest: command) ?? door?.whatGuestWouldLift(by: command).map { "a guest cannot lift \($0)" }
    case .bridge(let mayUnlock):
      if case .viaToken = command { return Self.onlyLocal }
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
    case (.indoor, _), (.outdoor, _), (.resetRecord, _), (_, .owners):
      "a guest cannot change the door's settings; ask the owner"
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
