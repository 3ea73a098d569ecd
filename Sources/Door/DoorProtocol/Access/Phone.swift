import Timekeeping

/// A phone that the owner has let in. It is stored, so a field may be added only as an optional.
public struct Phone: Equatable, Codable, Sendable {
  /// How the door knows it.
  public enum Proof: Equatable, Codable, Sendable {
    /// It paired over Bluetooth, inside a pairing window.
    case pairing(address: String)
    /// It was invited to the page.
    case token(hash: String)
  }

  public let proof: Proof
  public var name: String?
  public let since: WallTime
  public let isGuest: Bool

  public init(_ proof: Proof, name: String?, since: WallTime, isGuest: Bool = false) {
    self.proof = proof
    self.name = name
    self.since = since
    self.isGuest = isGuest
  }

  /// What `phones` lists it by, and `forget` takes.
  public var id: String {
    switch proof {
    case .pairing(let address): address
    case .token(let hash): "web-\(hash.prefix(13))"
    }
  }

  public var address: String? { if case .pairing(let address) = proof { address } else { nil } }
  public var isInvited: Bool { address == nil }
  public var label: String { isInvited ? name ?? id : id + (name.map { " (\($0))" } ?? "") }
}
