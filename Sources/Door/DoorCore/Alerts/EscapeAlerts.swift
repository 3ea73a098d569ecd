import Timekeeping

/// Decides when the owner is told that an indoor pet is out: once for each outing, and again if a doubt is confirmed.
struct EscapeAlerts: Sendable {
  /// The pets that were told of, and whether as certain.
  private(set) var told: [String: Bool]
  private var lastTold: [String: Uptime] = [:]

  /// Without flap switches nothing ends an outing, and a pet that goes to and fro must not be news each time.
  private static let repeats: Span = .hours(1)

  init(told: [String: Bool]) { self.told = told }

  mutating func follow(_ change: RosterChange) {
    told = change.renaming(told)
    lastTold = change.renaming(lastTold)
  }

  /// `caller` is a pet that has just begun to ask in.
  mutating func raise(for door: Door, caller: String?, at now: Uptime, effects: inout [Effect]) {
    guard !door.indoor.pets.isEmpty || !told.isEmpty else { return }
    guard door.rules.flap.isFitted else {
      guard let caller, door.indoor.contains(caller), door.rules.reader.side == .outside,
        lastTold[caller].map({ now >= $0 + Self.repeats }) ?? true
      else { return }
      lastTold[caller] = now
      return effects.append(.notice(.indoorPetOut(Absentees(certain: [caller]))))
    }
    let household = door.doorway.household
    let out = household.members.filter { $0.mayBeOutside && door.indoor.contains($0.pet.name) }
    let news = out.filter { member in told[member.pet.name].map { !$0 && member.isCertain } ?? true }
    told = Dictionary(uniqueKeysWithValues: out.map { ($0.pet.name, $0.isCertain || told[$0.pet.name] == true) })
    if !news.isEmpty { effects.append(.notice(.indoorPetOut(household.absentees(where: news.contains)))) }
  }
}
