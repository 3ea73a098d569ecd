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
final class AlertService {
  private let wanted: [Alert]
  private let path: String
  private let loop: EventLoop
  private let journal: Journal
  private let disk: any Worker
  private let feed: AlertFeed
  private let silence: SilenceWatch
  private let heartbeat: Heartbeat?
  private let destinations: Destinations
  private let buttons: ButtonListener?
  private var couriers: [(key: String, courier: Courier)] = []
  private var taken: [String]
  private var stored: BacklogFile
  private var isStoring: Bool = false
  private var storageProblem: String?
  private var configMistake: String?
  private var reported: DeliveryReport?
  private var reportedAt: Uptime = .zero
  private var loggedProblem: String?

  static let stopSignals: [Int32] = [SIGTERM, SIGINT]
  /// More than the daemon ever offers at once.
  private static let idsKept: Int = 100
  /// The daemon takes it for frozen if it does not report, and this makes it answer every second sign of life.
  private static let reportEvery: Span = .seconds(15)

  init(_ settings: NotifySettings, destinations: Destinations, socket: String, directory: String) throws {
    let loop = try EventLoop()
    let journal = Journal(scheduler: loop)
    self.loop = loop
    self.journal = journal
    self.destinations = destinations
    wanted = settings.alerts
    path = directory + "/backlog.json"
    disk = loop.makeWorker(name: "backlog")
    feed = AlertFeed(path: socket, loop: loop)
    stored = BacklogFile.load(path) { journal.write($0, priority: LogEntry.Priority.error.rawValue) }
    taken = stored.taken
    silence = SilenceWatch(wasDown: stored.doorIsDown, scheduler: loop, clock: { .now }, zone: .system)
    heartbeat = destinations.heartbeat.map { Heartbeat($0, every: settings.heartbeatEvery, scheduler: loop) }
    buttons = destinations.buttonTopic.map { [stored] in
      ButtonListener($0, memory: stored.buttons, socket: socket, loop: loop)
    }
    couriers = destinations.outlets.map { outlet in
      let courier = Courier(
        backlog: stored.waiting[outlet.key] ?? AlertBatch(), scheduler: loop, clock: { .now }, zone: .system
      ) {
        message, finish in loop.runAside(name: outlet.key, { outlet.deliver(message) }, then: finish)
      }
      return (outlet.key, courier)
    }
    let places = destinations.outlets.map(\.name)
    log(places.isEmpty ? "Keeping the heartbeat only" : "Passing alerts on to \(places.listed("and"))", .info)
  }

  /// `mistake` is why it has its last good settings. At a SIGHUP it starts afresh, unless `checkConfig` throws.
  func run(despite mistake: String?, checkConfig: @escaping () throws -> Void) throws {
    configMistake = mistake
    for signal in Self.stopSignals { try loop.onSignal(signal) { [self] in stop(then: loop.exit) } }
    try loop.onSignal(SIGHUP) { [self] in
      do {
        try checkConfig()
        stop(then: Process.startAfresh)
      } catch {
        log("The settings stay as they were: \(error)", .error)
        configMistake = "\(error)"
        sendReport()
      }
    }
    for (_, courier) in couriers { courier.onChange = { [self] in changed() } }
    heartbeat?.onChange = { [self] in changed() }
    heartbeat?.askDoor = { [self] in feed.report(report, answered: $0) }
    silence.onAlert = { [self] in pass(AlertBatch(alerts: [$0])) }
    feed.onBatch = { [self] in receive($0) }
    feed.onLoss = { [self] in reported = nil }
    heartbeat?.mayBeat = { [self] in couriers.map(\.courier).canReachOwner }
    buttons?.onChange = { [self] in changed() }
    buttons?.onOutcome = { [self] outcome in
      couriers.first { $0.key == Destinations.urlKey }?.courier.add(AlertBatch(alerts: [outcome]))
    }
    buttons?.listenIfNeeded()
    feed.connect()
    try loop.run()
  }

  private func receive(_ batch: AlertBatch) {
    silence.heardFromDoor()
    heartbeat?.beatIfDue()
    let new = batch.alerts.filter { !taken.contains($0.id) }
    taken = (taken + new.map(\.id)).suffix(Self.idsKept)
    // The count of the dropped ones is offered again with the same alerts.
    pass(AlertBatch(alerts: new, dropped: new.count == batch.alerts.count ? batch.dropped : 0))
    if batch.wantsTest == true { test() }
    if report != reported || loop.now >= reportedAt + Self.reportEvery { sendReport() }
  }

  /// Every place is tried at once, so that the slowest alone decides how long the owner waits.
  private func test() {
    let trials = destinations.trials
    var results: [TestResult?] = trials.map { _ in nil }
    for (index, trial) in trials.enumerated() {
      loop.runAside(name: "test", trial) { [self] in
        results[index] = $0
        guard !results.contains(nil) else { return }
        var report = report
        report.tested = results.compactMap { $0 }
        feed.report(report)
      }
    }
  }

  private func pass(_ batch: AlertBatch) {
    // An all-clear goes wherever its alert went.
    let alerts = batch.alerts.filter { alert in
      (alert.event.ends ?? alert.event.alert).map(wanted.contains) == true
        && alert.handling?.coveredBy.map(wanted.contains) != true
    }
    buttons?.expect(alerts.flatMap { $0.handling?.buttons ?? [] })
    for (_, courier) in couriers where !alerts.isEmpty {
      courier.add(AlertBatch(alerts: alerts, dropped: batch.dropped))
    }
    store()
  }

  private func changed() {
    Process.trimMemory()
    heartbeat?.beatIfDue()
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
    if let failure = buttons?.failure { return "the buttons in alerts cannot be heard: \(failure)" }
    return heartbeat?.failure.map { "the heartbeat cannot be delivered: \($0)" }
  }

  private var report: DeliveryReport {
    // With nothing waiting, a disk that fails has nothing to lose.
    let isSafe = couriers.allSatisfy(\.courier.backlog.alerts.isEmpty)
    var report = DeliveryReport(
      taken: isSafe ? taken.last : stored.taken.last, passesAlertsOn: !couriers.isEmpty, problem: problem)
    report.topic = destinations.topic
    report.configProblem = configMistake.map {
      "\(Delivery.cannotUseConfig) (\($0.prefix { $0 != "\n" }.prefix(300))); its last good ones stay in force"
    }
    return report
  }

  private func sendReport() {
    let sent = report
    reportedAt = loop.now
    feed.report(sent) { [self] in reported = sent }
  }

  private var contents: BacklogFile {
    // What waits for an outlet that has left the config is kept for its return.
    var file = stored
    for (key, courier) in couriers { file.waiting[key] = courier.backlog }
    file.taken = taken
    file.doorIsDown = silence.isDown
    file.buttons = buttons?.memory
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
