import Timekeeping

/// Whether the tag reader can be counted on to let a pet in. Only a good tag ends a fault here, not a restart.
struct ReaderHealth: Sendable {
  private struct Unread {
    let pet: String
    var total: RunningTotal
  }

  /// It sends nothing but noise.
  var isGarbled: Bool
  /// Its frames have shown it to be of that kind.
  var reportsOnce: Bool
  /// Its silence while no pet could pass, which is no proof of a fault.
  private(set) var lockedSilence: RunningTotal
  /// For how long each pet's tag has gone unread while others were read. Each step goes through them all, which is
  /// quicker in a list than in a dictionary.
  private var unread: [Unread]
  private var silence: RunningTotal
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
    silence = RunningTotal(stored: memory.silentFor, limit: rule.maxSilence)
    lockedSilence = RunningTotal(stored: memory.silentWhileLockedFor, limit: rule.maxSilence)
    unread = memory.unreadFor.map { Unread(pet: $0.key, total: RunningTotal(stored: $0.value, limit: rule.maxSilence)) }
    missedEntries = min(max(memory.missedEntries, 0), Self.mostUnread)
  }

  var missesEveryPet: Bool { missedEntries >= Self.mostUnread }
  var isSilent: Bool { silence.isTooLong }
  var isWorking: Bool { (portIsOpen || assumedUntil != nil) && !isGarbled && !missesEveryPet && !isSilent }

  func hasMissed(_ pet: String) -> Bool { unread.contains { $0.total.isTooLong && $0.pet == pet } }

  func memory(at now: Uptime, isExact: Bool) -> Memory.Reader {
    Memory.Reader(
      portWasOpen: portIsOpen, isGarbled: isGarbled, reportsOnce: reportsOnce, missedEntries: missedEntries,
      silentFor: silence.stored(at: now, isExact: isExact),
      silentWhileLockedFor: lockedSilence.stored(at: now, isExact: isExact),
      unreadFor: unreadByPet.mapValues { $0.stored(at: now, isExact: isExact) })
  }

  mutating func portChanged(isOpen: Bool) {
    portIsOpen = isOpen
    if isOpen { assumedUntil = nil }
  }

  /// `pet` is nil for a tag that the door does not know, which still shows that the reader works.
  mutating func noteRead(of pet: String?) {
    isGarbled = false
    missedEntries = 0
    silence.end()
    lockedSilence.end()
    if let pet { forgetMisses(of: pet) }
  }

  /// A pet with a tag has come in, and no tag was read.
  mutating func noteMissedEntry() { missedEntries = min(missedEntries + 1, Self.mostUnread) }

  mutating func forgetMisses(of pet: String) {
    for index in unread.indices where unread[index].pet == pet { unread[index].total.end() }
  }

  mutating func follow(_ change: RosterChange, rules: Rules) {
    let before = change.renaming(unreadByPet)
    let names = rules.reader.isFitted ? rules.pets.filter { $0.tag != nil }.map(\.name) : []
    // A lone tag's silence is the reader's.
    unread = (names.count > 1 ? names : []).map {
      Unread(pet: $0, total: before[$0] ?? RunningTotal(stored: nil, limit: .zero))
    }
  }

  mutating func advance(to now: Uptime, petsMayPass: Bool, petsAreHome: Bool, rules: Rules) {
    if let assumedUntil, now >= assumedUntil { self.assumedUntil = nil }
    let expectsTags = rules.reader.isFitted && rules.pets.contains { $0.tag != nil }
    let limit = expectsTags ? rules.reader.maxSilence : .zero
    let isInUse = petsAreHome && (petsMayPass || rules.reader.isSelective)
    silence.advance(to: now, isCounting: isInUse, limit: limit)
    lockedSilence.advance(to: now, isCounting: petsAreHome && !isInUse, limit: limit)
    // When the whole household is away, nobody's tag is to blame.
    let othersAreRead = silence.elapsed(at: now) * 2 < limit
    for index in unread.indices {
      unread[index].total.advance(to: now, isCounting: isInUse && othersAreRead, limit: limit)
    }
  }

  func deadline(_ rule: ReaderRule) -> Uptime? {
    let limit = rule.maxSilence
    let firstPet: Uptime? = unread.reduce(nil) { earliest($0, $1.total.deadline(limit: limit)) }
    let othersGoUnread = firstPet == nil ? nil : silence.deadline(limit: .milliseconds(limit.milliseconds / 2 + 1))
    return earliest(
      assumedUntil, silence.deadline(limit: limit), lockedSilence.deadline(limit: limit), firstPet, othersGoUnread)
  }

  private var unreadByPet: [String: RunningTotal] {
    Dictionary(unread.map { ($0.pet, $0.total) }) { first, _ in first }
  }
}
