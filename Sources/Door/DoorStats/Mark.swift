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

extension Checkpoint {
  public var marks: [Mark.Kind] {
    [
      .checkpoint(pets: door.roster, tracked: tracked, doubt: tracked.isEmpty ? nil : door.tracking?.doubt),
      .away(door.away != nil),
    ]
  }

  /// Who was where, a letter for each pet. Nil unless the door was sure of them all. It is stored.
  public var outline: String? {
    let places = door.roster.compactMap { pet in tracked.first { $0.name == pet.name && $0.isCertain }?.place }
    guard tracked.isEmpty || (places.count == door.roster.count && door.tracking?.doubt == nil) else { return nil }
    return Self.outline(of: places, isAway: door.away != nil)
  }

  static func outline(of places: [Whereabouts], isAway: Bool) -> String {
    String(decoding: places.map { UInt8(ascii: $0 == .home ? "h" : "o") }, as: UTF8.self) + (isAway ? "a" : "")
  }

  private var tracked: [Memory.Resident] { sensors.contains(.flap) ? door.pets : [] }
}
