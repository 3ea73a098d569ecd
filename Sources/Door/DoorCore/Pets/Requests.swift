import Timekeeping

/// Who stands outside and asks to come in.
public enum Caller: Equatable, Sendable {
  case pet(String)
  /// Whatever has tripped the outside sensor.
  case animal

  public var name: String? { if case .pet(let name) = self { name } else { nil } }

  /// Nil for a pet that has left the config.
  func following(_ change: RosterChange) -> Caller? {
    guard let name else { return self }
    return change.newName(of: name).map(Caller.pet)
  }
}

/// The requests to come in that still stand. Whether one opens the door is for the decision table to say.
public struct Requests: Sendable {
  private struct Request {
    let caller: Caller
    /// Since it was last heard. It is stored, so that a door which keeps restarting does not stay open for ever.
    var quiet: Stopwatch
  }

  /// A pet keeps asking and not coming in, so the bolt is spared and the door stays open until it has gone.
  public private(set) var isHeldOpen: Bool
  private var standing: [Request]
  /// Pets that have just come in, and may still be in the reader's range.
  private var justIn: [String: Uptime] = [:]
  /// When the latest let-ins ended with nobody having passed.
  private var unused: [Uptime] = []

  public static let quietTime: Span = .minutes(5)
  private static let mostUnused: Int = 3
  private static let unusedWithin: Span = .minutes(10)

  init(memory: Memory.Requests, at now: Uptime) {
    let callers = memory.pets.map(Caller.pet) + (memory.hasAnimal ? [.animal] : [])
    standing = callers.enumerated().map { index, caller in
      Request(caller: caller, quiet: Stopwatch(showing: memory.quietFor.dropFirst(index).first ?? .zero, at: now))
    }
    isHeldOpen = memory.isHeldOpen
  }

  /// Pets first, because a name says more than "an animal".
  public var callers: [Caller] { standing.map(\.caller) }

  func firstCaller(where isChosen: (Caller) -> Bool) -> Caller? { standing.first { isChosen($0.caller) }?.caller }

  func memory(at now: Uptime, isExact: Bool) -> Memory.Requests {
    Memory.Requests(
      pets: callers.compactMap(\.name), hasAnimal: isAsking(.animal), isHeldOpen: isHeldOpen,
      quietFor: standing.map { $0.quiet.stored(at: now, isExact: isExact) ?? .zero })
  }

  func isAsking(_ caller: Caller) -> Bool { standing.contains { $0.caller == caller } }

  mutating func hear(_ caller: Caller, at now: Uptime) {
    if let index = standing.firstIndex(where: { $0.caller == caller }) {
      standing[index].quiet = Stopwatch(startedAt: now)
    } else {
      let place = standing.firstIndex { $0.caller == .animal } ?? standing.count
      standing.insert(Request(caller: caller, quiet: Stopwatch(startedAt: now)), at: place)
    }
  }

  /// Whether this read is of a pet that has come in and not yet left the reader's range.
  mutating func isStillArriving(_ name: String, antenna: ReaderRule.Side, at now: Uptime) -> Bool {
    guard let since = justIn[name], now < since + Passage.leavingTime else { return false }
    // A pet indoors can sit beside a coil that reads through the door. One that an antenna outside goes on reading has
    // backed out of the flap, and is asking again.
    if antenna == .both { justIn[name] = now }
    return true
  }

  mutating func noteExit() { unused = [] }

  /// With two pets asking and no name, it is not known whose request is over, so both run their time.
  mutating func noteEntry(of name: String?, at now: Uptime) {
    unused = []
    isHeldOpen = false
    standing.removeAll { $0.caller == .animal || $0.caller.name == name }
    if let name { justIn[name] = now }
  }

  mutating func follow(_ change: RosterChange, rules: Rules) {
    standing = standing.filter { $0.caller != .animal || rules.outside.isFitted }.compactMap { request in
      request.caller.following(change).map { Request(caller: $0, quiet: request.quiet) }
    }
    justIn = change.renaming(justIn)
  }

  /// `isOpenForCaller`: a rule would lock, and only a request keeps it from that.
  mutating func advance(to now: Uptime, isOpenForCaller: Bool, openingSince: Uptime?, rules: Rules) {
    guard !standing.isEmpty else {
      isHeldOpen = false
      return
    }
    if standing.allSatisfy({ now >= end(of: $0, rules) }), isOpenForCaller {
      // A request outlasts a slow or sticking bolt by as long as that has taken, or a jam would never be found out.
      if let openingSince {
        for index in standing.indices {
          let length = length(of: standing[index], rules)
          let extra = (now - openingSince).clamped(to: .milliseconds(100)...length)
          standing[index].quiet = Stopwatch(startedAt: now - (length - extra))
        }
        return
      }
      if !isHeldOpen { unused = unused.filter { now - $0 <= Self.unusedWithin } + [now] }
      if unused.count >= Self.mostUnused {
        unused = []
        isHeldOpen = true
      }
    }
    for index in standing.indices.reversed() where now >= end(of: standing[index], rules) { standing.remove(at: index) }
    if standing.isEmpty { isHeldOpen = false }
  }

  func deadline(_ rules: Rules) -> Uptime? { standing.reduce(nil) { earliest($0, end(of: $1, rules)) } }

  private func end(of request: Request, _ rules: Rules) -> Uptime {
    request.quiet.reaches(length(of: request, rules)) ?? .zero
  }

  private func length(of request: Request, _ rules: Rules) -> Span {
    let openTime = request.caller == .animal ? rules.outside.openTime : rules.reader.tagTime
    return isHeldOpen ? max(Self.quietTime, openTime) : openTime
  }
}
