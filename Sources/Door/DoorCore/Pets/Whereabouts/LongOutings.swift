import Timekeeping

/// Marks an outing that has lasted for its pet's `out_alert`. The mark stays, even if the clock is then set back.
extension Household {
  mutating func markLongOutings(at now: Moment) {
    let sharedLimit = limitOfUncertainPets
    for index in members.indices {
      guard let time = becomesLong(members[index], sharedLimit: sharedLimit, at: now), time <= now.uptime else {
        continue
      }
      members[index].stay.wasReportedAsLong = true
    }
  }

  func nextLongOuting(at now: Moment) -> Uptime? {
    guard isTracked else { return nil }
    let sharedLimit = limitOfUncertainPets
    return members.reduce(nil) { earliest($0, becomesLong($1, sharedLimit: sharedLimit, at: now)) }
  }

  func outAlert(for member: Member) -> Span? { outAlert(for: member, sharedLimit: limitOfUncertainPets) }

  /// An absence that could be any of several pets' is held to the shortest of their limits.
  private var limitOfUncertainPets: Span? {
    members.lazy.filter { !$0.isCertain && $0.pet.outAlert > .zero }.map { $0.pet.outAlert }.min()
  }

  private func outAlert(for member: Member, sharedLimit: Span?) -> Span? {
    guard member.isCertain else { return sharedLimit }
    return member.pet.outAlert > .zero ? member.pet.outAlert : nil
  }

  private func becomesLong(_ member: Member, sharedLimit: Span?, at now: Moment) -> Uptime? {
    guard isTracked, member.place == .out, !member.stay.wasReportedAsLong,
      let limit = outAlert(for: member, sharedLimit: sharedLimit)
    else { return nil }
    return now.uptime + (member.since.time(seenFrom: now) + limit - now.wall)
  }
}
