import Timekeeping

/// One way in which a pet can get home while a rule calls for locking.
public struct WayIn: Equatable, Sendable {
  public enum Kind: String, Codable, Sendable {
    /// No latch bars the way in, as with a one-way catch.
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
  }

  public let kind: Kind
  public let trust: Trust
}

/// Something that keeps the way in shut even for a pet that asks to come in.
public enum Barrier: Equatable, Sendable {
  case manualLock, jam, deadActuator, calibration
}

extension Rules {
  /// The ways in that this build gives a pet, or with nil an animal that has no tag, while every part works.
  public func waysIn(of pet: Pet?) -> [WayIn.Kind] { waysIn(of: pet, isSelective: reader.isSelective) }

  /// A locked door would stay locked against a pet outside, because nothing could tell it of one.
  public var isBlindToPets: Bool {
    !flap.isFitted && (pets + [nil]).allSatisfy { waysIn(of: $0, isSelective: false).isEmpty }
  }

  fileprivate func waysIn(of pet: Pet?, isSelective: Bool) -> [WayIn.Kind] {
    guard latch.blocks == .both else { return [.free] }
    return (reader.isFitted && pet?.tag != nil ? [.tag] : []) + (outside.isFitted && !isSelective ? [.sensor] : [])
  }
}

/// Can this pet get in? The rules, `status`, `pets`, `doctor` and the warnings all take their answer from here.
extension Door {
  public func waysIn(of pet: Pet?) -> [WayIn] {
    rules.waysIn(of: pet, isSelective: isSelective).map { WayIn(kind: $0, trust: trust(in: $0, for: pet)) }
  }

  public func hasTrustedWayIn(_ pet: Pet?) -> Bool { waysIn(of: pet).contains { $0.trust == .trusted } }

  /// The first who asks to come in and is to be let in.
  public var callerBeingLetIn: Caller? { doorway.requests.callers.first(where: isAskingIn) }

  /// Whether the way in must stay open for a pet that is not at the door.
  var waitsForAPet: Bool {
    guard rules.flap.isFitted else { return rules.reader.isFitted && !readerWorks }
    return doorway.household.members.contains(where: isWaitedFor)
  }

  /// Whether the way in must stay open for this pet, because it may be outside and could not get a locked door open.
  public func isWaitedFor(_ member: Household.Member) -> Bool { member.mayBeOutside && !hasTrustedWayIn(member.pet) }

  /// The pets that a latch which opens for nobody would shut out, as far as the flap switches know.
  public var petsBehindTheBolt: Absentees { rules.latch.blocks == .both ? doorway.household.absentees() : Absentees() }

  public var barrier: Barrier? {
    guard rules.latch.blocks == .both, latch.position == .locked else { return nil }
    if latch.jammedShortOf == .unlocked { return .jam }
    if latch.actuator == .failed { return .deadActuator }
    if decision == Decision(.locked, .manual) { return .manualLock }
    return isPaused && !isReleased ? .calibration : nil
  }

  public var readerWorks: Bool { rules.reader.isFitted && doorway.sensors.reader.isWorking }

  /// A door that cannot read tags must not insist on them.
  public var isSelective: Bool { rules.reader.isSelective && readerWorks }

  private func trust(in way: WayIn.Kind, for pet: Pet?) -> WayIn.Trust {
    switch way {
    case .free: return .trusted
    case .sensor: return .unproven
    case .tag:
      guard readerWorks else { return .failed }
      guard let pet, doorway.sensors.reader.recognises(pet) else { return .missedLately }
      return latch.jammedShortOf == .unlocked ? .jammed : .trusted
    }
  }

  private func isAskingIn(_ caller: Caller) -> Bool {
    guard let name = caller.name else { return !isSelective }
    // A coil that reads through the door must not open it against a rule for a pet that is indoors.
    let reason = reasonToLock
    guard rules.reader.side == .both, rules.flap.isFitted, reason != nil, reason != .selective else { return true }
    return doorway.household.member(name)?.mayBeOutside == true
  }
}
