import Timekeeping

/// The motion sensor, mat or beam in front of the door.
struct OutsideSensor: Sendable {
  /// A sensor that has never tripped may be unplugged, or point at the sky.
  private(set) var wasSeenToWork: Bool
  /// Active for longer than any animal stands there. Only coming to rest ends this, not a restart.
  private(set) var isStuck: Bool
  private(set) var silence: RunningTotal
  /// The rest of its silence, which is no proof of a fault.
  private(set) var lockedSilence: RunningTotal
  private var activeSince: Uptime?
  private var lastActive: Uptime?
  private var unreadableSince: Uptime?
  private var isUnreadable: Bool = false

  static let longestVisit: Span = .minutes(30)
  /// Its pin can appear after the daemon has started, and a reboot must not move the latch.
  private static let grace: Span = .seconds(5)

  init(rule: OutsideRule, memory: Memory.Outside) {
    wasSeenToWork = memory.wasSeenToWork ?? false
    isStuck = memory.isStuck
    silence = RunningTotal(stored: memory.silentFor, limit: rule.maxSilence)
    lockedSilence = RunningTotal(stored: memory.silentWhileLockedFor, limit: rule.maxSilence)
  }

  var isActive: Bool { activeSince != nil }
  var isWorking: Bool { !isUnreadable && !isStuck && !silence.isTooLong }

  func wasActive(since time: Uptime) -> Bool { isActive || lastActive.map { $0 >= time } == true }

  func memory(at now: Uptime, isExact: Bool) -> Memory.Outside {
    Memory.Outside(
      wasSeenToWork: wasSeenToWork, isStuck: isStuck, silentFor: silence.stored(at: now, isExact: isExact),
      silentWhileLockedFor: lockedSilence.stored(at: now, isExact: isExact))
  }

  /// Nil if it cannot be read.
  mutating func change(isActive new: Bool?, at now: Uptime) {
    if isActive { lastActive = now }
    activeSince = new == true ? activeSince ?? now : nil
    unreadableSince = new == nil ? unreadableSince ?? now : nil
    if new == false { isStuck = false }
    guard new == true else { return }
    silence.end()
    lockedSilence.end()
    wasSeenToWork = true
  }

  mutating func advance(to now: Uptime, petsMayPass: Bool, petsAreHome: Bool, rule: OutsideRule) {
    if !rule.isFitted {
      change(isActive: false, at: now)
      wasSeenToWork = false
    }
    isUnreadable = unreadableSince.map { now >= $0 + Self.grace } ?? false
    if let activeSince, now >= activeSince + Self.longestVisit { isStuck = true }
    let limit = rule.isFitted ? rule.maxSilence : .zero
    silence.advance(to: now, isCounting: petsAreHome && petsMayPass && !isActive, limit: limit)
    lockedSilence.advance(to: now, isCounting: petsAreHome && !petsMayPass && !isActive, limit: limit)
  }

  func deadline(_ rule: OutsideRule) -> Uptime? {
    let sticksAt = isStuck ? nil : activeSince.map { $0 + Self.longestVisit }
    let failsAt = isUnreadable ? nil : unreadableSince.map { $0 + Self.grace }
    return earliest(
      sticksAt, failsAt, silence.deadline(limit: rule.maxSilence), lockedSilence.deadline(limit: rule.maxSilence))
  }
}
