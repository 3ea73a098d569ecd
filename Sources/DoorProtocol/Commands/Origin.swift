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

  public static let mqtt: Origin = .bridge(mayUnlock: true)

  /// For a client of the control socket. A bridge's own user gets the bridge's rights, whatever it says.
  public init(user name: String) { self = name == "petdoor-mqtt" ? .mqtt : .user(name) }

  public var name: String {
    switch self {
    case .user(let name): "user \(name)"
    case .phone(let name, _), .guest(let name, _): "phone \(name)"
    case .bridge: "mqtt"
    }
  }

  public var setter: Setter {
    switch self {
    case .user, .phone: .owner
    case .guest(_, let id): .guest(id: id)
    case .bridge: .mqtt
    }
  }

  public var isLocal: Bool { if case .user = self { true } else { false } }

  /// After `via mqtt`, which can only ever lower the rights.
  public func viaMQTT(mayUnlock: Bool) -> Origin { .bridge(mayUnlock: mayUnlock && self != .bridge(mayUnlock: false)) }
}
