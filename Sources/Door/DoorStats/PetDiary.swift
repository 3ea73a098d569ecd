import DoorCore
import Timekeeping

/// One pet's times away from home.
struct PetDiary {
  struct Spell {
    var period: Range<WallTime>
    /// The pet may have been home for some or all of it.
    var isDoubtful: Bool
  }

  enum State: Equatable {
    case home
    case out(since: WallTime)
    /// `isOnTrip` if the trip that led to the doubt has been counted.
    case doubt(since: WallTime, isOnTrip: Bool)
  }

  var identity: PetIdentity
  /// Each name that it has given up, and when.
  var formerNames: [(name: String, until: WallTime)] = []
  var trackedSince: WallTime?
  private(set) var state: State = .home
  private(set) var spells: [Spell] = []
  /// When each trip began, or was first known of.
  private(set) var trips: [WallTime] = []

  /// A doubt that lasts only while another pet goes through does not cut an outing in two.
  private static let passingDoubt: Span = .seconds(30)

  init(_ identity: PetIdentity) { self.identity = identity }

  var isInDoubt: Bool { if case .doubt = state { true } else { false } }
  var isOnTrip: Bool { if case .doubt(_, let isOnTrip) = state { isOnTrip } else { state != .home } }

  mutating func pass(to place: Whereabouts, at time: WallTime) {
    switch place {
    case .out:
      // If it was out already, it came home unseen, and nobody knows when.
      end(at: time, isDoubtful: true)
      beOut(from: time)
    case .home:
      if !isOnTrip { trips.append(time) }
      beHome(from: time)
    }
  }

  mutating func beOut(from time: WallTime) {
    if case .out = state { return }
    if case .doubt(let since, true) = state, time - since < Self.passingDoubt, let last = spells.last,
      last.period.upperBound == since, !last.isDoubtful
    {
      state = .out(since: spells.removeLast().period.lowerBound)
      return
    }
    if !isOnTrip { trips.append(time) }
    end(at: time, isDoubtful: true)
    state = .out(since: time)
  }

  mutating func beHome(from time: WallTime) { end(at: time, isDoubtful: isInDoubt) }

  mutating func beInDoubt(from time: WallTime) {
    guard !isInDoubt else { return }
    let isOnTrip = isOnTrip
    end(at: time, isDoubtful: false)
    state = .doubt(since: time, isOnTrip: isOnTrip)
  }

  /// It has turned out who made the one exit that put this pet in doubt.
  mutating func settleDoubt(wasOut: Bool) {
    guard case .doubt(let since, _) = state else { return }
    state = .home
    if wasOut { beOut(from: since) }
  }

  private mutating func end(at time: WallTime, isDoubtful: Bool) {
    switch state {
    case .home: return
    case .out(let since), .doubt(let since, _):
      if since < time { spells.append(Spell(period: since..<time, isDoubtful: isDoubtful)) }
      state = .home
    }
  }
}
