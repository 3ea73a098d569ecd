import Timekeeping

/// Notices the times in which a pet could have passed the flap unseen.
struct BlindSpells: Sendable {
  private var blindSince: Uptime?
  /// Until the first step, when the reed switch has been read.
  private var downtime: (length: Downtime, boltWasLocked: Bool)?

  /// Devices take a moment to appear at boot.
  private static let grace: Span = .seconds(3)

  init(downtime: Downtime, bolt: Memory.Bolt) { self.downtime = (downtime, bolt.arrived == .locked && !bolt.wasMoving) }

  /// Why the time before this run puts the pets in doubt. It answers only once.
  mutating func takeDoubtFromDowntime(bolt: Doorway.Bolt, rule: LatchRule) -> Doubt? {
    guard let (length, boltWasLocked) = downtime else { return nil }
    downtime = nil
    // A held relay drops out when nothing drives it.
    let wasBarred = boltWasLocked && bolt.isSurelyLocked && rule.blocks == .both && !rule.isHeld
    return length == .unsaved ? .lostState : length == .long && !wasBarred ? .downtime : nil
  }

  /// Returns whether the flap has been free and unwatched for long enough to matter.
  mutating func advance(to now: Uptime, isBlind: Bool) -> Bool {
    blindSince = isBlind ? blindSince ?? now : nil
    return blindSince.map { now >= $0 + Self.grace } ?? false
  }

  func deadline(after now: Uptime) -> Uptime? { blindSince.flatMap { now < $0 + Self.grace ? $0 + Self.grace : nil } }
}
