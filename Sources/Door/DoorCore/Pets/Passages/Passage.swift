import Timekeeping

/// The evidence of who passed in one movement of the flap. A late read adds to it, and it is then counted afresh.
enum Passage: Sendable {
  case entry(Entry)
  case exit(Exit)

  /// How long a pet that has passed the flap takes to leave the sensors' range.
  static let leavingTime: Span = .seconds(5)

  /// The household after this passage, and for each pet that passed its name, where that is known.
  func counted(in before: Household) -> (household: Household, names: [String?]) {
    switch self {
    case .entry(let entry): entry.counted(in: before)
    case .exit(let exit): exit.counted(in: before)
    }
  }
}

/// How far the door has got with counting a movement of the flap.
enum PassageState: Sendable {
  case idle
  case swinging(Swinging)
  /// The flap is at rest, but a tag that is read in the next few seconds can still say who it was.
  case awaitingLateReads(Passage)
}
