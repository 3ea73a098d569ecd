import DoorAlerts
import DoorClient
import DoorConfig
import DoorCore
import DoorProtocol
import Glibc
import LinuxSystem
import PlainText
import Timekeeping

/// Takes alerts from the daemon, stores them, hands them to a courier for each outlet, and says how that goes.
final class Notifier {
  private let wanted: [Alert]
  private let path: String
  private let loop: EventLoop
  private let journal: Journal
  private let disk: any Worker
  private let feed: AlertFeed
  private let lookout: Lookout
  private let heartbeat: Heartbeat?
  private var couriers: [(key: String, courier: Courier)] = []
  private var taken: [String]
  private var stored: BacklogFile
  private var isStoring: Bool = false
  private var storageProblem: String?
  private var reported: DeliveryReport?
  private var loggedProblem: String?

  static let stopSignals: [Int32] = [SIGTERM, SIGINT]
  /// More than the daemon ever offers at once.
  private static let idsKept: Int = 100

  init(_ settings: NotifySettings, destinations: Destinations, socket: String, directory: String) throws {
    let loop = try EventLoop()
    let journal = Journal(scheduler: loop)
    self.loop = loop
    self.journal = journal
    wanted = settings.alerts
    path = directory + "/backlog.json"
    disk = loop.makeWorker(name: "backlog")
    feed = AlertFeed(path: socket, loop: loop)
    stored = BacklogFile.load(path) { journal.write($0, priority: LogEntry.Priority.error.rawValue) }
    taken = stored.taken
    lookout = Lookout(wasDown: stored.doorIsDown, scheduler: loop, clock: { .now }, zone: .system)
    heartbeat = destinations.heartbeat.map { Heartbeat($0, every: settings.heartbeatEvery, scheduler: loop) }
    couriers = destinations.outlets.map { outlet in
      let worker = loop.makeWorker(name: outlet.key)
      let courier = Courier(
        backlog: stored.waiting[outlet.key] ?? AlertBatch(), scheduler: loop, clock: { .now }, zone: .system
      ) {
        message, finish in worker.run({ outlet.deliver(message) }, then: finish)
      }
      return (outlet.key, courier)
    }
    let places = destinations.outlets.map(\.name)
    log(places.isEmpty ? "Keeping the heartbeat only" : "Passing alerts on to \(places.listed("and"))", .info)
  }

  /// At a SIGHUP it starts afresh, unless `checkConfig` throws.
  func run(checkConfig: @escaping () throws -> Void) throws {
    for signal in Self.stopSignals { try loop.onSignal(signal) { [self] in stop(then: loop.exit) } }
    try loop.onSignal(SIGHUP) { [self] in
      do {
        try checkConfig()
        stop(then: Process.startAfresh)
      } catch {
        log("The settings stay as they were: \(error)", .error)
      }
    }
    for (_, courier) in couriers { courier.onChange = { [self] in changed() } }
    heartbeat?.onChange = { [self] in changed() }
    heartbeat?.askDoor = { [self] in feed.report(report, answered: $0) }
    lookout.onAlert = { [self] in pass(AlertBatch(alerts: [$0])) }
    feed.onBatch = { [self] in receive($0) }
    feed.onLoss = { [self] in
      reported = nil
      lookout.heardFromDoor()
    }
    feed.connect()
    try loop.run()
  }

  private func receive(_ batch: AlertBatch) {
    lookout.heardFromDoor()
    heartbeat?.beatIfDue()
    let new = batch.alerts.filter { !taken.contains($0.id) }
    taken = (taken + new.map(\.id)).suffix(Self.idsKept)
    // The count of the dropped ones is offered again with the same alerts.
    pass(AlertBatch(alerts: new, dropped: new.count == batch.alerts.count ? batch.dropped : 0))
    if report != reported { sendReport() }
  }

  private func pass(_ batch: AlertBatch) {
    let alerts = batch.alerts.filter { $0.event.alert.map(wanted.contains) == true }
    for (_, courier) in couriers where !alerts.isEmpty {
      courier.add(AlertBatch(alerts: alerts, dropped: batch.dropped))
    }
    store()
  }

  private func changed() {
    Process.trimMemory()
    store()
    tellOfProblem()
  }

  private func tellOfProblem() {
    if problem != loggedProblem {
      log(problem?.capitalised ?? "Delivery works again", problem == nil ? .notice : .error)
    }
    loggedProblem = problem
    if report != reported { sendReport() }
  }

  private var problem: String? {
    let failures = couriers.compactMap(\.courier.failure?.description)
    if !failures.isEmpty { return "alerts cannot be delivered: \(failures.joined(separator: "; "))" }
    if let storageProblem { return "waiting alerts cannot be stored: \(storageProblem)" }
    return heartbeat?.failure.map { "the heartbeat cannot be delivered: \($0)" }
  }

  private var report: DeliveryReport {
    // With nothing waiting, a disk that fails has nothing to lose.
    let isSafe = couriers.allSatisfy(\.courier.backlog.alerts.isEmpty)
    return DeliveryReport(
      taken: isSafe ? taken.last : stored.taken.last, passesAlertsOn: !couriers.isEmpty, problem: problem)
  }

  private func sendReport() {
    let sent = report
    feed.report(sent) { [self] in reported = sent }
  }

  private var contents: BacklogFile {
    // What waits for an outlet that has left the config is kept for its return.
    var file = stored
    for (key, courier) in couriers { file.waiting[key] = courier.backlog }
    file.taken = taken
    file.doorIsDown = lookout.isDown
    return file
  }

  /// A write that fails is tried again at the next change, or sign of life.
  private func store() {
    let file = contents
    guard !isStoring, file != stored else { return }
    isStoring = true
    disk.run(
      { [path] in file.save(to: path) },
      then: { [self] failure in
        isStoring = false
        storageProblem = failure
        if failure == nil { stored = file }
        if failure == nil { changed() } else { tellOfProblem() }
      })
  }

  private func stop(then end: @escaping () -> Void) {
    disk.run({ [file = contents, path] in _ = file.save(to: path) }, then: { [self] in journal.whenWritten(end) })
  }

  private func log(_ text: String, _ priority: LogEntry.Priority) {
    journal.write(text.printable, priority: priority.rawValue)
  }
}
