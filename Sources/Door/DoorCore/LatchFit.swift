/// Fits the rules' answers for the two ways to the latches that the door has.
extension Door {
  func decide() -> Decision {
    let wayOut = wayOut
    switch rules.latch.blocks {
    case .exit:
      // In an empty house a lone catch would only trap a stray.
      if wayOut.reason == .away, entry == nil { return Decision(.unlocked, .away) }
      // A catch never bars the way in, and opening it for one pet would let another out. Only `selective` allows that,
      // since it is there to let known pets through.
      guard reasonToLock == .selective, let wayIn, wayIn.reason == .letIn else { return wayOut }
      return wayIn
    case .both:
      // One bolt cannot serve both ways, and getting home comes first. Waiting is no news if it is open anyway.
      guard let wayIn, wayIn.reason != .petOutside || wayOut.position == .locked else { return wayOut }
      return wayIn
    }
  }

  /// An entry latch lets nobody out, so it needs no compromise, and is open whenever there is any doubt.
  func decideEntry() -> Decision {
    let wayIn = wayIn
    if let wayIn, wayIn.reason != .letIn, wayIn.reason != .petOutside { return wayIn }
    // Without its switch the door could not tell that it had failed to open.
    let isUnwatched = rules.entryLatch?.hasSwitch == true && entry?.latch.sensed == nil
    guard isSelective, !isUnwatched else { return Decision(.unlocked, .clear) }
    return wayIn ?? Decision(.locked, .selective)
  }

  /// Where a stop for good leaves the latch. Nil leaves it as it is.
  public var positionAtStop: Position? {
    if isReleased { return .unlocked }
    if manual.standing == .locked, manual.position == .locked { return .locked }
    switch rules.latch.blocks {
    case .exit:
      // Every pet can come in past a catch, so nothing is gained by letting out those that are to stay in.
      if away != nil, entry == nil { return .unlocked }
      if keepIn != nil || !indoor.keptByOrder.isEmpty, manual.standing != .unlocked { return .locked }
    case .both:
      // A stopped door hears nobody ask in, so any pet outside counts.
      if callerBeingLetIn != nil || waitsForAPet || !petsBehindTheBolt.isEmpty { return .unlocked }
    }
    switch rules.latch.onStop {
    case .unlock: return .unlocked
    case .lock: return .locked
    case .hold: return isPaused ? nil : decision?.position
    }
  }
}
