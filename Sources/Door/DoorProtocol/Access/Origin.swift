/// Who gave a command. A front end vouches for that, and `Access` says what follows from it.
public enum Origin: Equatable, Sendable {
  case user(String)
  /// Its link has proved its key, or it has shown its token.
  case phone(Phone)
  /// A Bluetooth device that is not paired.
  case stranger(address: String)
  /// `mayUnlock` is false if it has given that up, whatever the daemon's config allows.
  case bridge(mayUnlock: Bool)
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
    case .phone(let phone): "\(phone.isInvited ? "web" : "phone") \(phone.label)"
    case .stranger(let address): "phone \(address)"
    case .bridge: "mqtt"
    case .webServer: "petdoor-web"
    case .notifier: "petdoor-notify"
    }
  }

  public var isLocal: Bool { if case .user = self { true } else { false } }
  public var isBridge: Bool { if case .bridge = self { true } else { false } }
  public var isOverWeb: Bool { if case .phone(let phone) = self { phone.isInvited } else { false } }

  public var isOverBluetooth: Bool {
    switch self {
    case .phone(let phone): !phone.isInvited
    case .stranger: true
    case .user, .bridge, .webServer, .notifier: false
    }
  }

  /// After `via mqtt`, which can only ever lower the rights.
  public func viaMQTT(mayUnlock: Bool) -> Origin { .bridge(mayUnlock: mayUnlock && self != .bridge(mayUnlock: false)) }
}
