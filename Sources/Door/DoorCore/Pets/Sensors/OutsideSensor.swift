import Timekeeping

/// The motion sensor, mat or beam in front of the door.
struct OutsideSensor: Sendable {
  /// Active for longer than any animal stands there. Only coming to rest ends this, not a restart.
  private(set) var isStuck: Bool
  private(set) var silence: Silence
  private var activeSince: Uptime?

  static let longestVisit: Span = .minutes(30)

  init(rule: OutsideRule, memory: Memory.Outside) {
    isStuck = memory.isStuck
    silence = Silence(stored: memory.silentFor, limit: rule.maxSilence)
  }

  var isActive: Bool { activeSince != nil }

  func memory(at now: Uptime, isExact: Bool) -> Memory.Outside {
    Memory.Outside(isStuck: isStuck, silentFor: silence.stored(at: now, isExact: isExact))
  }

  mutating func change(isActive: Bool, at now: Uptime) {
    activeSince = isActive ? activeSince ?? now : nil
    if isActive { silence.end() } else { isStuck = false }
  }

  mutating func advance(to now: Uptime, petsMayPass: Bool, rule: OutsideRule) {
    if !rule.isFitted { change(isActive: false, at: now) }
    if let activeSince, now >= activeSince + Self.longestVisit { isStuck = true }
    silence.advance(to: now, isCounting: petsMayPass && !isActive, limit: rule.isFitted ? rule.maxSilence : .zero)
  }

  func deadline(_ rule: OutsideRule) -> Uptime? {
    earliest(isStuck ? nil : activeSince.map { $0 + Self.longestVisit }, silence.deadline(limit: rule.maxSilence))
  }
}
