import Timekeeping

/// Whether the tag reader can be counted on to let a pet in. Only a good tag ends a fault here, not a restart.
struct ReaderHealth: Sendable {
  /// It sends nothing but noise.
  var isGarbled: Bool
  private var silence: Silence
  private var silenceMatters: Bool = true
  private var portIsOpen: Bool = false
  /// A USB reader can appear after the daemon, and a reboot must not move the latch.
  private var assumedUntil: Uptime?
  /// For each tag, the ways in that may have been its pet's since it was last read.
  private var unreadEntries: [String: Int]
  /// The ways in by pets that have tags since any tag was last read.
  private var missedEntries: Int

  static let mostUnread: Int = 3

  init(rule: ReaderRule, memory: Memory.Reader, at now: Uptime) {
    isGarbled = memory.isGarbled
    assumedUntil = memory.portWasOpen ? now + .seconds(5) : nil
    silence = Silence(stored: memory.silentFor, limit: rule.maxSilence)
    unreadEntries = memory.unreadEntries.mapValues { min(max($0, 0), Self.mostUnread) }
    missedEntries = min(max(memory.missedEntries, 0), Self.mostUnread)
  }

  var missesEveryPet: Bool { missedEntries >= Self.mostUnread }
  var isSilent: Bool { silence.isTooLong && silenceMatters }
  var isWorking: Bool { (portIsOpen || assumedUntil != nil) && !isGarbled && !missesEveryPet && !isSilent }

  /// False for a pet that has no tag, or seems to have lost it.
  func recognises(_ pet: Pet) -> Bool { pet.tag.map { unreadEntries[$0, default: 0] < Self.mostUnread } ?? false }

  func memory(at now: Uptime, isExact: Bool) -> Memory.Reader {
    Memory.Reader(
      portWasOpen: portIsOpen, isGarbled: isGarbled, unreadEntries: unreadEntries, missedEntries: missedEntries,
      silentFor: silence.stored(at: now, isExact: isExact))
  }

  mutating func portChanged(isOpen: Bool) {
    portIsOpen = isOpen
    if isOpen { assumedUntil = nil }
  }

  /// `pet` is nil for a tag that the door does not know, which still shows that the reader works.
  mutating func noteRead(of pet: Pet?) {
    isGarbled = false
    missedEntries = 0
    silence.end()
    if let tag = pet?.tag { unreadEntries[tag] = nil }
  }

  /// One of `candidates` may have come in, and no pet's tag was read.
  mutating func noteUnreadEntry(by candidates: [Pet], readAnotherTag: Bool) {
    for tag in candidates.compactMap(\.tag) {
      unreadEntries[tag] = min(unreadEntries[tag, default: 0] + 1, Self.mostUnread)
    }
    if !readAnotherTag, !candidates.isEmpty, candidates.allSatisfy({ $0.tag != nil }) {
      missedEntries = min(missedEntries + 1, Self.mostUnread)
    }
  }

  mutating func forgetTags(notIn pets: [Pet]) {
    unreadEntries = unreadEntries.filter { tag, _ in pets.contains { $0.tag == tag } }
  }

  mutating func advance(to now: Uptime, petsMayPass: Bool, flapWorks: Bool, rules: Rules) {
    if let assumedUntil, now >= assumedUntil { self.assumedUntil = nil }
    // Flap switches show a dead reader sooner and more surely, except on a selective door: nothing passes without it.
    silenceMatters = !flapWorks || rules.reader.isSelective
    let expectsTags = rules.reader.isFitted && rules.pets.contains { $0.tag != nil }
    silence.advance(
      to: now, isCounting: petsMayPass || rules.reader.isSelective, limit: expectsTags ? rules.reader.maxSilence : .zero
    )
  }

  func deadline(_ rule: ReaderRule) -> Uptime? { earliest(assumedUntil, silence.deadline(limit: rule.maxSilence)) }
}
