import DoorCore
import PlainText
import Timekeeping

/// What a replay came to, for people.
public struct ReplayTally {
  public private(set) var rows: Int = 0
  public private(set) var moves: Int = 0
  /// Moves that were reversed in less than five minutes.
  public private(set) var undone: Int = 0
  public private(set) var reached: WallTime?
  private(set) var began: WallTime?
  private var current: (decision: Decision, since: WallTime)?
  private var lastMove: WallTime?
  private var lockedFor: [Reason: Span] = [:]

  private static let soon: Span = .minutes(5)

  mutating func rowPlayed(at time: WallTime) {
    rows = rows + 1
    began = began ?? time
    reached = time
  }

  mutating func decided(_ decision: Decision, at time: WallTime) {
    if let (before, since) = current {
      if before.position == .locked { lockedFor[before.reason] = (lockedFor[before.reason] ?? .zero) + (time - since) }
      if before.position != decision.position {
        moves += 1
        if let lastMove, time - lastMove < Self.soon { undone += 1 }
        lastMove = time
      }
    }
    current = (decision, time)
  }

  /// Up to the last row.
  var timeLocked: [Reason: Span] {
    var whole = self
    if let current, let reached { whole.decided(current.decision, at: reached) }
    return whole.lockedFor
  }

  public var summary: [String] {
    guard let began, let reached, current != nil else { return ["The trace has no rows."] }
    let locked = timeLocked
    let reasons = Reason.allCases.compactMap { reason in locked[reason].map { "\(reason.rawValue) \($0.spoken)" } }
    return [
      "Replayed \((reached - began).spoken) in \(rows.counting("row")): "
        + "\(moves.counting("move")), \(undone) undone within \(Self.soon.spoken).",
      reasons.isEmpty
        ? "Never locked."
        : "Locked for \(locked.values.reduce(.zero, +).spoken): \(reasons.joined(separator: ", ")).",
    ]
  }
}
