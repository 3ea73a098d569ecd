import DoorCore
import Timekeeping

/// Something in history that bears on where the pets were, or on the latch.
public struct Mark: Sendable {
  public enum Kind: Sendable {
    /// Without a name if the door did not know who it was.
    case passage(Whereabouts, pet: String?)
    /// The owner's word.
    case correction(Whereabouts, pet: String)
    case lostTrack
    case checkpoint(pets: [PetIdentity], tracked: [Memory.Resident], doubt: Doubt?)
    /// Whether the pets were away with their owner.
    case away(Bool)
    case decision(Decision)
    /// The readings begin, or the bolt is found to have moved.
    case bolt(isLocked: Bool)
    /// The readings stop, because the daemon did.
    case silence
  }

  public let time: WallTime
  public let kind: Kind

  public init(_ kind: Kind, at time: WallTime) {
    self.time = time
    self.kind = kind
  }
}
