import DoorCore
import Timekeeping

/// Works out from the marks of history, oldest first, when each pet was outside and when the door was locked.
public struct Ledger {
  private(set) var diaries: [PetDiary]
  private(set) var locked: [(period: Range<WallTime>, reason: Reason)] = []
  private(set) var firstMark: WallTime?
  /// Pets that have left the config, and may return to it.
  private var retired: [PetDiary] = []
  /// The pets that were home at an exit with no name, if nothing has happened since to blur who made it.
  private var suspects: Set<String> = []
  /// How many of the pets in doubt are outside, while that is known.
  private var outAmongDoubted: Int? = 0
  private var decision: Decision?
  private var boltIsLocked: Bool?
  private var lockedSince: WallTime?

  /// `pets` are those at the first mark, as far as is known, and `decision` the last one before it.
  public init(pets: [PetIdentity], decision: Decision?) {
    diaries = pets.map(PetDiary.init)
    self.decision = decision
  }

  public mutating func add(_ mark: Mark) {
    let time = mark.time
    firstMark = firstMark ?? time
    switch mark.kind {
    case .passage(let place, let name):
      for index in diaries.indices { diaries[index].trackedSince = diaries[index].trackedSince ?? time }
      if let name { pass(name, to: place, at: time) } else { passUnnamed(to: place, at: time) }
    case .correction(let place, let name):
      guard let index = index(of: name) else { return }
      if place == .out { diaries[index].beOut(from: time) } else { diaries[index].beHome(from: time) }
      suspects.remove(name)
    case .lostTrack: doubt(at: time) { _ in true }
    case .checkpoint(let pets, let tracked): agree(with: pets, tracked, at: time)
    case .decision(let new): changeLatch(at: time) { $0.decision = new }
    case .bolt(let isLocked): changeLatch(at: time) { $0.boltIsLocked = isLocked }
    case .silence:
      let wasLocked = boltIsLocked == true
      doubt(at: time) { $0.trackedSince != nil && ($0.state != .home || !wasLocked) }
      changeLatch(at: time) { $0.boltIsLocked = false }
    }
    if !diaries.contains(where: \.isInDoubt) { outAmongDoubted = 0 }
  }

  /// Where the marks so far leave each pet.
  public func residents(at time: WallTime) -> [Memory.Resident] {
    diaries.map { diary in
      let place: Whereabouts = diary.state == .home ? .home : .out
      return Memory.Resident(diary.identity.name, at: place, isCertain: !diary.isInDoubt, since: time)
    }
  }

  /// Ends every spell, so that all can be counted.
  mutating func close(at time: WallTime) {
    changeLatch(at: time) { $0.decision = nil }
    for index in diaries.indices { diaries[index].beHome(from: time) }
  }

  private func index(of name: String) -> Int? { diaries.firstIndex { $0.identity.name == name } }

  private mutating func pass(_ name: String, to place: Whereabouts, at time: WallTime) {
    guard let index = index(of: name) else { return }
    if place == .out {
      if diaries[index].isInDoubt { suspects.remove(name) }
      return diaries[index].goOut(at: time)
    }
    if suspects.contains(name) { blame(name) }
    if diaries[index].isInDoubt { countReturn(of: index, at: time) } else { diaries[index].comeIn(at: time) }
  }

  private mutating func passUnnamed(to place: Whereabouts, at time: WallTime) {
    let others = diaries.indices.filter { place == .out ? !diaries[$0].isOnTrip : diaries[$0].state != .home }
    if others.count == 1 { return pass(diaries[others[0]].identity.name, to: place, at: time) }
    let isFirstDoubt = !diaries.contains(where: \.isInDoubt)
    suspects = place == .out && isFirstDoubt ? Set(others.map { diaries[$0].identity.name }) : []
    let surelyOut = others.count { !diaries[$0].isInDoubt && diaries[$0].isOnTrip }
    outAmongDoubted = outAmongDoubted.map { $0 + surelyOut + (place == .out ? 1 : 0) }
    for index in others { diaries[index].beInDoubt(from: time) }
    if place == .home { countReturn(of: nil, at: time) }
  }

  private mutating func countReturn(of index: Int?, at time: WallTime) {
    if let index { diaries[index].comeIn(at: time) }
    outAmongDoubted = outAmongDoubted.map { $0 - 1 }
    guard outAmongDoubted ?? 1 <= 0 else { return }
    for index in diaries.indices where diaries[index].isInDoubt { diaries[index].beHome(from: time) }
  }

  private mutating func blame(_ name: String) {
    for index in diaries.indices where suspects.contains(diaries[index].identity.name) {
      diaries[index].settleDoubt(wasOut: diaries[index].identity.name == name)
    }
    suspects = []
  }

  private mutating func doubt(at time: WallTime, where isChosen: (PetDiary) -> Bool) {
    for index in diaries.indices where isChosen(diaries[index]) { diaries[index].beInDoubt(from: time) }
    suspects = []
    outAmongDoubted = nil
  }

  /// The door knew more than its events tell.
  private mutating func agree(with pets: [PetIdentity], _ tracked: [Memory.Resident], at time: WallTime) {
    if pets != diaries.map(\.identity) { rename(to: pets, at: time) }
    let found = tracked.filter { suspects.contains($0.name) && $0.isCertain }
    let away = found.filter { $0.place == .out }
    if found.count == suspects.count, away.count == 1 { blame(away[0].name) }
    for index in diaries.indices {
      guard let resident = tracked.first(where: { $0.name == diaries[index].identity.name }) else {
        diaries[index].beHome(from: time)
        continue
      }
      let since = diaries[index].trackedSince == nil ? min(resident.since, time) : time
      diaries[index].trackedSince = diaries[index].trackedSince ?? time
      if resident.isCertain { suspects.remove(resident.name) }
      switch (resident.isCertain, resident.place) {
      case (false, _): diaries[index].beInDoubt(from: time)
      case (true, .out): diaries[index].beOut(from: since)
      case (true, .home): diaries[index].beHome(from: time)
      }
    }
    outAmongDoubted = nil
  }

  mutating func rename(to pets: [PetIdentity], at time: WallTime) {
    let names = PetIdentity.newNames(of: diaries.map(\.identity), among: pets)
    for var diary in diaries where names[diary.identity.name] == nil {
      diary.beHome(from: time)
      retired.append(diary)
    }
    diaries = pets.map { pet in
      let known = diaries.first { names[$0.identity.name] == pet.name } ?? retired.last { $0.identity == pet }
      var diary = known ?? PetDiary(pet)
      if diary.identity.name != pet.name { diary.formerNames.append((diary.identity.name, time)) }
      diary.identity = pet
      return diary
    }
    suspects = Set(suspects.compactMap { names[$0] })
  }

  /// Time counts as locked while the decision and the bolt agree on that.
  private mutating func changeLatch(at time: WallTime, _ change: (inout Ledger) -> Void) {
    if let since = lockedSince, let reason = decision?.reason, since < time { locked.append((since..<time, reason)) }
    change(&self)
    lockedSince = decision?.position == .locked && boltIsLocked != false ? time : nil
  }
}
