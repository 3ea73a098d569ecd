import DoorCore

/// Who gave a command. A front end vouches for that; what follows from it is for `Rights` to say.
public enum Origin: Equatable, Sendable {
  case user(String)
  /// `isPaired` only if the link has proved it.
  case phone(String, isPaired: Bool)
  /// A paired phone with a guest's rights.
  case guest(String, id: String)
  /// `mayUnlock` is false if it has given that up, whatever the daemon's config allows.
  case bridge(mayUnlock: Bool)

  /// A phone that has shown a token, through `petdoor-web`.
  case web(String, id: String, isGuest: Bool)
  /// `petdoor-web` with no token yet, or any connection that has shown a wrong one.
  case webServer
  case notifier

  public static let mqtt: Origin = .bridge(mayUnlock: true)

  /// For a client of the control socket. A program's own user gets that program's rights, whatever it says.
  public init(user name: String) {
    self = ["petdoor-mqtt": .mqtt, "petdoor-notify": .notifier, "petdoor-web": .webServer][name] ?? .user(name)
  }

  public var name: String {
    switch self {
    case .user(let name): "user \(name)"
    case .phone(let name, _), .guest(let name, _): "phone \(name)"
    case .bridge: "mqtt"
    case .web(let name, _, _): "web \(name)"
    case .webServer: "petdoor-web"
    case .notifier: "petdoor-notify"
    }
  }

  public var setter: Setter {
    switch self {
    case .guest(_, let id), .web(_, let id, isGuest: true): .guest(id: id)
    case .user, .phone, .web, .webServer, .notifier: .owner
    case .bridge: .mqtt
    }
  }

  public var isLocal: Bool { if case .user = self { true } else { false } }

  public var isOverBluetooth: Bool {
    switch self {
    case .phone, .guest: true
    case .user, .bridge, .web, .webServer, .notifier: false
    }
  }

  /// The invited phone that it is.
  public var invitedID: String? { if case .web(_, let id, _) = self { id } else { nil } }

  /// After `via mqtt`, which can only ever lower the rights.
  public func viaMQTT(mayUnlock: Bool) -> Origin { .bridge(mayUnlock: mayUnlock && self != .bridge(mayUnlock: false)) }
}
