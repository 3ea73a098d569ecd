import Timekeeping

/// Who is where: a household that is settled, and on top of it the passage whose evidence is still coming in.
struct Tracker: Sendable {
  struct LastPassage {
    let place: Whereabouts
    let countedAt: Uptime

    /// Until then, what the sensors notice may still be the pet that passed.
    var endsAt: Uptime { countedAt + Passage.leavingTime }
  }

  private(set) var lastPassage: LastPassage?
  /// The last pet that only the inside reader showed to be home.
  private(set) var foundHome: (name: String, at: Uptime)?
  /// `settled` with the open passage on top. It is kept, because each step of the door looks at it many times.
  private(set) var household: Household
  private var settled: Household
  private var state: PassageState = .idle

  init(_ household: Household) {
    self.household = household
    settled = household
  }

  var swinging: Swinging? { if case .swinging(let swinging) = state { swinging } else { nil } }

  func passageJustMade(at now: Uptime) -> LastPassage? { lastPassage.flatMap { now < $0.endsAt ? $0 : nil } }

  mutating func advance(to now: Uptime) {
    if case .awaitingLateReads = state, let lastPassage, now > lastPassage.endsAt { settle(household) }
  }

  /// Newer knowledge than the open passage. If it changes anything, that passage is settled as it stands.
  mutating func change(_ edit: (inout Household) -> Void) {
    let before = household
    var after = before
    edit(&after)
    if after != before { settle(after) }
  }

  mutating func replace(_ household: Household, after change: RosterChange) {
    settle(household)
    whileSwinging { $0.follow(change) }
    foundHome = foundHome.flatMap { found in change.newName(of: found.name).map { ($0, found.at) } }
  }

  mutating func begin(_ first: Swinging) {
    guard swinging == nil else { return }
    settle(household)
    state = .swinging(first)
  }

  mutating func whileSwinging(_ note: (inout Swinging) -> Void) {
    guard var swinging else { return }
    note(&swinging)
    state = .swinging(swinging)
  }

  @discardableResult
  mutating func endSwinging() -> Swinging? {
    guard let swinging else { return nil }
    state = .idle
    return swinging
  }

  /// Returns the name of each pet that passed, where that is known.
  mutating func count(_ passage: Passage, at now: Uptime) -> [String?] {
    let place: Whereabouts = if case .entry = passage { .home } else { .out }
    lastPassage = LastPassage(place: place, countedAt: now)
    return keepOpen(passage)
  }

  mutating func noteStrangerCameIn(at now: Uptime) { lastPassage = LastPassage(place: .home, countedAt: now) }

  /// A tag that is read just after a passage belongs to it. Returns which way that went, or nil if this one does not.
  mutating func takeLateRead(of name: String, antenna: ReaderRule.Side, at now: Moment) -> Whereabouts? {
    guard let lastPassage, now.uptime <= lastPassage.endsAt else { return nil }
    switch state {
    case .awaitingLateReads(.entry(var entry)):
      // An antenna outside cannot read a pet that has come in, so this is the next one.
      guard antenna == .both, entry.read.isEmpty, entry.named == nil else { return nil }
      entry.read = [name]
      keepOpen(.entry(entry))
    case .awaitingLateReads(.exit(var exit)):
      if !exit.read.contains(name) { exit.read.append(name) }
      keepOpen(.exit(exit))
    case .idle, .swinging:
      guard lastPassage.place == .out else { return nil }
      if antenna == .outside { change { $0.seeOutside(name, at: now) } }
    }
    return lastPassage.place
  }

  mutating func takeReadInside(of name: String, at now: Moment) {
    // Which side it ends up on is not known until the flap has settled.
    guard swinging == nil else { return whileSwinging { $0.readInside.insert(name) } }
    guard household.member(name)?.mayBeOutside == true else { return }
    let passage = passageJustMade(at: now.uptime)
    if passage?.place == .out {
      // It has either stayed behind while another left, or is still so near that it is read through the door.
      guard case .awaitingLateReads(.exit(var exit)) = state, exit.waitingInside == name else { return }
      exit.waitingInside = nil
      keepOpen(.exit(exit))
    } else {
      if passage == nil { foundHome = (name, now.uptime) }
      change { $0.seeInside(name, at: now) }
    }
  }

  /// Counts the passage afresh, on top of the settled household. Returns the names, as `count` does.
  @discardableResult
  private mutating func keepOpen(_ passage: Passage) -> [String?] {
    let counted = passage.counted(in: settled)
    state = .awaitingLateReads(passage)
    household = counted.household
    return counted.names
  }

  private mutating func settle(_ household: Household) {
    self.household = household
    settled = household
    if case .awaitingLateReads = state { state = .idle }
  }
}
