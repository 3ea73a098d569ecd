import Timekeeping

/// Tells the owner of an outing that has lasted for its pet's `out_alert`.
extension Doorway {
  mutating func raiseLongOut(at now: Moment, effects: inout [Effect]) {
    for member in household.members where longOutIsDue(for: member, at: now).map({ $0 <= now.uptime }) == true {
      tracker.change { $0.noteLongStayReported(of: member.pet.name) }
      var pets = household.absentees { member.isCertain ? $0.pet == member.pet : !$0.isCertain }
      pets.atLeast = min(pets.atLeast, 1)
      let notice = Notice.longOut(pets, after: outAlert(for: member) ?? .zero)
      if !effects.contains(.notice(notice)) { effects.append(.notice(notice)) }
    }
  }

  func longOutDeadline(at now: Moment) -> Uptime? {
    household.members.reduce(nil) { earliest($0, longOutIsDue(for: $1, at: now)) }
  }

  private func longOutIsDue(for member: Household.Member, at now: Moment) -> Uptime? {
    guard household.isTracked, member.place == .out, !member.stay.wasReportedAsLong, let limit = outAlert(for: member)
    else { return nil }
    return now.uptime + (member.since.time(seenFrom: now) + limit - now.wall)
  }

  /// An absence that could be any of several pets' is held to the shortest of their limits.
  private func outAlert(for member: Household.Member) -> Span? {
    let pets = member.isCertain ? [member] : household.members.filter { !$0.isCertain }
    return pets.map(\.pet.outAlert).filter { $0 > .zero }.min()
  }
}
