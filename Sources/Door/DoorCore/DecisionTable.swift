extension Door {
  /// The first line that applies wins.
  func decide() -> Decision {
    if isReleased { return Decision(.unlocked, .release) }
    if let position = manual.position { return Decision(position, .manual) }
    if callerBeingLetIn != nil { return Decision(.unlocked, .letIn) }
    guard let reason = reasonToLock else { return Decision(.unlocked, .clear) }
    if petBeingLetOut != nil { return Decision(.unlocked, .letOut) }
    if wouldStrandAPet { return Decision(.unlocked, .petOutside) }
    return Decision(.locked, reason)
  }

  /// The rule below `pet-outside` that applies.
  public var reasonToLock: Reason? {
    if keepIn != nil { return .keepIn }
    if curfew.isActive { return .curfew }
    if let reason = weather.reasonToLock(rules) { return reason }
    return !indoorPetsAtHome.isEmpty ? .indoorPet : isSelective ? .selective : nil
  }

  /// Those that may be home, which without flap switches is all of them.
  public var indoorPetsAtHome: [Pet] {
    guard rules.flap.isFitted, !indoor.pets.isEmpty else { return indoor.pets }
    return indoor.pets.filter { doorway.household.member($0.name).map { $0.place == .home || !$0.isCertain } ?? true }
  }

  /// Those for which the inside reader would unlock.
  public var petsThatCanAskOut: [Pet] {
    rules.reader.hasInside ? rules.pets.filter { $0.tag != nil && !indoor.contains($0.name) } : []
  }

  public var petBeingLetOut: String? {
    guard rules.reader.hasInside, reasonToLock?.letsSomePetsThrough == true,
      !indoor.pets.contains(where: { doorway.inside.wasJustRead($0.name) })
    else { return nil }
    return doorway.inside.waiting.first
  }

  var shouldAllBeHome: Bool { reasonToLock?.letsSomePetsThrough == false }

  public var callerBeingLetIn: Caller? { doorway.requests.callers.first(where: admits) }

  private func admits(_ caller: Caller) -> Bool {
    guard let name = caller.name else { return rules.latch.blocks == .both && !isSelective }
    if reasonToLock == .selective { return true }
    // A one-way catch never bars the way in, and opening it would let another pet out.
    guard rules.latch.blocks == .both else { return false }
    // A coil that reads through the door must not open it for a pet that is indoors.
    let mayBeIndoors = rules.reader.side == .both && rules.flap.isFitted && reasonToLock != nil
    return !mayBeIndoors || doorway.household.member(name)?.mayBeOutside == true
  }

  /// Without flap switches any pet may be outside, and the door waits for them only if it had promised a way in.
  private var wouldStrandAPet: Bool {
    guard rules.flap.isFitted else { return rules.latch.blocks == .both && rules.reader.isFitted && !readerWorks }
    return doorway.household.members.contains(where: isStranded)
  }

  /// Whether a locked door would leave this pet with no way in.
  public func isStranded(_ member: Household.Member) -> Bool {
    let canAskIn = readerWorks && doorway.reader.recognises(member.pet) && latch.jammedShortOf != .unlocked
    return couldBeShutOut(member) && !canAskIn
  }

  public func couldBeShutOut(_ member: Household.Member) -> Bool {
    rules.flap.isFitted && rules.latch.blocks == .both && member.mayBeOutside
  }

  /// Where `on_stop` leaves the latch. Nil leaves it as it is.
  public var positionAtStop: Position? {
    if isReleased { return .unlocked }
    if manual.standing == .locked, manual.position == .locked { return .locked }
    // A stopped door reads no tags, so any pet outside counts.
    let mayShutOut = wouldStrandAPet || doorway.household.members.contains(where: couldBeShutOut)
    if rules.latch.onStop == .unlock || mayShutOut { return .unlocked }
    return rules.latch.onStop == .lock ? .locked : isPaused ? nil : decision?.position
  }

  public var readerWorks: Bool { rules.reader.isFitted && doorway.reader.isWorking }
  public var isSelective: Bool { rules.reader.isSelective && readerWorks }

  /// A pet with a tag that the reader has stopped seeing.
  public func seemsToHaveLostTag(_ pet: Pet) -> Bool {
    readerWorks && pet.tag != nil && !doorway.reader.recognises(pet)
  }
}
