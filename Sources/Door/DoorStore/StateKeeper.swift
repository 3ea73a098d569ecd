import DoorCore
import DoorProtocol
import LinuxSystem
import Timekeeping

/// Keeps the state file up to date from a worker. Changes made during a write share the next one.
final class StateKeeper {
  private struct Outcome {
    var aside: String?
    var failure: String?
    var configFailure: String?
  }

  var state: StoredState {
    didSet {
      guard state != oldValue else { return }
      revision += 1
      if failure == nil { write() }
    }
  }
  var onChange: () -> Void = {}
  var onSetAside: (String) -> Void = { _ in }
  /// Goes into each write, and is no reason for one.
  var lifeSign: LifeSign?
  /// The file could not be used, or has gone.
  let beganAfresh: Bool

  private let directory: StateDirectory
  private let scheduler: any Scheduler
  private lazy var worker: any Worker = scheduler.makeWorker(name: "state")
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [weak self] in self?.wake() }
  private var revision: Int = 0
  private var storedRevision: Int = 0
  private var isWriting: Bool = false
  private var waiting: [(revision: Int, finish: (_ problem: String?) -> Void)] = []
  private var failure: String?
  /// Apart, because it takes nothing from a command that was stored.
  private var configFailure: String?
  private(set) var storedPets: [Memory.Resident]
  private var mustSetAside: Bool
  private var goodConfig: [UInt8]?

  private static let stall: Span = .seconds(5)
  private static let retry: Span = .seconds(10)
  private static let configRetry: Span = .minutes(1)

  init(directory: StateDirectory, scheduler: any Scheduler) {
    self.directory = directory
    self.scheduler = scheduler
    let loaded = directory.load()
    var state = loaded.state
    state.lostBecause = loaded.damage ?? state.lostBecause
    self.state = state
    lifeSign = state.lastSeen
    storedPets = state.door.pets
    beganAfresh = loaded.damage != nil || directory.hasLostState
    mustSetAside = loaded.damage != nil
  }

  var problem: String? { failure ?? damage ?? configFailure }

  /// A restart now would forget something about where the pets are.
  var hasUnsavedPets: Bool { storedPets != state.door.pets }

  private var damage: String? {
    state.lostBecause.map {
      "\(directory.statePath) could not be used (\($0)), so mode, settings and phones start afresh and "
        + "any pets count as outside; lock, unlock or auto clears this"
    }
  }

  /// The owner has given the door a mode again, or the pets are accounted for, so the loss is over.
  func forgetDamage() { state.lostBecause = nil }

  /// Makes the next write happen even though nothing has changed.
  func markForWriting() { revision += 1 }

  func keep(goodConfig bytes: [UInt8]) {
    goodConfig = bytes
    revision += 1
  }

  /// Calls back when the present state is on disk, or with the reason why it is not.
  func whenStored(_ finish: @escaping (_ problem: String?) -> Void) {
    guard storedRevision < revision else { return finish(nil) }
    if isWriting, let failure { return finish(failure) }
    waiting.append((revision, finish))
    write()
  }

  private func write() {
    guard !isWriting, storedRevision < revision else { return }
    isWriting = true
    alarm.set(scheduler.now + Self.stall)
    var state = state
    state.lastSeen = lifeSign
    worker.run(
      { [directory, state, goodConfig, mustSetAside] in
        var outcome = Outcome()
        do {
          if mustSetAside, Files.exists(directory.statePath) { outcome.aside = try Files.setAside(directory.statePath) }
          try directory.save(state)
        } catch {
          outcome.failure = "\(error)"
        }
        do {
          if let goodConfig { try directory.saveLastGoodConfig(goodConfig) }
        } catch {
          outcome.configFailure = "there is no copy of the last good config: \(error)"
        }
        return outcome
      }, then: { [self, revision, goodConfig] in written(revision, state.door.pets, goodConfig, $0) })
  }

  private func written(_ written: Int, _ pets: [Memory.Resident], _ config: [UInt8]?, _ outcome: Outcome) {
    let before = (problem, hasUnsavedPets)
    isWriting = false
    failure = outcome.failure
    configFailure = outcome.configFailure
    if outcome.aside != nil || failure == nil { mustSetAside = false }
    if failure == nil {
      storedRevision = written
      storedPets = pets
    }
    if configFailure == nil, goodConfig == config { goodConfig = nil }
    let pause = failure != nil ? Self.retry : configFailure != nil ? Self.configRetry : nil
    alarm.set(pause.map { scheduler.now + $0 })
    if let aside = outcome.aside { onSetAside(aside) }
    if (problem, hasUnsavedPets) != before { onChange() }
    answer(upTo: outcome.failure == nil ? written : .max)
    if outcome.failure == nil { write() }
  }

  private func wake() {
    if !isWriting, configFailure != nil { revision += 1 }
    guard isWriting else { return write() }
    failure = "the disk is not taking writes to \(directory.path)"
    onChange()
    answer(upTo: .max)
  }

  private func answer(upTo revision: Int) {
    let due = waiting.prefix { $0.revision <= revision }
    waiting.removeFirst(due.count)
    for waiter in due { waiter.finish(failure) }
  }
}
