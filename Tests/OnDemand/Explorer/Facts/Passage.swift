import DoorCore
import Timekeeping

/// A tag that one of the readers sent.
struct Read {
  /// Nil for a tag that is not enrolled.
  let cat: Cat?
  let isInside: Bool
  let time: Span
}

/// A swing of the flap, with all that the sensors sent around it. Tags go on naming it for some seconds, so it is
/// weighed only when it is over.
struct Passage {
  /// Nil for a stranger.
  let cat: Cat?
  let swing: Swing
  let began: Span
  var reads: [Read]
  /// Nobody was asking in, so the door was open for another reason.
  let wasOpenAnyway: Bool
  let sensorSurelyAsked: Bool
  let sensorPossiblyAsked: Bool
  let tagPossiblyAsked: Bool
  /// The way out had been locked since the passage before, but for requests to come in.
  let followsBarredExit: Bool
  /// Another passage, or a correction, came so close that the door may have mixed them up.
  var isCrowded: Bool
  var wasRestarted: Bool = false
  var wasUnwatched: Bool

  /// The flap swings for 1.3 s and settles for 2 s, and the next 5 s still belong to the cat that passed.
  static let length: Span = .seconds(9)
  /// Reads from this long before can name it.
  static let leadIn: Span = House.tagOpenTime + .seconds(2)

  /// The door saw this one swing from start to end.
  var isDistinct: Bool { !isCrowded && !wasRestarted && !wasUnwatched }
  /// Nothing that the sensors sent points to another cat.
  var pointsToNoOther: Bool { cat != nil && !isCrowded && !wasUnwatched && reads.allSatisfy { $0.cat == cat } }
  var isPlain: Bool { isDistinct && pointsToNoOther }

  var isSurelyNamed: Bool {
    isPlain && hasOutsideRead(from: .seconds(swing == .inward ? -8 : 0), to: .seconds(swing == .inward ? 2 : 7))
  }

  /// The times are counted from the start of the swing.
  func hasOutsideRead(from start: Span = .zero - Passage.leadIn, to end: Span = Passage.length) -> Bool {
    reads.contains { !$0.isInside && (start...end).contains($0.time - began) }
  }
}
