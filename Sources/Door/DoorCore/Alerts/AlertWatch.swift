import Timekeeping

/// A change in what the owner has been told.
public struct AlertNews: Equatable, Sendable {
  public enum Kind: Equatable, Sendable { case opened, repeated, ended }

  public let kind: Kind
  public let trouble: Trouble

  /// Whoever was woken should hear that it is over, and for the rest a quiet line will do.
  public var priority: Int {
    kind != .ended ? trouble.priority : trouble.priority >= 4 ? 3 : Alert.allClear.usualPriority
  }
}

/// Opens an alert for each trouble that lasts, repeats it, and ends it. It is stored, so a restart does none of those.
public struct AlertWatch: Sendable {
  /// One trouble as it is stored.
  public struct Record: Equatable, Codable, Sendable {
    fileprivate var trouble: Trouble
    fileprivate var lasted: Span?
    fileprivate var goneFor: Span?
    fileprivate var told: Told?
    fileprivate var toldAgo: Span?
  }

  fileprivate struct Told: Equatable, Codable {
    let since: WallTime
    var pets: Set<String> = []
    var certainPets: Set<String> = []
  }

  private struct Watched {
    var trouble: Trouble
    var lasted: RunningTotal
    var gone: Stopwatch
    /// Nil until the alert is open.
    var told: Told?
    var sinceTold: Stopwatch
  }

  public private(set) var deadline: Uptime?
  private var watched: [Watched]
  /// The pets that the names in the troubles refer to.
  private var roster: [PetIdentity]?

  /// The most by which a crash can put off a repeat.
  private static let step: Span = .minutes(30)

  public init(records: [Record] = [], roster: [PetIdentity]? = nil, at now: Uptime) {
    self.roster = roster
    watched = records.map {
      Watched(
        trouble: $0.trouble, lasted: RunningTotal(stored: $0.lasted, limit: $0.trouble.opensAfter),
        gone: Stopwatch(showing: $0.goneFor, at: now), told: $0.told,
        sinceTold: Stopwatch(showing: $0.toldAgo, at: now, coarsestStep: Self.step))
    }
  }

  /// The most urgent first.
  public var open: [(trouble: Trouble, since: WallTime)] {
    watched.compactMap { each in each.told.map { (each.trouble, $0.since) } }.sorted { $0.0.priority > $1.0.priority }
  }

  public func records(at now: Uptime, isExact: Bool) -> [Record] {
    watched.map {
      Record(
        trouble: $0.trouble, lasted: $0.told == nil ? $0.lasted.stored(at: now, isExact: isExact) : nil,
        goneFor: $0.gone.stored(at: now, isExact: isExact), told: $0.told,
        toldAgo: $0.sinceTold.stored(at: now, isExact: isExact))
    }
  }

  /// For a receiver that was not there when the alerts opened.
  public mutating func repeatAll(at now: Uptime) {
    for index in watched.indices where watched[index].told != nil {
      watched[index].sinceTold = Stopwatch(showing: watched[index].trouble.repeatsAfter, at: now)
    }
  }

  /// To be called after each step of the door, and at `deadline`.
  public mutating func review(_ door: Door, in circumstances: Circumstances, at now: Moment) -> [AlertNews] {
    followRenames(in: door.rules)
    let survey = Survey(door: door, circumstances: circumstances, open: open.map(\.trouble))
    let found = survey.troubles
    deadline = nil
    guard !found.isEmpty || !watched.isEmpty else { return [] }
    var changed = follow(found, at: now.uptime)
    if !survey.newEscapees.isEmpty { changed.insert(Trouble(.escaped).subject) }

    var news: [AlertNews] = []
    watched.removeAll { each in
      let patience = survey.patience(with: each.trouble, isOpen: each.told != nil)
      guard let end = each.gone.reaches(patience) else { return false }
      guard now.uptime >= end else {
        deadline = earliest(deadline, end)
        return false
      }
      if each.told != nil { news.append(AlertNews(kind: .ended, trouble: each.trouble)) }
      return true
    }
    let ripe = watched.filter { $0.told != nil || isRipe($0, at: now.uptime) }.map(\.trouble)
    for index in watched.indices where !ripe.contains(where: watched[index].trouble.isCovered) {
      let trouble = watched[index].trouble
      if let kind = tell(index, hasChanged: changed.contains(trouble.subject), at: now) {
        news.append(AlertNews(kind: kind, trouble: trouble))
      }
      let each = watched[index]
      let next = each.told == nil ? nil : each.sinceTold.reaches(trouble.repeatsAfter)
      deadline = earliest(deadline, next)
    }
    for each in watched where each.told == nil {
      deadline = earliest(deadline, each.lasted.deadline(limit: each.trouble.opensAfter))
    }
    return news.sorted { $0.trouble.priority > $1.trouble.priority }
  }

  /// A pet that has left the config keeps its name, for the all-clear.
  private mutating func followRenames(in rules: Rules) {
    guard roster?.elementsEqual(rules.pets, by: { $0 == PetIdentity($1) }) != true else { return }
    let change = RosterChange(from: roster ?? rules.roster, to: rules.roster)
    roster = rules.roster
    func renamed(_ names: some Sequence<String>) -> [String] { names.map { change.newName(of: $0) ?? $0 } }
    for index in watched.indices {
      let pets = watched[index].trouble.pets
      watched[index].trouble.pets.certain = renamed(pets.certain)
      watched[index].trouble.pets.possible = renamed(pets.possible)
      watched[index].told = watched[index].told.map {
        Told(since: $0.since, pets: Set(renamed($0.pets)), certainPets: Set(renamed($0.certainPets)))
      }
    }
  }

  /// Returns the subjects whose trouble has become worse, or has another cause.
  private mutating func follow(_ found: [Trouble], at now: Uptime) -> Set<String> {
    for trouble in found where !watched.contains(where: { $0.trouble.subject == trouble.subject }) {
      let idle = Stopwatch(showing: nil, at: now, coarsestStep: Self.step)
      watched.append(
        Watched(trouble: trouble, lasted: RunningTotal(stored: nil, limit: .zero), gone: idle, sinceTold: idle))
    }
    var changed: Set<String> = []
    for index in watched.indices {
      let before = watched[index].trouble
      let present = found.first { $0.subject == before.subject }
      if let present {
        watched[index].trouble = present
        let hasOtherCause = present.cause != before.cause && ![.longOut, .leftOpen].contains(present.alert)
        if hasOtherCause || present.priority > before.priority { changed.insert(present.subject) }
      }
      watched[index].gone.run(present == nil, at: now)
      watched[index].lasted.advance(to: now, isCounting: present != nil, limit: watched[index].trouble.opensAfter)
    }
    return changed
  }

  private func isRipe(_ each: Watched, at now: Uptime) -> Bool {
    each.gone.elapsed(at: now) == nil && (each.trouble.opensAfter == .zero || each.lasted.isTooLong)
  }

  private mutating func tell(_ index: Int, hasChanged: Bool, at now: Moment) -> AlertNews.Kind? {
    let each = watched[index]
    let pets = each.trouble.pets
    if let told = each.told {
      // An indoor pet that may be out is often just a doubt, so it is news again when it is known to be.
      let isConfirmed = each.trouble.alert == .indoorPetOut && !told.certainPets.isSuperset(of: pets.certain)
      let isDue = each.sinceTold.elapsed(at: now.uptime) ?? .zero >= each.trouble.repeatsAfter
      guard hasChanged || isDue || isConfirmed || !told.pets.isSuperset(of: pets.names) else { return nil }
    } else {
      guard isRipe(each, at: now.uptime) else { return nil }
    }
    var told = each.told ?? Told(since: now.wall)
    told.pets.formUnion(pets.names)
    told.certainPets.formUnion(pets.certain)
    watched[index].told = told
    watched[index].sinceTold.run(false, at: now.uptime)
    watched[index].sinceTold.run(true, at: now.uptime)
    return each.told == nil ? .opened : .repeated
  }
}
