import DoorCore
import Timekeeping

/// One phone, as `phones --json` prints it.
public struct PhoneReport: Codable, Sendable {
  public enum Kind: String, Codable, Sendable { case paired, invited }

  public let id: String
  @Nullable public var name: String?
  public let kind: Kind
  public let guest: Bool
  public let since: String
  /// When a guest's access ends by itself.
  @Nullable public var until: String?

  public init(_ phone: Phone, in access: Access, zone: Zone, at now: Moment) {
    id = phone.id
    _name = Nullable(wrappedValue: phone.name)
    kind = phone.isInvited ? .invited : .paired
    guest = phone.isGuest
    since = zone.iso(phone.since)
    _until = Nullable(wrappedValue: access.visit(of: phone)?.end(seenFrom: now).map(zone.iso))
  }
}

/// What `me` prints, so that the page offers only what will not be refused.
public struct SenderReport: Encodable, Sendable {
  let role: String
  @Nullable var name: String?
  @Nullable var until: String?
  let verbs: [String]
  /// Those of the everyday commands that an owner's order puts out of this sender's reach just now.
  let refused: [String]
  /// The pets that this sender may not call home, because the door saw them leave.
  let cannotCallHome: [String]

  private enum CodingKeys: String, CodingKey {
    case role, name, until, verbs, refused
    case cannotCallHome = "cannot_call_home"
  }

  public init(_ sender: Sender, in access: Access, on door: Door, at now: Moment) {
    var phone: PhoneReport?
    if case .phone(let own) = sender.origin { phone = PhoneReport(own, in: access, zone: door.zone, at: now) }
    role = Set<Role>.owners.contains(sender.role) ? "owner" : "guest"
    _name = Nullable(wrappedValue: phone?.name)
    _until = Nullable(wrappedValue: phone?.until)
    verbs = Verb.listed.filter { sender.role.refusal(of: $0) == nil }.map(\.rawValue)
    refused = ["keep-in", "keep-in off", "unlock", "unlock off", "lock off"].filter { line in
      (try? Command(line)).flatMap { sender.refusal(of: $0, on: door) } != nil
    }
    cannotCallHome = door.rules.pets.map(\.name).filter { sender.refusal(of: .pet($0, .home), on: door) != nil }
  }
}
