import DoorConfig
import DoorCore
import DoorProtocol
import PlainText
import Timekeeping

extension StoredState {
  /// Opens a state file of any release. All else knows only today's format.
  init(stored text: String) throws {
    struct Header: Decodable { let version: Int }
    let version = try? JSON.decode(Header.self, from: text).version
    let state: StoredState?
    switch version {
    case nil: state = nil
    case 1: state = try? JSON.decode(Format1State.self, from: text).converted
    case Self.currentVersion: state = try? JSON.decode(StoredState.self, from: text)
    case let version?:
      throw InputError("it has format version \(version), and this release reads \(Self.currentVersion)")
    }
    guard let state else { throw InputError("it is damaged") }
    self = state
  }
}

private struct Format1State: Decodable {
  struct OldPhone: Decodable {
    let address: String
    let name: String?
    let pairedAt: WallTime
    let isGuest: Bool?
    let tokenHash: String?
  }

  let door: Format1Memory
  let overrides: [String: Configuration.Override]
  let phones: [OldPhone]
  let forgotten: [String]?
  let hasEverPaired: Bool
  let outbox: AlertBatch?
  let lastSeen: LifeSign?
  let lostBecause: String?

  var converted: StoredState {
    var state = StoredState()
    state.door = door.converted()
    state.overrides = overrides
    state.access = access
    state.outbox = outbox
    state.lastSeen = lastSeen
    state.lostBecause = lostBecause
    return state
  }

  private var access: Access.Stored {
    var access = Access.Stored()
    for old in phones {
      let proof = old.tokenHash.map(Phone.Proof.token) ?? .pairing(address: old.address)
      let phone = Phone(proof, name: old.name, since: old.pairedAt, isGuest: old.isGuest == true)
      access.phones.append(phone)
      guard phone.isGuest else { continue }
      // A guest that the door no longer listed had run out of time.
      let visit = door.guests?[old.address] ?? Memory.Period(duration: .zero, end: nil)
      if visit.duration != nil { access.visits[phone.id] = visit }
    }
    access.forgotten = forgotten ?? []
    access.hasEverPaired = hasEverPaired
    return access
  }
}
