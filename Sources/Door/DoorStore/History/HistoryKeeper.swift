import DoorCore
import DoorProtocol
import LinuxSystem
import PlainText
import Timekeeping

/// Collects history and writes it in batches from a worker. Whatever goes wrong costs only history.
public final class HistoryKeeper {
  /// Used only on the worker.
  private final class Archive: @unchecked Sendable {
    let directory: StateDirectory
    let tracked: [PetIdentity]
    var database: HistoryDatabase?
    var setAside: String?

    init(directory: StateDirectory, tracked: [PetIdentity]) {
      self.directory = directory
      self.tracked = tracked
    }

    func use<Value>(_ body: (HistoryDatabase) throws -> Value) throws -> Value {
      do {
        return try open(body)
      } catch let error as DatabaseError where error.isDamage {
        let path = directory.historyPath
        let aside = try Files.setAside(path)
        for suffix in ["-wal", "-shm"] { Files.move(path + suffix, to: aside + suffix) }
        setAside = "History is damaged (\(error)); it is kept as \(aside) and starts afresh"
        return try open(body)
      }
    }

    private func open<Value>(_ body: (HistoryDatabase) throws -> Value) throws -> Value {
      if database == nil { try directory.create() }
      let open = try database ?? HistoryDatabase(path: directory.historyPath, tracked: tracked)
      database = nil
      let value = try body(open)
      open.releaseMemory()
      database = open
      return value
    }
  }

  private(set) var problem: String?
  /// For phones, which get only the last few.
  public private(set) var recent: [LogRecord] = []
  var onChange: () -> Void = {}
  var onSetAside: (String) -> Void = { _ in }

  private let archive: Archive
  private let scheduler: any Scheduler
  private let worker: any Worker
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [weak self] in self?.flush() }
  private var samples: [Sample] = []
  private var records: [LogRecord] = []
  private var checkpoints: [CheckpointRecord] = []
  private var due: Uptime?
  private var isFlushing: Bool = false
  /// Nil before the start, and after the close.
  private var context: (() -> UpkeepContext)?
  /// The upkeep is done once a day, and again if the clock jumps.
  private var lastUpkeep: WallTime?
  private var isKeepingUp: Bool = false

  /// These spare the SD card, and are the most that a power cut can lose.
  private static let sampleDelay: Span = .hours(1)
  private static let recordDelay: Span = .minutes(1)
  /// Of each kind, while the disk takes nothing. A quarter of it starts a write early.
  private static let mostHeld: Int = 1000
  /// Shorter than petdoor-web waits for an answer.
  private static let catchUpPatience: Span = .seconds(5)
  private static let recentCount: Int = 12

  init(directory: StateDirectory, tracked: [PetIdentity] = [], scheduler: any Scheduler) {
    archive = Archive(directory: directory, tracked: tracked)
    self.scheduler = scheduler
    worker = scheduler.makeWorker(name: "history")
  }

  func start(context: @escaping () -> UpkeepContext) {
    self.context = context
    run {
      try $0.latestRecords(Self.recentCount)
    } then: { [self] result in
      recent = (((try? result.get()) ?? []) + recent).suffix(Self.recentCount)
      keepUpIfDue()
    }
  }

  /// If the restore has been decided, this puts its history in place of all that is stored.
  public func settle(
    _ restore: PendingRestore, then finish: @escaping (Result<PendingRestore.Verdict, any Error>) -> Void
  ) {
    worker.run(
      { [archive] in
        Result {
          let verdict = try restore.verdict()
          guard case .decided = verdict else { return verdict }
          archive.database = nil
          try restore.moveHistory(to: archive.directory.historyPath)
          return verdict
        }
      },
      then: { [self] (result: Result<PendingRestore.Verdict, any Error>) in
        if case .success(.decided) = result { readRecentAfresh() }
        finish(result)
      })
  }

  /// In its turn among the history's own work.
  public func clearAway(_ restore: PendingRestore, then finish: @escaping () -> Void) {
    worker.run({ restore.clearAway() }, then: finish)
  }

  private func readRecentAfresh() {
    run {
      try $0.latestRecords(Self.recentCount)
    } then: { [self] result in
      recent = (((try? result.get()) ?? []) + records).suffix(Self.recentCount)
      lastUpkeep = nil
      keepUpIfDue()
    }
  }

  public func add(_ sample: Sample) {
    if samples.count >= Self.mostHeld { samples.removeFirst() }
    samples.append(sample)
    flush(within: Self.sampleDelay)
  }

  public func add(_ record: LogRecord) {
    recent = (recent + [record]).suffix(Self.recentCount)
    if records.count >= Self.mostHeld { records.removeFirst() }
    records.append(record)
    flush(within: records.count > Self.mostHeld / 4 && problem == nil ? .zero : Self.recordDelay)
  }

  public func add(_ record: CheckpointRecord) {
    if checkpoints.count >= Self.mostHeld / 10 { checkpoints.removeFirst() }
    checkpoints.append(record)
    flush(within: checkpoints.count > Self.mostHeld / 20 && problem == nil ? .zero : Self.sampleDelay)
  }

  /// Sees everything added so far.
  public func query<Value: Sendable>(
    _ body: @escaping @Sendable (HistoryDatabase) throws -> Value,
    then finish: @escaping (Result<Value, any Error>) -> Void
  ) {
    // The worker takes its jobs in order, so this write can queue behind one that is under way.
    isFlushing = isFlushing && problem != nil
    flush()
    run(body, clearsProblem: false, then: finish)
  }

  /// For what needs every checkpoint converted, and every day summed up. That takes long only after an upgrade.
  public func queryOnceCaughtUp<Value: Sendable>(
    _ body: @escaping @Sendable (HistoryDatabase) throws -> Value,
    then finish: @escaping (Result<Value, any Error>) -> Void
  ) {
    let context = context?()
    query { database -> Value? in
      let deadline = Uptime.now + Self.catchUpPatience
      while let context, try database.catchUpOneStep(context) { if Uptime.now > deadline { return nil } }
      return try body(database)
    } then: { [self] result in
      if case .success(nil) = result { keepUp() }
      let busy = InputError("it is still being converted for this release; try again in a few minutes")
      finish(result.flatMap { $0.map(Result.success) ?? .failure(busy) })
    }
  }

  func close(then finish: @escaping () -> Void) {
    context = nil
    isFlushing = false
    flush()
    worker.run({ [archive] in archive.database = nil }, then: finish)
  }

  private func flush(within delay: Span) {
    due = earliest(due, scheduler.now + delay)
    alarm.set(due)
  }

  private func flush() {
    due = nil
    guard !samples.isEmpty || !records.isEmpty || !checkpoints.isEmpty else { return }
    guard !isFlushing else { return flush(within: .seconds(1)) }
    let batch = (samples: samples, records: records, checkpoints: checkpoints)
    samples = []
    records = []
    checkpoints = []
    isFlushing = true
    run { database in
      try database.append(samples: batch.samples, records: batch.records, checkpoints: batch.checkpoints)
    } then: { [self] result in
      isFlushing = false
      Process.trimMemory()
      guard case .failure = result else { return keepUpIfDue() }
      samples = (batch.samples + samples).suffix(Self.mostHeld)
      records = (batch.records + records).suffix(Self.mostHeld)
      checkpoints = (batch.checkpoints + checkpoints).suffix(Self.mostHeld / 10)
      flush(within: Self.recordDelay)
    }
  }

  private func keepUpIfDue() {
    guard let now = context?().now else { return }
    if lastUpkeep.map({ (now - $0).magnitude >= .days(1) }) ?? true { keepUp() }
  }

  /// Each step is a job of its own, so that the door's writes and its owner's questions get in between.
  private func keepUp() {
    guard !isKeepingUp, let context = context?() else { return }
    isKeepingUp = true
    let step: @Sendable (HistoryDatabase) throws -> Bool = { database in
      if try database.catchUpOneStep(context) { return true }
      // Only now, because no detail may go before its day is summed up.
      try database.prune()
      database.shrinkIfMostlyEmpty()
      return false
    }
    run(step, clearsProblem: false) { [self] result in
      isKeepingUp = false
      guard let hasMore = try? result.get() else { return }
      if hasMore { return keepUp() }
      lastUpkeep = context.now
      Process.trimMemory()
    }
  }

  private func run<Value: Sendable>(
    _ body: @escaping @Sendable (HistoryDatabase) throws -> Value, clearsProblem: Bool = true,
    then finish: @escaping (Result<Value, any Error>) -> Void
  ) {
    worker.run(
      { [archive] () -> (Result<Value, any Error>, String?) in
        let result = Result { try archive.use(body) }
        defer { archive.setAside = nil }
        return (result, archive.setAside)
      },
      then: { [self] result, setAside in
        let before = problem
        if case .failure(let error) = result {
          problem = "history is not being kept: \(error)"
        } else if clearsProblem {
          problem = nil
        }
        if let setAside { onSetAside(setAside) }
        if problem != before { onChange() }
        finish(result)
      })
  }
}
