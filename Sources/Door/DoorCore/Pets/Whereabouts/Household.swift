import Timekeeping

/// Why the door does not know how many pets are outside.
public enum Doubt: String, Codable, Sendable {
  case downtime, lostState, unwatchedFlap, petsChanged, unclearExit
}

/// Who is where. After a passage without a name, the number outside is known but not who they are: those pets are
/// uncertain, and their places are one guess that adds up. With a `doubt`, that number is only the most there can be.
public struct Household: Equatable, Sendable {
  public struct Member: Equatable, Sendable {
    public let pet: Pet
    var stay: Stay
    public internal(set) var isCertain: Bool
    /// It counts as outside only because it was at the inside reader when something left.
    var isPresumedOut: Bool = false

    public var place: Whereabouts { stay.place }
    public var since: Stamp { stay.since }
    public var mayBeOutside: Bool { place == .out || !isCertain }
    public var isOutByHearsay: Bool { stay.isHearsay }
    var wasSeenToLeave: Bool { place == .out && !stay.isAssumed }
  }

  /// One spell at home or outside. It moves to another pet when a guess turns out to be wrong.
  struct Stay: Equatable, Sendable {
    let place: Whereabouts
    let since: Stamp
    /// Nothing saw it leave. It counts as outside only because the door could not watch.
    var isAssumed: Bool = false
    /// The door had it at home, and only a guest says that it is out.
    var isHearsay: Bool = false
    var wasReportedAsLong: Bool = false
  }

  public internal(set) var members: [Member] = []
  public internal(set) var doubt: Doubt?
  /// Pets that have left the config, and may have gone anywhere since.
  var formerPets: [String] = []
  /// What was known when the flap switches left the config, kept for their return.
  var paused: (pets: [Memory.Resident], tracking: Memory.Tracking)?
  let isTracked: Bool

  public static func == (left: Household, right: Household) -> Bool {
    left.members == right.members && left.doubt == right.doubt
  }

  public func member(_ name: String) -> Member? { members.first { $0.pet.name == name } }

  var hasPetThatWasSeenToLeave: Bool { members.contains(where: \.wasSeenToLeave) }

  /// When the first of those pets left. Nil if that was before this run.
  var oldestExit: Uptime? {
    var oldest: Uptime?
    for member in members where member.wasSeenToLeave {
      guard let time = member.since.uptime else { return nil }
      oldest = earliest(oldest, time)
    }
    return oldest
  }

  /// After an exit with no name, that goes for every pet that could have made it.
  func mayHaveBeenSeenToLeave(_ member: Member) -> Bool { mayBe(member, oneThat: \.wasSeenToLeave) }

  /// Among the uncertain pets, what is true of one guess may be true of any of them.
  func mayBe(_ member: Member, oneThat isSo: (Member) -> Bool) -> Bool {
    member.isCertain ? isSo(member) : members.contains { !$0.isCertain && isSo($0) }
  }

  /// This pet made the passage, so it was on the other side before.
  package mutating func pass(_ name: String, to place: Whereabouts, at now: Moment) {
    guard let index = index(of: name) else { return }
    if members[index].place == place { swapGuess(index) }
    settle(index, place, at: now)
  }

  /// Some pet made the passage. Returns its name if only one can have.
  @discardableResult
  package mutating func passUnnamed(to place: Whereabouts, at now: Moment) -> String? {
    if place == .out { doubtHearsay() }
    let candidates = members.indices.filter { members[$0].place != place || !members[$0].isCertain }
    let movable = candidates.filter { members[$0].place != place }
    // Guess that a pet without a tag is the one outside: it is the one that no reader can let in.
    guard let guess = movable.first(where: { (members[$0].pet.tag == nil) == (place == .out) }) ?? movable.first
    else {
      // Every pet counts as outside already, but for one of them that is now more than an assumption.
      let supposed = members.firstIndex(where: \.isOutByHearsay) ?? members.firstIndex(where: \.stay.isAssumed)
      if place == .out, let supposed {
        members[supposed].stay.isAssumed = false
        members[supposed].stay.isHearsay = false
      }
      return members.count == 1 ? members[0].pet.name : nil
    }
    // The latest trip is taken to have ended, so that one pet's comings and goings cannot hide another's long absence.
    let seen = movable.filter { !members[$0].isOutByHearsay }
    let latest = seen.max { members[$0].since.time(seenFrom: now) < members[$1].since.time(seenFrom: now) }
    if place == .home, let latest { members[latest].stay = members[guess].stay }
    members[guess].stay = Stay(place: place, since: Stamp(now))
    for index in candidates { members[index].isCertain = false }
    resolve()
    return candidates.count == 1 ? members[guess].pet.name : nil
  }

  /// Its tag was read outside. If the guess had another pet out in its stead, that one is home.
  package mutating func seeOutside(_ name: String, at now: Moment) {
    guard let index = index(of: name) else { return }
    if members[index].place == .home { swapGuess(index) }
    settle(index, .out, at: now)
  }

  /// Its tag was read at the inside reader.
  mutating func seeInside(_ name: String, at now: Moment) {
    guard let member = member(name), member.mayBeOutside else { return }
    // Nothing has come in since it seemed to leave, so that may have been another.
    if member.isPresumedOut { lose(because: doubt ?? .unclearExit, at: now) { $0.place == .home } }
    correct(name, to: .home, at: now)
  }

  /// The owner's word. It never brings another pet home by inference.
  package mutating func correct(_ name: String, to place: Whereabouts, at now: Moment) {
    guard let index = index(of: name) else { return }
    if place == .home, members[index].place == .out {
      swapGuess(index)
      takeOverHearsay(index)
    }
    if place == .out, members[index].place == .home, !members[index].isCertain { doubtTheCount() }
    settle(index, place, at: now)
  }

  /// Any of the chosen pets may be outside, or may not.
  package mutating func lose(because cause: Doubt, at now: Moment, where isChosen: (Member) -> Bool = { _ in true }) {
    for index in members.indices where isChosen(members[index]) {
      if members[index].place == .home { members[index].stay = Stay(place: .out, since: Stamp(now), isAssumed: true) }
      members[index].isCertain = false
      members[index].stay.isHearsay = false
      doubt = cause
    }
  }

  /// The number outside is from now on only the most that there can be.
  mutating func doubtTheCount() { doubt = doubt ?? .unclearExit }

  mutating func presumeOut(_ name: String) { if let index = index(of: name) { members[index].isPresumedOut = true } }

  mutating func endPresumption(where isChosen: (_ name: String) -> Bool) {
    for index in members.indices where isChosen(members[index].pet.name) { members[index].isPresumedOut = false }
  }

  /// When all the uncertain pets are on one side, it no longer matters which is which.
  mutating func resolve() {
    func hasUncertainPet(at place: Whereabouts) -> Bool { members.contains { !$0.isCertain && $0.place == place } }
    guard !hasUncertainPet(at: .out) || (!hasUncertainPet(at: .home) && doubt == nil) else { return }
    for index in members.indices { members[index].isCertain = true }
    doubt = nil
  }

  func index(of name: String) -> Int? { members.firstIndex { $0.pet.name == name } }

  private mutating func settle(_ index: Int, _ place: Whereabouts, at now: Moment) {
    if members[index].place != place { members[index].stay = Stay(place: place, since: Stamp(now)) }
    members[index].isCertain = true
    members[index].stay.isAssumed = false
    members[index].stay.isHearsay = false
    members[index].isPresumedOut = false
    resolve()
  }

  /// Changes places with an uncertain pet on the other side, if there is one.
  private mutating func swapGuess(_ index: Int) {
    let place = members[index].place
    swapGuess(index) { $0.place != place }
  }

  mutating func swapGuess(_ index: Int, with isPartner: (Member) -> Bool) {
    let stay = members[index].stay
    guard !members[index].isCertain, let other = members.firstIndex(where: { !$0.isCertain && isPartner($0) })
    else { return }
    members[index].stay = members[other].stay
    members[other].stay = stay
  }
}
