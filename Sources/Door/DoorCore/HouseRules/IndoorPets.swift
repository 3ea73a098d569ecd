import Timekeeping

/// Which pets are to stay in: those that the config names, with `pet NAME indoor` and `outdoor` on top, and
/// those whose own curfew is in force.
public struct IndoorPets: Equatable, Sendable {
  private struct Override: Equatable {
    var name: String
    let wasIndoorInFile: Bool
    /// It may go out, whatever the config says, except during `period`.
    var isOutdoor: Bool = false
    var period: Period?
  }

  /// In the config's order.
  public private(set) var pets: [Pet] = []
  private var overrides: [Override] = []
  private var namesInCurfew: [String] = []

  /// `follow` must come next.
  init(memory: [Memory.Indoor], at now: Moment) {
    overrides = memory.map {
      Override(
        name: $0.name, wasIndoorInFile: $0.wasIndoorInFile, isOutdoor: $0.isOutdoor,
        period: $0.period.map { Period($0, at: now) })
    }
  }

  public func contains(_ name: String) -> Bool { pets.contains { $0.name == name } }

  /// What `pet NAME indoor` began, if that is still running.
  public func period(of name: String) -> Period? { override(of: name)?.period }

  public func isKeptInByFile(_ pet: Pet) -> Bool { pet.isIndoor && override(of: pet.name)?.isOutdoor != true }

  /// Those that are to stay in at all hours, and so should never be outside.
  public var keptByOrder: [Pet] { namesInCurfew.isEmpty ? pets : pets.filter { keeper(of: $0) != nil } }

  public func isKeptInByOrder(_ name: String) -> Bool { keptByOrder.contains { $0.name == name } }
  public func isInOnlyForCurfew(_ name: String) -> Bool { namesInCurfew.contains(name) && !isKeptInByOrder(name) }

  /// On whose word the pet stays in at all hours, if it does.
  public func keeper(of pet: Pet) -> Setter? { isKeptInByFile(pet) ? .owner : period(of: pet.name)?.setter }

  var deadline: Uptime? { overrides.reduce(nil) { earliest($0, $1.period?.endsAt) } }

  func remember(in memory: inout Memory, at now: Uptime, isExact: Bool) {
    memory.indoor = overrides.map {
      Memory.Indoor(
        name: $0.name, wasIndoorInFile: $0.wasIndoorInFile, isOutdoor: $0.isOutdoor,
        period: $0.period?.memory(at: now, isExact: isExact))
    }
  }

  /// Without a term, `outdoor`.
  mutating func command(_ name: String, term: Term?, rules: Rules, at now: Moment) {
    guard let pet = rules.pets.first(where: { $0.name == name }) else { return }
    var new = override(of: name) ?? Override(name: name, wasIndoorInFile: pet.isIndoor)
    new.period = term.map { Period($0, from: now) }
    if term == nil { new.isOutdoor = pet.isIndoor }
    overrides = overrides.filter { $0.name != name } + [new]
    settle(rules)
  }

  /// As with `set`, the file wins again once its own value is edited.
  mutating func follow(_ change: RosterChange, rules: Rules, effects: inout [Effect]) {
    overrides = overrides.compactMap { before in
      let name = change.newName(of: before.name)
      // A guess may keep a pet in, but must not let out one that could be another animal.
      let mayFollow = !before.isOutdoor || change.isProven(before.name)
      guard mayFollow, let pet = rules.pets.first(where: { $0.name == name }), pet.isIndoor == before.wasIndoorInFile
      else {
        effects.append(.notice(.indoorCommandDropped(pet: before.name)))
        return nil
      }
      var after = before
      after.name = pet.name
      return after
    }
    settle(rules)
  }

  mutating func advance(to now: Moment, rules: Rules, effects: inout [Effect]) {
    for index in overrides.indices.reversed() {
      guard let period = overrides[index].period else { continue }
      overrides[index].period = period.advanced(to: now)
      guard overrides[index].period == nil else { continue }
      effects.append(.notice(.indoorPeriodEnded(pet: overrides[index].name)))
      settle(rules)
    }
  }

  mutating func follow(_ curfews: PetCurfews, rules: Rules) {
    let names = curfews.isEmpty ? [] : curfews.namesInCurfew
    guard names != namesInCurfew else { return }
    namesInCurfew = names
    settle(rules)
  }

  private func override(of name: String) -> Override? { overrides.first { $0.name == name } }

  private mutating func settle(_ rules: Rules) {
    overrides.removeAll { $0.period == nil && !$0.isOutdoor }
    pets = rules.pets.filter { keeper(of: $0) != nil || namesInCurfew.contains($0.name) }
  }
}
