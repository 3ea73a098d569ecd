import Timekeeping

/// How many of one pet's latest entries a way in announced.
public struct TrackRecord: Equatable, Codable, Sendable {
  /// With how many misses a record becomes poor, and with how few it is good again.
  fileprivate struct Limits {
    let poorFrom: Int
    let goodUpTo: Int

    static let tag: Limits = Limits(poorFrom: 9, goodUpTo: 8)
    /// A good sensor misses one cat in five, which is so near a single limit that chance would keep crossing it.
    static let sensor: Limits = Limits(poorFrom: 11, goodUpTo: 7)
  }

  /// A bit for each entry, the newest lowest.
  private var misses: UInt32 = 0
  private var length: UInt8 = 0
  private var missedInARow: UInt8 = 0
  private var isPoor: Bool = false

  private static let longest: UInt8 = 32
  private static let mostInARow: Int = 3

  /// A record that begins with these misses, of which it knows no more than that they were the latest.
  public init(missedInARow: Int = 0) { self.missedInARow = UInt8(clamping: missedInARow) }

  public var entries: Int { Int(min(length, Self.longest)) }
  public var announced: Int { max(entries - misses.nonzeroBitCount, 0) }

  /// A short record is judged as if all the entries before it had been announced.
  var trust: WayIn.Trust {
    missedInARow >= Self.mostInARow ? .missedLately : isPoor ? .missedOften : .trusted
  }

  fileprivate mutating func add(wasAnnounced: Bool, limits: Limits) {
    misses = misses << 1 | (wasAnnounced ? 0 : 1)
    length = min(length, Self.longest - 1) + 1
    isPoor = misses.nonzeroBitCount >= (isPoor ? limits.goodUpTo + 1 : limits.poorFrom)
  }

  fileprivate mutating func extendRun(wasAnnounced: Bool) {
    missedInARow = wasAnnounced ? 0 : min(missedInARow, UInt8(Self.mostInARow) - 1) + 1
  }
}

/// Measures, from the entries that the flap switches see, how well each way in works for each pet.
struct TrackRecords: Sendable {
  /// What the sensors made of one entry.
  struct Sighting {
    /// The pets that may have made it.
    let candidates: [Pet]
    let wasRead: Bool
    let hadUnknownTag: Bool
    let sensorHadTripped: Bool
    /// The door was open only because someone had asked in.
    let wasLetIn: Bool
    /// From when a read counts as part of it.
    let since: Uptime
  }

  /// The pet whose tag's record has gone longest without an entry is first.
  private(set) var memory: [Memory.Record]
  private var untaggedMayBeOutside: Bool = false
  private var untaggedWasOutsideAt: Uptime?

  init(memory: [Memory.Record]) { self.memory = memory }

  func record(of way: WayIn.Kind, for pet: Pet?) -> TrackRecord {
    guard way != .free, let name = pet?.name, let index = memory.firstIndex(where: { $0.pet.name == name }) else {
      return TrackRecord()
    }
    return way == .tag ? memory[index].tag : memory[index].sensor
  }

  mutating func advance(to now: Uptime, household: Household) {
    let mayBeOutside = household.members.contains { $0.pet.tag == nil && $0.mayBeOutside }
    if mayBeOutside || untaggedMayBeOutside { untaggedWasOutsideAt = now }
    untaggedMayBeOutside = mayBeOutside
  }

  /// Any read shows that the collar has not been lost.
  mutating func noteRead(of name: String) { change([name]) { $0.tag.extendRun(wasAnnounced: true) } }

  /// A way that opened the door has always announced the entry that follows, so that entry measures only the other way.
  mutating func note(_ entry: Sighting, rules: Rules) {
    if rules.reader.isFitted {
      let sensorWouldOpen = entry.sensorHadTripped && !rules.reader.isSelective
      noteTags(in: entry, isMeasure: !entry.wasLetIn || sensorWouldOpen)
    }
    guard rules.outside.isFitted, !entry.hadUnknownTag else { return }
    change(entry.candidates.map(\.name)) {
      $0.sensor.extendRun(wasAnnounced: entry.sensorHadTripped)
      if !entry.wasLetIn || entry.wasRead { $0.sensor.add(wasAnnounced: entry.sensorHadTripped, limits: .sensor) }
    }
  }

  mutating func reset(_ name: String) { change([name]) { $0 = Memory.Record($0.pet) } }

  /// A record ends with the tag or the sensor that it was about.
  mutating func follow(_ change: RosterChange, rules: Rules) {
    let kept: [Memory.Record] = memory.compactMap { old in
      let name = change.newName(of: old.pet.name)
      guard let pet = rules.roster.first(where: { $0.name == name }) else { return nil }
      var new = Memory.Record(pet)
      if rules.reader.isFitted, pet.tag == old.pet.tag { new.tag = old.tag }
      if rules.outside.isFitted { new.sensor = old.sensor }
      return new
    }
    let added = rules.roster.filter { pet in !kept.contains { $0.pet.name == pet.name } }
    memory = rules.flap.isFitted ? added.map(Memory.Record.init) + kept : []
  }

  private mutating func noteTags(in entry: Sighting, isMeasure: Bool) {
    let tagged = entry.candidates.filter { $0.tag != nil }.map(\.name)
    if !entry.wasRead { change(tagged) { $0.tag.extendRun(wasAnnounced: false) } }
    // An entry that could have been made without a tag, read or not, says nothing about how often tags are read.
    let couldBeUntagged =
      tagged.count < entry.candidates.count || untaggedWasOutsideAt.map { $0 >= entry.since } == true
    guard isMeasure, !couldBeUntagged, !entry.hadUnknownTag else { return }
    let inTurn = memory.filter { tagged.contains($0.pet.name) }
    // Blaming every candidate would make a good antenna look poor, so they take turns. A pet that is not being read at
    // all may only be staying at home, and must not hide another's misses.
    let blamed = inTurn.first { $0.tag.trust != .missedLately } ?? inTurn.first
    let chosen = entry.wasRead ? tagged : [blamed?.pet.name].compactMap { $0 }
    change(chosen) { $0.tag.add(wasAnnounced: entry.wasRead, limits: .tag) }
    memory = memory.filter { !chosen.contains($0.pet.name) } + memory.filter { chosen.contains($0.pet.name) }
  }

  private mutating func change(_ names: [String], _ edit: (inout Memory.Record) -> Void) {
    for index in memory.indices where names.contains(memory[index].pet.name) { edit(&memory[index]) }
  }
}
