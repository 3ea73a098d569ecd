import DoorCore
import Timekeeping

/// Works out from the marks of history, oldest first, when each pet was outside and when the door was locked. Who was
/// where is for the door's own `Household` to say, and each pet's diary follows that.
public struct Ledger {
  package private(set) var household: Household
  private(set) var diaries: [PetDiary]
  private(set) var locked: [(period: Range<WallTime>, reason: Reason)] = []
  private(set) var away: [Range<WallTime>] = []
  /// Pets that have left the config, and may return to it.
  private(set) var retired: [PetDiary] = []
  /// All the doubt comes from one exit with no name, so learning where a pet is also tells where it has been since.
  private var doubtIsFromOneExit: Bool = false
  private var hasFlapSwitches: Bool?
  private var decision: Decision?
  private var boltIsLocked: Bool?
  private var lockedSince: WallTime?
  private var awaySince: WallTime?

  /// `pets` are those at the first mark, as far as is known, and `decision` the last one before it.
  public init(pets: [PetIdentity], decision: Decision?, at start: WallTime) {
    household = Household(recalling: [], of: pets, doubt: nil, at: start)
    diaries = pets.map { PetDiary($0) }
    self.decision = decision
  }

  public mutating func add(_ mark: Mark) {
    let time = mark.time
    switch mark.kind {
    case .passage(let place, let name):
      for index in diaries.indices { diaries[index].trackedSince = diaries[index].trackedSince ?? time }
      if let name { pass(name, to: place, at: time) } else { passUnnamed(to: place, at: time) }
    case .correction(let place, let name):
      household.correct(name, to: place, at: Moment(time))
      changeDiary(of: name) { place == .out ? $0.beOut(from: time) : $0.beHome(from: time) }
    case .lostTrack: doubt(diaries, at: time)
    case .checkpoint(let pets, let tracked, let doubt): agree(with: pets, tracked, doubt: doubt, at: time)
    case .away(let isAway): change(toAway: isAway, at: time)
    case .decision(let new): changeLatch(at: time) { $0.decision = new }
    case .bolt(let isLocked): changeLatch(at: time) { $0.boltIsLocked = isLocked }
    case .silence:
      let couldLeave = boltIsLocked != true && awaySince == nil
      doubt(diaries.filter { $0.trackedSince != nil && ($0.state != .home || couldLeave) }, at: time)
      changeLatch(at: time) { $0.boltIsLocked = false }
    }
    followHousehold(at: time)
  }

  /// Whether a checkpoint with this outline would tell nothing new, so that it need not be unpacked.
  public func agrees(withOutline outline: String) -> Bool {
    guard let hasFlapSwitches, household.doubt == nil, household.members.allSatisfy(\.isCertain) else { return false }
    return outline
      == Checkpoint.outline(of: hasFlapSwitches ? household.members.map(\.place) : [], isAway: awaySince != nil)
  }

  /// Ends every spell, so that all can be counted.
  mutating func close(at time: WallTime) {
    changeLatch(at: time) { $0.decision = nil }
    change(toAway: false, at: time)
    for index in diaries.indices { diaries[index].beHome(from: time) }
  }

  public mutating func rename(to pets: [PetIdentity], at time: WallTime) {
    let change = RosterChange(from: diaries.map(\.identity), to: pets)
    func successor(of diary: PetDiary) -> PetIdentity? {
      // What stands in for a pet that was removed is not that pet, and the next one must not inherit its past.
      pets.first { $0.name == change.newName(of: diary.identity.name) && (!$0.isStandIn || diary.identity.isStandIn) }
    }
    for var diary in diaries where successor(of: diary) == nil {
      diary.beHome(from: time)
      diary.retiredAt = time
      retired.append(diary)
    }
    let before = diaries
    diaries = pets.map { pet in
      var diary =
        before.first { successor(of: $0) == pet }
        ?? retired.lastIndex { $0.identity == pet }.map { retired.remove(at: $0) } ?? PetDiary(pet, since: time)
      diary.become(pet, at: time)
      return diary
    }
  }

  private mutating func pass(_ name: String, to place: Whereabouts, at time: WallTime) {
    if place == .home, doubtIsFromOneExit, household.member(name)?.isCertain == false {
      household.seeOutside(name, at: Moment(time))
      followHousehold(at: time)
    }
    household.pass(name, to: place, at: Moment(time))
    changeDiary(of: name) { $0.pass(to: place, at: time) }
  }

  private mutating func passUnnamed(to place: Whereabouts, at time: WallTime) {
    doubtIsFromOneExit = place == .out && household.members.allSatisfy(\.isCertain)
    guard let name = household.passUnnamed(to: place, at: Moment(time)) else { return }
    changeDiary(of: name) { $0.pass(to: place, at: time) }
  }

  private mutating func doubt(_ chosen: [PetDiary], at time: WallTime) {
    household.lose(because: .downtime, at: Moment(time)) { member in
      chosen.contains { $0.identity.name == member.pet.name }
    }
    doubtIsFromOneExit = false
  }

  /// The door knew more than its events tell.
  private mutating func agree(with pets: [PetIdentity], _ tracked: [Memory.Resident], doubt: Doubt?, at time: WallTime)
  {
    if pets != diaries.map(\.identity) { rename(to: pets, at: time) }
    household = Household(recalling: tracked, of: pets, doubt: doubt, at: time)
    hasFlapSwitches = !tracked.isEmpty
    if tracked.isEmpty || doubt != nil { doubtIsFromOneExit = false }
    for pet in tracked {
      changeDiary(of: pet.name) { diary in
        guard diary.trackedSince == nil else { return }
        diary.trackedSince = time
        if pet.isCertain, pet.place == .out { diary.beOut(from: min(pet.since, time)) }
      }
    }
  }

  /// The household has the same pets as the diaries, in the same order.
  private mutating func followHousehold(at time: WallTime) {
    for (index, member) in zip(diaries.indices, household.members) {
      if member.isCertain, doubtIsFromOneExit { diaries[index].settleDoubt(wasOut: member.place == .out) }
      switch (member.isCertain, member.place) {
      case (false, _): diaries[index].beInDoubt(from: time)
      case (true, .out): diaries[index].beOut(from: time)
      case (true, .home): diaries[index].beHome(from: time)
      }
    }
    if household.members.allSatisfy(\.isCertain) { doubtIsFromOneExit = false }
  }

  private mutating func change(toAway isAway: Bool, at time: WallTime) {
    if !isAway, let awaySince, awaySince < time { away.append(awaySince..<time) }
    awaySince = isAway ? awaySince ?? time : nil
  }

  private mutating func changeDiary(of name: String, _ change: (inout PetDiary) -> Void) {
    if let index = diaries.firstIndex(where: { $0.identity.name == name }) { change(&diaries[index]) }
  }

  /// Time counts as locked while the decision and the bolt agree on that.
  private mutating func changeLatch(at time: WallTime, _ change: (inout Ledger) -> Void) {
    if let since = lockedSince, let reason = decision?.reason, since < time { locked.append((since..<time, reason)) }
    change(&self)
    lockedSince = decision?.position == .locked && boltIsLocked != false ? time : nil
  }
}

extension PetIdentity {
  /// It is called as the config calls a pet that `flap.pets` only counts.
  fileprivate var isStandIn: Bool { tag == nil && name.hasPrefix("pet") && name.dropFirst(3).allSatisfy(\.isNumber) }
}
