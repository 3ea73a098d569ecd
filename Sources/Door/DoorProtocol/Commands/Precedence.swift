import DoorCore

/// What a command would end, shorten or take over, of the things that its sender has no say in.
extension Door {
  func whatGuestWouldLift(by command: Command) -> String? {
    let manualMode = manual.setter?.isGuest == false ? "the owner's \(manual.holdsALock ? "lock" : "unlock")" : nil
    let keepingIn = keepIn?.setter.isGuest == false ? "the owner's keep-in" : nil
    switch command {
    case .digit, .manual(.locked, _):
      return manualMode
    case .manual(.unlocked, _):
      return manualMode ?? keepingIn ?? indoorPetsAtHome.first.map { "the owner's order to keep \($0.name) in" }
    case .manual(nil, _):
      // With a lock of its own to end, a guest's `auto` leaves the owner's keep-in alone.
      return manualMode ?? (manual.setter == nil ? keepingIn : nil)
    case .keepIn: return manualMode ?? keepingIn
    case .endKeepIn: return keepingIn
    default: return nil
    }
  }

  func whatMQTTWouldLift(by command: Command) -> String? {
    let keepingIn = keepIn.map { $0.setter != .mqtt } == true ? "a keep-in that was set elsewhere" : nil
    switch command {
    case .keepIn: return manual.holdsALock ? "a lock" : keepingIn
    case .endKeepIn, .manual(nil, _): return keepingIn
    case .indoor(let name, _), .outdoor(let name):
      guard let pet = try? rules.pet(called: name) else { return nil }
      let isOthers = indoor.isKeptInByFile(pet) || indoor.period(of: pet.name).map { $0.setter != .mqtt } == true
      return isOthers ? "what keeps \(pet.name) in, which was set elsewhere" : nil
    default: return nil
    }
  }
}
