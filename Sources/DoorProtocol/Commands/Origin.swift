/// Who gave a command. A front end vouches for that; what follows from it is for `Rights` to say.
public enum Origin: Equatable, Sendable {
  case user(String)
  /// `isPaired` only if the link has proved it.
  case phone(String, isPaired: Bool)
  case mqtt

  /// For a client of the control socket. A bridge's own user gets the bridge's rights, whatever it says.
  public init(user name: String) { self = name == "petdoor-mqtt" ? .mqtt : .user(name) }

  public var name: String {
    switch self {
    case .user(let name): "user \(name)"
    case .phone(let name, _): "phone \(name)"
    case .mqtt: "mqtt"
    }
  }

  public var isLocal: Bool { if case .user = self { true } else { false } }
}
