import DoorCore
import Timekeeping

/// How much there was to judge. Lives that never bind the door prove nothing.
public struct Coverage: Sendable {
  public internal(set) var lives: Int = 0
  public internal(set) var time: Span = .zero
  /// The times that each clause bound the door for long enough to catch it out.
  public internal(set) var clauses: [Clause: Int] = [:]
  public internal(set) var passages: Int = 0
  public internal(set) var crashes: Int = 0

  mutating func add(_ other: Coverage) {
    lives += other.lives
    time = time + other.time
    clauses.merge(other.clauses, uniquingKeysWith: +)
    passages += other.passages
    crashes += other.crashes
  }
}

/// Holds the door to its promises, each time that it looks at the world.
struct Judge {
  private struct Duty {
    let since: Span
    var unmetSince: Span?
    var isCounted: Bool = false
  }

  private(set) var breach: Clause?
  private(set) var coverage: Coverage = Coverage(lives: 1)
  private let promises: [any Promise] = [WayHome(), PastEntryLatch(), KeptIn(), Told()]
  private var facts: Facts
  private var duties: [Clause: Duty] = [:]
  /// For each promise, what binds the door since it was stopped for good.
  private var atStop: [[Clause]]?

  init(house: House) { facts = Facts(house: house) }

  var isWaitingForDoor: Bool { duties.values.contains { $0.unmetSince != nil } }

  mutating func note(_ step: Step, outside: Set<Cat>) {
    if step.swing != nil { coverage.passages += 1 }
    if step == .crash { coverage.crashes += 1 }
    facts.note(step, outside: outside)
  }

  mutating func note(_ event: ProcessEvent) {
    let binding = promises.map { $0.clauses(bindingAtStop: facts) }
    switch event {
    case .stopping(isForGood: true): atStop = binding
    case .stopped(isForGood: true): atStop = zip(atStop ?? [], binding).map { $0.filter($1.contains) }
    default: atStop = nil
    }
    facts.note(event)
  }

  mutating func look(at bolt: Position, entry: Position, told: Set<String>, after span: Span) {
    facts.look(at: bolt, entry: entry, told: told, after: span)
    coverage.time = facts.now
    let now = facts.now
    let before = duties
    duties = [:]
    for (index, promise) in promises.enumerated() {
      let whileStopped = facts.daemonRuns ? [] : atStop?[index] ?? []
      for clause in facts.process == .started ? promise.clauses(bindingOn: facts) : whileStopped {
        var duty = before[clause] ?? Duty(since: now)
        let isKept = promise.keeps(clause, in: facts)
        // A door that was keeping the clause needs no time to go on keeping it.
        if !isKept, before[clause] != nil, duty.unmetSince == nil { breach = breach ?? clause }
        duty.unmetSince = isKept ? nil : duty.unmetSince ?? now
        if !duty.isCounted, now - duty.since >= promise.grace {
          duty.isCounted = true
          coverage.clauses[clause, default: 0] += 1
        }
        if let since = duty.unmetSince, now - since >= promise.grace { breach = breach ?? clause }
        duties[clause] = duty
      }
    }
  }
}
