/// Fits the rules' answers for the two ways to the latch that the door has.
extension Door {
  func decide() -> Decision {
    let wayOut = wayOut
    switch rules.latch.blocks {
    case .exit:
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

  /// Where a stop for good leaves the latch. Nil leaves it as it is.
  public var positionAtStop: Position? {
    if isReleased { return .unlocked }
    if manual.standing == .locked, manual.position == .locked { return .locked }
    switch rules.latch.blocks {
    case .exit:
      // Every pet can come in past a catch, so nothing is gained by letting out those that are to stay in.
      if keepIn != nil || !indoor.pets.isEmpty, manual.standing != .unlocked { return .locked }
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
