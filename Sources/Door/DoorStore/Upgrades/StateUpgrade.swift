import DoorConfig
import DoorCore
import DoorProtocol
import PlainText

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
  let door: Format1Memory
  let overrides: [String: Configuration.Override]
  let phones: [Phone]
  let forgotten: [String]?
  let hasEverPaired: Bool
  let outbox: AlertBatch?
  let lastSeen: LifeSign?
  let lostBecause: String?

  var converted: StoredState {
    var state = StoredState()
    state.door = door.converted()
    state.overrides = overrides
    state.phones = phones
    state.forgotten = forgotten
    state.hasEverPaired = hasEverPaired
    state.outbox = outbox
    state.lastSeen = lastSeen
    state.lostBecause = lostBecause
    return state
  }
}
