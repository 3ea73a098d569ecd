import DoorConfig
import DoorCore

/// Who may give which command. Each verb declares the roles that may use it, and this narrows that for some of its forms.
extension Sender {
  /// Why this sender may not give the command, or nil if it may.
  public func refusal(of typed: Command, on door: Door) -> String? {
    // The original app has only the two digits, so they are open to a stranger where the words are not.
    let isStrangersDigit = if case .digit = typed { role == .stranger } else { false }
    if !isStrangersDigit, let refusal = role.refusal(of: typed.verb) { return refusal }
    return origin.isLocal ? nil : refusal(ofForm: meaning(of: typed, on: door), on: door)
  }

  /// Wiring and access are for those on the Pi itself, and the home's position is for its owners.
  public func refusal(toShow key: Key<Settings>) -> String? {
    if origin.isLocal { return nil }
    if key.scope == .file { return "\(key.name) is shown only by petdoorctl" }
    let isPosition = ["curfew.latitude", "curfew.longitude"].contains(key.name)
    return isPosition && !Set<Role>.owners.contains(role) ? "\(key.name) is shown only to an owner" : nil
  }

  /// There is no default, so that no new command can go unchecked.
  private func refusal(ofForm command: Command, on door: Door) -> String? {
    func only(_ roles: Set<Role>) -> String? { roles.contains(role) ? nil : role.refusal(ofWhatIsFor: roles) }
    func keeping(_ others: String?) -> String? {
      others.map {
        role == .bridge ? "\(Role.unlockIsOff), so MQTT cannot lift \($0)" : "\(role.name) cannot lift \($0)"
      }
    }
    let others = OthersOrders(on: door, apartFrom: setter)
    switch command {
    case .manual(.locked, _), .digit(locks: true): return keeping(others.lock)
    case .manual(.unlocked, _):
      return only(.owners.union([.guest]))
        ?? keeping(others.manual ?? others.away ?? others.keepIn ?? others.indoorPetAtHome(on: door))
    case .manual(nil, _): return others.hasOwnToo ? nil : keeping(others.manual ?? others.away ?? others.keepIn)
    case .digit(locks: false): return others.hasOwnToo ? nil : keeping(others.manual)
    case .endManual(let position): return keeping(position == .locked ? others.lock : others.unlock)
    case .keepIn: return keeping(others.manual ?? others.keepIn)
    case .endKeepIn: return keeping(others.keepIn)
    case .indoor(let name, _), .outdoor(let name):
      return only(.owners.union([.bridge])) ?? keeping(others.indoor(name, on: door))
    case .roster, .resetRecord, .petCurfew, .away, .endAway: return only(.owners)
    case .pet(let name, let place):
      return only(.owners.union([.guest])) ?? (role == .guest && place == .home ? door.exitAgainstGuest(name) : nil)
    case .get(let name): return name.flatMap { try? Key.named($0) }.flatMap(refusal(toShow:))
    case .set(let name, _):
      return Self.fileKey(name).map { "\($0) is wiring or access, which can be changed only in the config file" }
    case .watch: return origin.isOverBluetooth ? Role.onlyLocal : nil
    case .viaMQTT: return only([.bridge, .trustedBridge])
    case .viaToken: return only([.webServer])
    case .alerts, .press: return only([.notifier])
    case .subscribe: return only([.ownersToken])
    case .status, .pets, .history, .stats, .help, .me, .testAlerts, .report: return nil
    case .sim, .pair, .invite, .phones, .forget, .pause, .jog, .reload, .archive: return nil
    }
  }

  private static func fileKey(_ typed: String) -> String? {
    (try? Key.named(typed)).flatMap { $0.scope == .file ? $0.name : nil }
  }
}

extension Role {
  public static let unlockIsOff: String = "mqtt.allow_unlock is off"
  fileprivate static let onlyLocal: String = "that works only in petdoorctl"

  /// Nil if this role may give some form of the verb.
  public func refusal(of verb: Verb) -> String? {
    let roles = verb.declaration.roles
    return roles.contains(self) ? nil : refusal(ofWhatIsFor: roles)
  }

  fileprivate var name: String { self == .guest ? "a guest" : "a phone that is not paired" }

  fileprivate func refusal(ofWhatIsFor roles: Set<Role>) -> String {
    switch self {
    case .root, .user: Archive.onlyRoot
    case .owner:
      roles.contains(.ownersToken) ? "that works only in petdoorctl, and on the page over the network" : Self.onlyLocal
    case .ownersToken, .trustedBridge: Self.onlyLocal
    case .guest:
      roles.contains(.ownersToken) ? "a guest cannot change the door's settings; ask the owner" : Self.onlyLocal
    case .stranger: roles.contains(.owner) ? "pair this phone first; run petdoorctl pair" : Self.onlyLocal
    case .unpaired: "this phone is not paired; run petdoorctl pair"
    case .bridge: roles.contains(.trustedBridge) ? Self.unlockIsOff : Self.onlyLocal
    case .notifier: "petdoor-notify may only read"
    case .webServer: "show a token first"
    }
  }
}

extension Door {
  fileprivate func exitAgainstGuest(_ typed: String) -> String? {
    let household = doorway.household
    guard let pet = try? rules.pet(called: typed), household.member(pet.name).map(household.knowsOfExit) == true else {
      return nil
    }
    return "the door knows of an exit that may be \(pet.name)'s, and only an owner can overrule that"
  }
}
