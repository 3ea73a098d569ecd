import Timekeeping

/// One way in which a pet can get home while a rule calls for locking.
public struct WayIn: Equatable, Sendable {
  public enum Kind: String, Codable, Sendable {
    /// No latch bars the way in, as with a one-way catch, or an entry latch that is not `selective`.
    case free
    /// Its tag at the outside reader.
    case tag
    /// The outside sensor, which opens for any animal.
    case sensor
  }

  /// Whether the door counts on it, and if not, why.
  public enum Trust: String, Codable, Sendable {
    case trusted
    /// It has yet to be seen to work.
    case unproven
    /// The part has failed or fallen silent.
    case failed
    /// The bolt would not open when it was last asked to.
    case jammed
    /// It has missed this pet's latest entries.
    case missedLately = "missed-lately"
    /// It announces too few of this pet's entries.
    case missedOften = "missed-often"
    /// It would work, but a `lock` bars the way in to everyone.
    case locked

    var isSound: Bool { self == .trusted || self == .locked }
  }

  public let kind: Kind
  public let trust: Trust
  /// Empty without flap switches, which see the entries that it measures.
  public let record: TrackRecord

  /// The way itself is trusted, though a lock by hand may bar it for now.
  public var isSound: Bool { trust.isSound }
}

/// Something that keeps the way in shut when a pet needs it open.
public enum Barrier: String, Codable, Sendable {
  case manualLock, away, jam, deadActuator, calibration
  /// A house rule keeps the door from waiting open for a pet that has been out in frost or heat for too long.
  case houseRule
  /// Only a guest says that the pet is out, which does not open the door against an owner's house rule.
  case hearsay
  /// The door opens only for a tag, and an animal without one keeps asking in frost or heat.
  case selective
}

extension Rules {
  /// The ways in that this build gives a pet, or with nil an animal that has no tag, while every part works.
  public func waysIn(of pet: Pet?) -> [WayIn.Kind] { waysIn(of: pet, isSelective: reader.isSelective) }

  /// A locked door would stay locked against a pet outside, because nothing could tell it of one.
  public var isBlindToPets: Bool {
    !flap.isFitted && (pets + [nil]).allSatisfy { waysIn(of: $0, isSelective: false).isEmpty }
  }

  fileprivate func waysIn(of pet: Pet?, isSelective: Bool) -> [WayIn.Kind] {
    guard latch.blocks == .both || (entryLatch != nil && isSelective) else { return [.free] }
    let hasSensor = outside.isFitted && !isSelective
    if reader.isFitted, pet?.tag != nil { return hasSensor ? [.tag, .sensor] : [.tag] }
    return hasSensor ? [.sensor] : []
  }
}

/// Can this pet get in? The rules, `status`, `pets`, `doctor` and the warnings all take their answer from here.
extension Door {
  /// How long a pet may be locked out in frost or heat before the door stops counting on any way in.
  public static let longestExposure: Span = .hours(2)

  public func waysIn(of pet: Pet?) -> [WayIn] {
    rules.waysIn(of: pet, isSelective: isSelective).map { way in
      let record = doorway.records.record(of: way, for: pet)
      return WayIn(kind: way, trust: trust(in: way, with: record), record: record)
    }
  }

  /// The latch that can bar the way in, if there is one.
  public var wayInLatch: Latch? { rules.latch.blocks == .both ? latch : entry?.latch }
  public var wayInDecision: Decision? { rules.latch.blocks == .both ? decision : entry?.decision }

  /// Each step asks this of every pet that is out, so it does without the list that `waysIn` builds.
  public func hasTrustedWayIn(_ pet: Pet?) -> Bool {
    rules.waysIn(of: pet, isSelective: isSelective).contains { way in
      trust(in: way, with: doorway.records.record(of: way, for: pet)).isSound
    }
  }

  /// The first who asks to come in and is to be let in.
  public var callerBeingLetIn: Caller? { doorway.requests.firstCaller { isAskingIn($0) } }

  /// Whether the way in must stay open for a pet that is not at the door.
  var waitsForAPet: Bool {
    guard away == nil else { return false }
    if rules.flap.isFitted { return doorway.knock.isAnswered || doorway.household.members.contains { isWaitedFor($0) } }
    // Without flap switches any pet may be outside. A bolt that waited for all of them would never lock, but an entry
    // latch that waits lets nobody out.
    return entry == nil ? petsThatMayRoam.contains { hasLostItsWaysIn($0) } : !petsWithNoTrustedWayIn.isEmpty
  }

  /// Nil stands for pets that the config lacks.
  public var petsWithNoTrustedWayIn: [Pet?] {
    let pets: [Pet?] = rules.pets.isEmpty ? [nil] : rules.pets
    return pets.filter { !hasTrustedWayIn($0) }
  }

  /// A selective entry latch is never open by itself, so the flap switches would never see the reader miss a pet. What
  /// they do see is the push of one that it has missed.
  func mayBeUnreadPet(_ push: Push) -> Bool {
    guard push.swing == .inward, !push.isByStranger, entry?.decision == Decision(.locked, .selective),
      callerBeingLetIn == nil
    else { return false }
    // The count can be wrong, and only a tag that works would put that right.
    return doorway.household.members.contains { $0.mayBeOutside || !hasTrustedWayIn($0.pet) }
  }

  /// Whether the way in must stay open for this pet, because it may be outside and cannot be relied on to ask in.
  public func isWaitedFor(_ member: Household.Member) -> Bool {
    guard isBelievedOutside(member) else { return false }
    return !hasTrustedWayIn(member.pet) || (isExposed(member) && !ownerKeepsPetsIn)
  }

  /// If the guest is right, this pet cannot get in.
  func isBarredDespiteHearsay(_ member: Household.Member) -> Bool {
    guard member.mayBeOutside, !isBelievedOutside(member) else { return false }
    return !waysIn(of: member.pet).contains { $0.isSound && ($0.kind != .tag || rules.reader.side == .outside) }
  }

  /// Whether this may be a pet that has been out in frost or heat for so long that its ways in may have missed it.
  public func isExposed(_ member: Household.Member) -> Bool {
    lockout.isLong && weather.isHarsh
      && doorway.household.mayHaveBeenSeenToLeave(member)
  }

  /// When the door will begin to wait open for the pets that are out, if the frost or the heat goes on.
  public var waitsForWeatherFrom: Uptime? {
    weather.isHarsh && !ownerKeepsPetsIn && away == nil ? lockout.deadline : nil
  }

  /// It had a way in, and a failure has left it none that is trusted.
  public func hasLostItsWaysIn(_ pet: Pet?) -> Bool {
    !hasTrustedWayIn(pet) && waysIn(of: pet).contains { $0.trust != .unproven }
  }

  /// Those that a door without flap switches has to reckon with outside. Nil stands for pets that the config lacks.
  public var petsThatMayRoam: [Pet?] {
    let free = indoor.pets.isEmpty ? rules.pets : rules.pets.filter { indoor.keeper(of: $0) == nil }
    return rules.pets.isEmpty ? [nil] : free.isEmpty ? rules.pets : free
  }

  /// The pets that a latch which opens for nobody would shut out, as far as the flap switches know.
  public var petsBehindTheBolt: Absentees { rules.canBarWayIn ? doorway.household.absentees() : Absentees() }

  public var barrier: Barrier? {
    guard let latch = wayInLatch else { return nil }
    if latch.position == .locked {
      if latch.jammedShortOf == .unlocked { return .jam }
      if latch.actuator == .failed { return .deadActuator }
      if wayInDecision == Decision(.locked, .manual) { return .manualLock }
      if wayInDecision == Decision(.locked, .away) { return .away }
      if isPaused, !isReleased { return .calibration }
    }
    // It lasts while the door opens for a moment, or each animal that passed would make it news again.
    guard ownerKeepsPetsIn, !isReleased, manual.position == nil, away == nil, !waitsForAPet else { return nil }
    let members = doorway.household.members
    if members.contains(where: isBarredDespiteHearsay) { return .hearsay }
    return members.contains(where: isExposed) ? .houseRule : nil
  }

  public var readerWorks: Bool { rules.reader.isFitted && doorway.sensors.reader.isWorking }

  /// A door that cannot read tags must not insist on them.
  public var isSelective: Bool { rules.reader.isSelective && readerWorks }

  /// Opening for one pet would let out those that the owner wants in, so the owner is told instead.
  private var ownerKeepsPetsIn: Bool {
    entry == nil && (keepIn?.setter == .owner || indoorPetsAtHome.contains { indoor.keeper(of: $0) == .owner })
  }

  private func isBelievedOutside(_ member: Household.Member) -> Bool {
    member.mayBeOutside && !(doorway.household.isOutOnlyByHearsay(member) && ownerKeepsPetsIn)
  }

  private func trust(in way: WayIn.Kind, with record: TrackRecord) -> WayIn.Trust {
    switch way {
    case .free: if entry == nil { return .trusted }
    case .tag: if !readerWorks { return .failed }
    case .sensor:
      if !doorway.sensors.outside.isWorking { return .failed }
      if !doorway.sensors.outside.wasSeenToWork { return .unproven }
    }
    guard record.trust == .trusted else { return record.trust }
    if wayInLatch?.jammedShortOf == .unlocked { return .jammed }
    return manual.position == .locked && !isReleased ? .locked : .trusted
  }

  private func isAskingIn(_ caller: Caller) -> Bool {
    guard away == nil else { return false }
    guard let name = caller.name else { return !isSelective }
    guard entry == nil else { return true }
    // A coil that reads through the door must not open it against a rule for a pet that is indoors.
    let reason = reasonToLock
    guard rules.reader.side == .both, rules.flap.isFitted, reason != nil, reason != .selective else { return true }
    return doorway.household.member(name).map(isBelievedOutside) == true
  }
}
