import Timekeeping

/// Which tags were read lately, and when.
public struct TagLog: Sendable {
  public struct Sighting: Equatable, Sendable {
    public let tag: String
    public let at: Uptime
  }

  /// Newest last.
  public private(set) var unknown: [Sighting] = []
  private var lastRead: [String: Uptime] = [:]
  private var strangerNotices: TokenBucket = TokenBucket(burst: 10, thenEvery: .minutes(1))

  /// A reader repeats a tag many times a second, and an animal may sit beside it.
  static let sameVisit: Span = .minutes(1)
  private static let unknownTagsKept: Int = 10

  /// Returns whether the pet has just arrived, rather than still being there.
  mutating func note(pet name: String, rule: ReaderRule, at now: Uptime) -> Bool {
    lastRead.updateValue(now, forKey: name).map { now >= $0 + rule.openTime } ?? true
  }

  /// Returns whether this is worth telling the owner.
  mutating func note(unknown tag: String, at now: Uptime) -> Bool {
    let isNew = !unknown.contains { $0.tag == tag && now < $0.at + Self.sameVisit }
    unknown = unknown.filter { $0.tag != tag }.suffix(Self.unknownTagsKept - 1) + [Sighting(tag: tag, at: now)]
    return isNew && strangerNotices.take(at: now)
  }

  mutating func follow(_ change: RosterChange, rules: Rules) {
    unknown.removeAll { rules.pet(wearing: $0.tag) != nil }
    lastRead = change.renaming(lastRead)
  }

  /// Sorted by name.
  func pets(readSince time: Uptime) -> [String] { lastRead.filter { $0.value >= time }.keys.sorted() }

  /// The unknown tag that was read since then, unless a pet's was read after it.
  func stranger(readSince time: Uptime) -> String? {
    guard let last = unknown.last, last.at >= time, !lastRead.values.contains(where: { $0 > last.at }) else {
      return nil
    }
    return last.tag
  }
}
