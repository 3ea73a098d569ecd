import Timekeeping

/// Marks an outing that has lasted for its pet's `out_alert`. The mark stays, even if the clock is then set back.
extension Household {
  mutating func markLongOutings(at now: Moment) {
    for index in members.indices where becomesLong(members[index], at: now).map({ $0 <= now.uptime }) == true {
      members[index].stay.wasReportedAsLong = true
    }
  }

  func nextLongOuting(at now: Moment) -> Uptime? { members.reduce(nil) { earliest($0, becomesLong($1, at: now)) } }

  /// An absence that could be any of several pets' is held to the shortest of their limits.
  func outAlert(for member: Member) -> Span? {
    let pets = member.isCertain ? [member] : members.filter { !$0.isCertain }
    return pets.map(\.pet.outAlert).filter { $0 > .zero }.min()
  }

  private func becomesLong(_ member: Member, at now: Moment) -> Uptime? {
    guard isTracked, member.place == .out, !member.stay.wasReportedAsLong, let limit = outAlert(for: member) else {
      return nil
    }
    return now.uptime + (member.since.time(seenFrom: now) + limit - now.wall)
  }
}
