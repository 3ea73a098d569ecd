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

  /// Each name and tag that it has had, oldest first. The first has no time if the pet was there from the start.
  private(set) var identities: [(identity: PetIdentity, since: WallTime?)]
  var trackedSince: WallTime?
  /// When it left the config.
  var retiredAt: WallTime?
  private(set) var state: State = .home
  private(set) var spells: [Spell] = []
  /// When each trip began, or was first known of.
  private(set) var trips: [WallTime] = []

  /// A doubt that lasts only while another pet goes through does not cut an outing in two.
  private static let passingDoubt: Span = .seconds(30)

  init(_ identity: PetIdentity, since: WallTime? = nil) { identities = [(identity, since)] }

  var identity: PetIdentity { identities[identities.count - 1].identity }

  func identity(at time: WallTime) -> PetIdentity {
    (identities.last { $0.since.map { $0 < time } ?? true } ?? identities[0]).identity
  }

  mutating func become(_ new: PetIdentity, at time: WallTime) {
    if new != identity { identities.append((new, time)) }
    retiredAt = nil
  }

  func totals(over period: Range<WallTime>, away: [Range<WallTime>]) -> Totals {
    let end = retiredAt ?? period.upperBound
    let watched = period.clamped(to: min(trackedSince ?? end, end)..<end)
    var totals = Totals(trips: trips.count(where: watched.contains), watchedSeconds: watched.length.seconds)
    var (outside, doubt) = (Span.zero, Span.zero)
    for spell in spells where spell.period.overlaps(watched) {
      let part = spell.period.clamped(to: watched).length
      if spell.isDoubtful { doubt = doubt + part } else { outside = outside + part }
      if !spell.isDoubtful, watched.contains(spell.period.lowerBound) {
        totals.longestSeconds = max(totals.longestSeconds, spell.period.length.seconds)
      }
    }
    (totals.outsideSeconds, totals.doubtSeconds) = (outside.seconds, doubt.seconds)
    totals.awaySeconds = away.reduce(0) { $0 + $1.clamped(to: watched).length.seconds }
    return totals
  }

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
