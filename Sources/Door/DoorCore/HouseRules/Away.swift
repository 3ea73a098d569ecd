import Timekeeping

/// The pets are away with their owner. The door expects nothing of them, but watches for one that was left behind.
public struct Away: Equatable, Sendable {
  /// What suggests that a pet has stayed.
  public enum Sign: Equatable, Codable, Sendable {
    case push
    case repeatedVisits
    case readInside(pet: String)
  }

  public private(set) var period: Period
  /// Trips of the outside sensor and rattles of the flap. A few are a stray or the wind.
  private var visits: [Uptime] = []

  private static let mostVisits: Int = 3
  private static let visitsWithin: Span = .minutes(65)
  private static let sameVisit: Span = .seconds(20)

  init(_ period: Period) { self.period = period }

  /// Returns whether that makes too many.
  mutating func noteVisit(at now: Uptime) -> Bool {
    if let last = visits.last, now < last + Self.sameVisit { return false }
    visits = visits.filter { now - $0 <= Self.visitsWithin }.suffix(Self.mostVisits - 1) + [now]
    return visits.count == Self.mostVisits
  }

  /// Nil once it has ended.
  func advanced(to now: Moment) -> Away? {
    guard let period = period.advanced(to: now) else { return nil }
    var away = self
    away.period = period
    return away
  }
}

extension Household {
  /// Those that may be outside, though nothing saw them leave.
  public var doubtedPets: [Member] { members.filter { $0.mayBeOutside && !mayHaveBeenSeenToLeave($0) } }

  /// Doubt about a pet is settled by its owner's word that it has come along. An exit that the door saw is not.
  mutating func countAsAway(at now: Moment) {
    for member in doubtedPets {
      correct(member.pet.name, to: .home, at: now)
    }
  }
}
