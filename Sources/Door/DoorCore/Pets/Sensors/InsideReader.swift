import Timekeeping

/// The reader whose antenna is indoors: who is waiting to go out, and whether it works.
public struct InsideReader: Sendable {
  private struct Visit {
    var lastRead: Uptime
    /// It has come in, and has yet to leave the antenna's range.
    let isArriving: Bool
  }

  /// Reads of one tag that go back and forth between the two antennas.
  private struct Echo {
    let pet: String
    let wasInside: Bool
    let at: Uptime
    let turns: Int
  }

  /// It sends nothing but noise. Only a good tag ends this, not a restart.
  var isGarbled: Bool
  private(set) var silence: RunningTotal
  /// By the pet's name. Unlike a visit, it does not run out.
  private(set) var lastRead: [String: Uptime]
  private var visits: [String: Visit] = [:]
  private var echo: Echo?
  private var lastCrosstalk: Uptime?

  /// No pet changes sides so often, so quickly.
  private static let mostTurns: Int = 6
  private static let quickTurn: Span = .seconds(1)
  private static let crosstalkIsShownFor: Span = .days(1)

  init(rule: ReaderRule, memory: Memory, at now: Uptime) {
    // After a crash any pet may just have been here, and that keeps the door shut for a moment.
    let everyone = Dictionary(memory.roster.map { ($0.name, Span.zero) }) { first, _ in first }
    lastRead = (memory.insideReader.readAgo ?? (memory.decision == nil ? [:] : everyone)).mapValues {
      now - max($0, .zero)
    }
    isGarbled = memory.insideReader.isGarbled
    silence = RunningTotal(stored: memory.insideReader.silentFor, limit: rule.maxSilence)
  }

  /// Both antennas have lately read one tag at once.
  public var hasCrosstalk: Bool { lastCrosstalk != nil }
  /// The pets that were just read, and whose tags have not just come through the flap. Sorted by name.
  var waiting: [String] { visits.filter { !$0.value.isArriving }.keys.sorted() }

  var hasVisitors: Bool { !visits.isEmpty }

  func memory(at now: Uptime, isExact: Bool) -> Memory.InsideReader {
    Memory.InsideReader(
      readAgo: isExact ? lastRead.mapValues { now - $0 } : nil, isGarbled: isGarbled,
      silentFor: silence.stored(at: now, isExact: isExact))
  }

  mutating func noteAnyTag() {
    isGarbled = false
    silence.end()
  }

  /// Returns whether the pet has just come to the antenna, rather than still being there.
  mutating func note(_ name: String, isComingIn: Bool, at now: Uptime) -> Bool {
    let isStillArriving = visits[name].map { $0.isArriving && now < $0.lastRead + Passage.leavingTime } ?? false
    lastRead[name] = now
    let before = visits.updateValue(Visit(lastRead: now, isArriving: isComingIn || isStillArriving), forKey: name)
    return before.map { $0.isArriving && !isComingIn && !isStillArriving } ?? true
  }

  mutating func listenForCrosstalk(from name: String, isInside: Bool, at now: Uptime) {
    let last = echo.flatMap { $0.pet == name && now < $0.at + Self.quickTurn ? $0 : nil }
    let turns = last.map { $0.turns + ($0.wasInside == isInside ? 0 : 1) } ?? 0
    echo = Echo(pet: name, wasInside: isInside, at: now, turns: turns)
    if turns >= Self.mostTurns { lastCrosstalk = now }
  }

  mutating func forget(_ name: String) { visits[name] = nil }

  mutating func follow(_ change: RosterChange) {
    visits = change.renaming(visits)
    lastRead = change.renaming(lastRead)
  }

  mutating func advance(to now: Uptime, petsMayPass: Bool, rules: Rules) {
    if !visits.isEmpty { visits = visits.filter { now < $0.value.lastRead + rules.reader.openTime } }
    if let lastCrosstalk, now >= lastCrosstalk + Self.crosstalkIsShownFor { self.lastCrosstalk = nil }
    let expectsTags = rules.reader.hasInside && rules.pets.contains { $0.tag != nil }
    silence.advance(to: now, isCounting: petsMayPass, limit: expectsTags ? rules.reader.maxSilence : .zero)
  }

  func deadline(_ rule: ReaderRule) -> Uptime? {
    let visitEnds = visits.isEmpty ? nil : visits.values.map { $0.lastRead + rule.openTime }.min()
    return earliest(visitEnds, silence.deadline(limit: rule.maxSilence))
  }
}
