import Timekeeping

/// Carries the household over a restart or a reload, when the config may list other pets than before. Whoever may
/// have been outside stays so, under whatever name it has now.
extension Household {
  private static let formerPetsKept: Int = 16

  init(rules: Rules, memory: Memory, at now: Moment) {
    isTracked = rules.flap.isFitted
    members = rules.pets.map { Member(pet: $0, stay: Stay(place: .home, since: Stamp(now)), isCertain: true) }
    var tracking = memory.tracking ?? Memory.Tracking()
    guard isTracked else {
      tracking.pausedAt = tracking.pausedAt ?? now.wall
      if memory.tracking != nil { paused = (memory.pets, tracking) }
      return
    }
    doubt = tracking.doubt
    formerPets = tracking.formerPets
    adopt(memory.pets, at: now)
    if let pausedAt = tracking.pausedAt, (now.wall - pausedAt).magnitude >= Downtime.harmless {
      lose(because: .unwatchedFlap, at: now)
    }
    resolve()
  }

  /// As history recorded it. A pet that is not among the residents is home.
  package init(recalling residents: [Memory.Resident], of pets: [PetIdentity], doubt: Doubt?, at time: WallTime) {
    isTracked = true
    self.doubt = doubt
    members = pets.map { pet in
      let resident = residents.first { $0.name == pet.name }
      return Member(
        pet: Pet(name: pet.name, tag: pet.tag), stay: resident?.stay ?? Stay(place: .home, since: Stamp(stored: time)),
        isCertain: resident?.isCertain ?? true)
    }
  }

  package func remember(in memory: inout Memory) {
    guard isTracked else {
      memory.pets = paused?.pets ?? []
      memory.tracking = paused?.tracking
      return
    }
    memory.tracking = Memory.Tracking(doubt: doubt)
    memory.tracking?.formerPets = formerPets
    memory.pets = members.map { member in
      var resident = Memory.Resident(
        PetIdentity(member.pet), at: member.place, isCertain: member.isCertain, since: member.since.recorded)
      resident.isAssumedOut = member.stay.isAssumed
      resident.isHearsay = member.stay.isHearsay
      resident.isPresumedOut = member.isPresumedOut
      resident.wasReportedAsLong = member.stay.wasReportedAsLong
      return resident
    }
  }

  /// At a start without flap switches, nothing says how old the knowledge that was kept for them is.
  mutating func doubtWhatIsPaused(at now: Moment) {
    guard let kept = paused?.pets, !kept.isEmpty else { return }
    paused?.tracking.doubt = .unwatchedFlap
    paused?.pets = kept.map { resident in
      var doubted = resident
      if resident.place == .home {
        doubted.place = .out
        doubted.isAssumedOut = true
        doubted.since = now.wall
      }
      doubted.isCertain = false
      doubted.isHearsay = false
      return doubted
    }
  }

  private mutating func adopt(_ stored: [Memory.Resident], at now: Moment) {
    let change = RosterChange(from: stored.map(\.identity), to: members.map { PetIdentity($0.pet) })
    var newcomers: [Int] = []
    var mixedUp: [String] = []
    var departed = stored
    for (index, pet) in members.map(\.pet).enumerated() {
      let match = stored.first { $0.name == change.provenOldName(of: pet.name) }
      // If it has one pet's name and another's tag, it could be either.
      let lookalikes = stored.filter { change.lookalikes(of: PetIdentity(pet)).contains($0.name) }
      if !lookalikes.isEmpty, lookalikes.contains(where: \.mayBeOutside) || match?.mayBeOutside == true {
        mixedUp.append(pet.name)
      }
      guard let match else {
        newcomers.append(index)
        continue
      }
      members[index].stay = match.stay
      members[index].isCertain = match.isCertain
      members[index].isPresumedOut = match.isPresumedOut
      departed.removeAll { $0.name == match.name }
    }
    let names = newcomers.map { members[$0].pet.name }
    // A newcomer may be a pet that was taken out of the config earlier, or one that an older doubt should have covered.
    let newcomersAreInDoubt = !formerPets.isEmpty || doubt != nil
    formerPets.removeAll(where: names.contains)
    if departed.count > newcomers.count { formerPets = (formerPets + departed.map(\.name)).suffix(Self.formerPetsKept) }
    // Nothing ties the name pet1 to one animal, so a pet that is given a name could have been any of them.
    for index in members.indices where members[index].pet.isUnnamed && !newcomers.isEmpty {
      members[index].isCertain = false
    }
    handOver(departed, to: newcomers)
    lose(because: doubt ?? .petsChanged, at: now) {
      mixedUp.contains($0.pet.name) || (newcomersAreInDoubt && names.contains($0.pet.name))
    }
  }

  /// Gives the trips of pets that have left the config to the pets that could really be making them.
  private mutating func handOver(_ departed: [Memory.Resident], to newcomers: [Int]) {
    let away = departed.filter(\.mayBeOutside)
    guard !away.isEmpty || members.contains(where: { !$0.isCertain }) else { return }
    let wasGuess = away.contains { !$0.isCertain }
    let guessedHome = members.indices.filter { wasGuess && !members[$0].isCertain && members[$0].place == .home }
    for index in newcomers { members[index].isCertain = false }
    for (index, trip) in zip(newcomers + guessedHome, away.filter { $0.place == .out }) {
      members[index].stay = trip.stay
    }
    guard departed.count > newcomers.count, !away.isEmpty else { return }
    if wasGuess || !newcomers.isEmpty { doubt = doubt ?? .petsChanged }
  }
}

extension Memory.Resident {
  fileprivate var stay: Household.Stay {
    Household.Stay(
      place: place, since: Stamp(stored: since), isAssumed: isAssumedOut, isHearsay: isHearsay,
      wasReportedAsLong: wasReportedAsLong)
  }
}
