/// The kinds of sender that have different rights.
public enum Role: CaseIterable, Sendable {
  case root
  /// Any other user of the Pi who can reach the control socket.
  case user
  /// A phone that was paired, and is no guest.
  case owner
  /// The same for one that was invited to the page.
  case ownersToken
  case guest
  /// A phone that is not paired, while `bluetooth.access = guarded` lets any phone in.
  case stranger
  /// A phone that is not paired, when only paired ones count.
  case unpaired
  /// MQTT, and MQTT with `allow_unlock`.
  case bridge, trustedBridge
  case notifier
  /// `petdoor-web`, before it has shown a token.
  case webServer
}

extension Set<Role> {
  static let thePi: Set = [.root, .user]
  static let owners: Set = thePi.union([.owner, .ownersToken, .trustedBridge])
  /// Those who decide who else has access, and may know where alerts go.
  static let hosts: Set = thePi.union([.ownersToken])
  static let household: Set = owners.union([.guest, .bridge])
  static let readers: Set = household.union([.notifier])
  /// Those who may also read the past.
  static let people: Set = thePi.union([.owner, .ownersToken, .guest, .notifier])
  static let notifiers: Set = thePi.union([.notifier])
}
