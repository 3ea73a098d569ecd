import Timekeeping

/// Whether the tag reader can be counted on to let a pet in. Only a good tag ends a fault here, not a restart.
struct ReaderHealth: Sendable {
  /// It sends nothing but noise.
  var isGarbled: Bool
  /// Its frames have shown it to be of that kind.
  var reportsOnce: Bool
  private var silence: Silence
  private var portIsOpen: Bool = false
  /// A USB reader can appear after the daemon, and a reboot must not move the latch.
  private var assumedUntil: Uptime?
  /// The ways in by pets that have tags since any tag was last read.
  private var missedEntries: Int

  static let mostUnread: Int = 3

  init(rule: ReaderRule, memory: Memory.Reader, at now: Uptime) {
    isGarbled = memory.isGarbled
    reportsOnce = memory.reportsOnce
    assumedUntil = memory.portWasOpen ? now + .seconds(5) : nil
    silence = Silence(stored: memory.silentFor, limit: rule.maxSilence)
    missedEntries = min(max(memory.missedEntries, 0), Self.mostUnread)
  }

  var missesEveryPet: Bool { missedEntries >= Self.mostUnread }
  var isSilent: Bool { silence.isTooLong }
  var isWorking: Bool { (portIsOpen || assumedUntil != nil) && !isGarbled && !missesEveryPet && !isSilent }

  func memory(at now: Uptime, isExact: Bool) -> Memory.Reader {
    Memory.Reader(
      portWasOpen: portIsOpen, isGarbled: isGarbled, reportsOnce: reportsOnce, missedEntries: missedEntries,
      silentFor: silence.stored(at: now, isExact: isExact))
  }

  mutating func portChanged(isOpen: Bool) {
    portIsOpen = isOpen
    if isOpen { assumedUntil = nil }
  }

  /// A tag that the door does not know still shows that the reader works.
  mutating func noteRead() {
    isGarbled = false
    missedEntries = 0
    silence.end()
  }

  /// A pet with a tag has come in, and no tag was read.
  mutating func noteMissedEntry() { missedEntries = min(missedEntries + 1, Self.mostUnread) }

  mutating func advance(to now: Uptime, petsMayPass: Bool, rules: Rules) {
    if let assumedUntil, now >= assumedUntil { self.assumedUntil = nil }
    let expectsTags = rules.reader.isFitted && rules.pets.contains { $0.tag != nil }
    silence.advance(
      to: now, isCounting: petsMayPass || rules.reader.isSelective, limit: expectsTags ? rules.reader.maxSilence : .zero
    )
  }

  func deadline(_ rule: ReaderRule) -> Uptime? { earliest(assumedUntil, silence.deadline(limit: rule.maxSilence)) }
}
