import Timekeeping

/// Which pets are to stay in: those that the config names, with `pet NAME indoor` and `outdoor` on top.
public struct IndoorPets: Equatable, Sendable {
  private struct Override: Equatable {
    let pet: Pet
    /// It may go out, whatever the config says, except during `period`.
    var isOutdoor: Bool = false
    var period: Period?
  }

  /// In the config's order.
  public private(set) var pets: [Pet] = []
  private var overrides: [Override] = []

  init(rules: Rules, memory: Memory, at now: Moment, effects: inout [Effect]) {
    overrides = (memory.indoor ?? []).map { stored in
      var pet = Pet(name: stored.name, tag: stored.tag)
      pet.isIndoor = stored.wasIndoorInFile
      return Override(pet: pet, isOutdoor: stored.isOutdoor, period: stored.period.map { Period($0, at: now) })
    }
    reconfigure(rules, effects: &effects)
  }

  public func contains(_ name: String) -> Bool { pets.contains { $0.name == name } }

  /// What `pet NAME indoor` began, if that is still running.
  public func period(of name: String) -> Period? { override(of: name)?.period }

  public func isKeptInByFile(_ pet: Pet) -> Bool { pet.isIndoor && override(of: pet.name)?.isOutdoor != true }

  var deadline: Uptime? { overrides.reduce(nil) { earliest($0, $1.period?.endsAt) } }

  func remember(in memory: inout Memory, at now: Uptime, isExact: Bool) {
    guard !overrides.isEmpty else { return }
    memory.indoor = overrides.map {
      Memory.Indoor(
        name: $0.pet.name, tag: $0.pet.tag, wasIndoorInFile: $0.pet.isIndoor, isOutdoor: $0.isOutdoor,
        period: $0.period?.memory(at: now, isExact: isExact))
    }
  }

  /// Without a term, `outdoor`.
  mutating func command(_ name: String, term: Term?, rules: Rules, at now: Moment) {
    guard let pet = rules.pets.first(where: { $0.name == name }) else { return }
    var new = override(of: name) ?? Override(pet: pet)
    new.period = term.map { Period($0, from: now) }
    if term == nil { new.isOutdoor = pet.isIndoor }
    overrides = overrides.filter { $0.pet.name != name } + [new]
    settle(rules)
  }

  /// An override follows its pet's name or tag. As with `set`, the file wins again once its own value is edited.
  mutating func reconfigure(_ rules: Rules, effects: inout [Effect]) {
    let old = overrides
    overrides = []
    for before in old {
      let byName = rules.pets.first { $0.name.lowercased() == before.pet.name.lowercased() }
      let pet = byName ?? rules.pets.first { $0.tag != nil && $0.tag == before.pet.tag }
      if let pet, pet.isIndoor == before.pet.isIndoor, override(of: pet.name) == nil {
        overrides.append(Override(pet: pet, isOutdoor: before.isOutdoor, period: before.period))
      } else {
        effects.append(.notice(.indoorCommandDropped(pet: before.pet.name)))
      }
    }
    settle(rules)
  }

  mutating func advance(to now: Moment, rules: Rules, effects: inout [Effect]) {
    for index in overrides.indices.reversed() {
      guard let period = overrides[index].period else { continue }
      overrides[index].period = period.advanced(to: now)
      guard overrides[index].period == nil else { continue }
      effects.append(.notice(.indoorPeriodEnded(pet: overrides[index].pet.name)))
      settle(rules)
    }
  }

  private func override(of name: String) -> Override? { overrides.first { $0.pet.name == name } }

  private mutating func settle(_ rules: Rules) {
    overrides.removeAll { $0.period == nil && !$0.isOutdoor }
    pets = rules.pets.filter { isKeptInByFile($0) || period(of: $0.name) != nil }
  }
}
