/// The rules answer two questions: may a pet go out, and must the way in be open? In each, the first line that applies
/// wins. `LatchFit.swift` turns the two answers into a position of each latch.
extension Door {
  var wayOut: Decision {
    if let forBothWays { return forBothWays }
    guard let reason = reasonToLock else { return Decision(.unlocked, .clear) }
    if petBeingLetOut != nil { return Decision(.unlocked, .letOut) }
    return Decision(.locked, reason)
  }

  /// Nil while the way in may be either open or barred, because every pet is home or can ask in.
  var wayIn: Decision? {
    if let forBothWays { return forBothWays }
    if callerBeingLetIn != nil { return Decision(.unlocked, .letIn) }
    if waitsForAPet { return Decision(.unlocked, .petOutside) }
    return nil
  }

  /// The rule that bars the way out.
  public var reasonToLock: Reason? {
    if away != nil { return .away }
    if keepIn != nil { return .keepIn }
    if curfew.isActive { return .curfew }
    if let reason = weather.reasonToLock(rules) { return reason }
    return !indoorPetsAtHome.isEmpty ? .indoorPet : isSelective && entry == nil ? .selective : nil
  }

  public var shouldAllBeHome: Bool { reasonToLock?.letsSomePetsThrough == false }

  private var forBothWays: Decision? {
    if isReleased { return Decision(.unlocked, .release) }
    if let position = manual.position { return Decision(position, .manual) }
    return away == nil ? nil : Decision(.locked, .away)
  }
}
