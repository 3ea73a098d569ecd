import Timekeeping

/// Each pet's own curfew: the one in the config, or what `pet NAME curfew` has put on top of it.
public struct PetCurfews: Sendable {
  private struct Entry {
    var name: String
    var inFile: [Curfew.Window]
    var commanded: [Curfew.Window]?
    var watch: CurfewWatch

    var windows: [Curfew.Window] { commanded ?? inFile }
  }

  /// Only for the pets that have a curfew, or have had theirs taken away.
  private var entries: [Entry]

  /// `follow` must come next.
  init(memory: [Memory.PetCurfew], at now: Uptime) {
    entries = memory.map {
      Entry(name: $0.name, inFile: $0.inFile, commanded: $0.commanded, watch: CurfewWatch(heldFor: $0.heldFor, at: now))
    }
  }

  public var isEmpty: Bool { entries.isEmpty }
  public func windows(of name: String) -> [Curfew.Window] { entries.first { $0.name == name }?.windows ?? [] }
  public func watch(of name: String) -> CurfewWatch? { entries.first { $0.name == name }?.watch }

  var namesInCurfew: [String] { entries.filter(\.watch.isActive).map(\.name) }
  var lackClock: Bool { entries.contains(where: \.watch.lacksClock) }
  var deadline: Uptime? { entries.reduce(nil) { earliest($0, $1.watch.deadline) } }

  func memory(at now: Uptime, isExact: Bool) -> [Memory.PetCurfew]? {
    guard !entries.isEmpty else { return nil }
    return entries.map {
      Memory.PetCurfew(
        name: $0.name, inFile: $0.inFile, commanded: $0.commanded, heldFor: $0.watch.heldFor(at: now, isExact: isExact))
    }
  }

  mutating func command(_ name: String, _ windows: [Curfew.Window], rules: Rules, at now: Uptime) {
    guard let pet = rules.pets.first(where: { $0.name == name }) else { return }
    entries.removeAll { $0.name == name }
    let commanded = windows == pet.curfew ? nil : windows
    guard commanded != nil || !windows.isEmpty else { return }
    entries.append(
      Entry(name: name, inFile: pet.curfew, commanded: commanded, watch: CurfewWatch(heldFor: nil, at: now)))
  }

  /// As with `set`, the file wins again once its own value is edited.
  mutating func follow(_ change: RosterChange, rules: Rules, at now: Uptime, effects: inout [Effect]) {
    var kept: [Entry] = []
    for var entry in entries {
      let pet = rules.pets.first { $0.name == change.newName(of: entry.name) }
      guard let pet, pet.curfew == entry.inFile else {
        if entry.commanded != nil { effects.append(.notice(.curfewCommandDropped(pet: entry.name))) }
        continue
      }
      entry.name = pet.name
      kept.append(entry)
    }
    let new = rules.pets.filter { pet in !pet.curfew.isEmpty && !kept.contains { $0.name == pet.name } }
    entries = kept + new.map { Entry(name: $0.name, inFile: $0.curfew, watch: CurfewWatch(heldFor: nil, at: now)) }
    rulesChanged()
  }

  mutating func rulesChanged() { for index in entries.indices { entries[index].watch.rulesChanged() } }

  /// `place` gives the position, for a window by the sun.
  mutating func advance(at place: Curfew, in zone: Zone, to now: Moment) {
    for index in entries.indices {
      var curfew = place
      curfew.windows = entries[index].windows
      entries[index].watch.advance(curfew, in: zone, to: now)
    }
  }
}
