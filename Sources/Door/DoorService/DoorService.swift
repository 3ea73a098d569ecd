import DoorConfig
import DoorCore
import DoorDevices
import DoorProtocol
import DoorStore
import DoorText
import Timekeeping

/// Runs a door. Readings and commands go in, the latch moves, and what has changed is stored and comes out as
/// `ServiceOutput`. Everything that it needs is given to it, so a test can run one in virtual time.
public final class DoorService {
  let scheduler: any Scheduler
  let configSource: ConfigSource
  let store: Store
  let simulation: (any Simulation)?
  let runner: DoorRunner
  let log: DoorLog
  let watchers: Watchers
  let outbox: Outbox
  let pairing: PairingWindow
  let calibration: Calibration
  private(set) var output: (ServiceOutput) -> Void = { _ in }

  var configuration: Configuration
  var configProblem: String?
  var bluetooth: BluetoothState = BluetoothState()
  var changeLimit: ChangeLimit = ChangeLimit()
  var checkpointer: Checkpointer = Checkpointer()
  var composer: LogComposer = LogComposer()
  var alerts: AlertWatch
  var access: Access
  /// The connections that have shown a token, each with its phone's id.
  var webClients: [(client: any Client, id: String)] = []
  /// When the tag was read that `pets add NAME last` has named most recently.
  var lastNamedRead: Uptime?
  var shutdown: Shutdown?
  /// The `petdoorctl` that is making or restoring a backup.
  var archiveClient: (any Client)?
  var isRestoring: Bool = false
  var restoreAlarm: (any Alarm)?
  lazy var reloader: any Worker = scheduler.makeWorker(name: "reload")
  lazy var shutdownAlarm: any Alarm = scheduler.makeAlarm { [weak self] in self?.continueShutdown() }

  private let board: any Board
  private let started: Uptime
  private var isReady: Bool = false
  private var controlProblem: String?
  private var sampler: Sampler = Sampler()
  private var statusChanges: StatusChanges = StatusChanges()
  private var isLockedByHand: Bool?
  private var loggedAccessWarning: String?
  private var droppedOverrides: [String] = []
  private lazy var battery: Battery = Battery(files: board.files, scheduler: scheduler) { [weak self] in self?.refresh()
  }
  private lazy var refreshAlarm: any Alarm = scheduler.makeAlarm { [weak self] in self?.refresh() }

  /// Clients wait this long at most for the first readings.
  private static let longestStart: Span = .seconds(2)

  /// For a simulated door, `simulation` is the board.
  public init(
    config: ConfigSource, store: Store, board: any Board, simulation: (any Simulation)?, scheduler: any Scheduler,
    zone: Zone, clock: @escaping () -> Moment
  ) {
    configSource = config
    self.store = store
    self.board = board
    self.simulation = simulation
    self.scheduler = scheduler
    started = scheduler.now
    configuration = Configuration(
      file: config.first, overrides: store.state.overrides, petChanges: store.state.petChanges ?? [],
      dropped: &droppedOverrides)
    let rules = configuration.settings.rules
    runner = DoorRunner(
      rules: rules, memory: store.memory(for: rules.pets, at: clock()), downtime: store.downtime(until: clock()),
      zone: zone, board: board, scheduler: scheduler, clock: clock)
    alerts = AlertWatch(records: store.state.alerts, roster: store.state.door.roster, at: scheduler.now)
    access = Access(store.state.access, at: clock())
    watchers = Watchers(zone: zone)
    outbox = Outbox(store: store, zone: zone, scheduler: scheduler)
    log = DoorLog(history: store.history, watchers: watchers, outbox: outbox, clock: clock)
    pairing = PairingWindow(store: store, log: log, scheduler: scheduler)
    calibration = Calibration(runner: runner, log: log, scheduler: scheduler)
  }

  public func start(output: @escaping (ServiceOutput) -> Void) {
    self.output = output
    log.output = { output(.logged($0)) }
    runner.afterStep = { [weak self] in self?.refresh(after: $0) }
    pairing.onChange = { [weak self] in self?.refresh() }
    // Before the history is opened, which a restore may have to replace.
    settleRestore()
    store.start(
      context: { [runner] in UpkeepContext(now: runner.now, zone: runner.door.zone, pets: runner.door.rules.roster)
      }, onChange: { [weak self] in self?.refresh() }, log: { [weak log] in log?.add($0) })

    let devices = simulation == nil ? "" : " with simulated devices"
    log.add(LogEntry(.service, "Started petdoord \(version)\(devices): \(settings.summary)"))
    if let decision = runner.door.decision {
      let text =
        "Carrying on from before: \(decision.reason.rawValue), so the latch should be \(decision.position.rawValue)"
      log.add(LogEntry(.service, text, decision: decision))
    }
    switch configSource.firstRead {
    case .success(let bytes): store.keep(goodConfig: bytes)
    case .failure(let error): refuseConfig(error)
    }
    logConfigWarnings(droppedOverrides: droppedOverrides)
    apply(configuration)
    if settings.rules.flap.isFitted { store.ifStateMayBeStale { [weak runner] in runner?.tell(.staleMemory) } }
  }

  /// Why the control socket does not work, or nil when it does.
  public func controlChanged(problem: String?) {
    controlProblem = problem
    refreshSoon()
  }

  var settings: Settings { configuration.settings }
  var narrator: Narrator { Narrator(door: runner.door, unit: settings.unit, now: runner.now) }

  var status: Status {
    let service = Status.Service(
      version: version, config: configSource.path, simulated: simulation != nil, advertising: bluetooth.isAdvertising)
    let narrator = narrator
    let warnings = [accessWarning] + settings.misreadings(in: runner.door.zone, at: narrator.now.wall)
    return narrator.status(
      problems: problems(narrator), access: bluetoothAccess, warnings: warnings.compactMap { $0 }, alerts: delivery,
      openAlerts: alerts.open.map { narrator.report(on: $0.trouble, since: $0.since) }, service: service)
  }

  private var delivery: Delivery {
    let via =
      (outbox.report?.passesAlertsOn == true ? ["petdoor-notify"] : [])
      + (watchers.includeTheBridge ? ["petdoor-mqtt"] : [])
    guard outbox.hasReader || !settings.notify.passesAlertsOn else {
      return Delivery(via: via, problem: Delivery.notRunning)
    }
    let isFrozen = outbox.readerIsSilent
    return Delivery(
      via: via,
      problem: isFrozen ? "alerts cannot be delivered: petdoor-notify does not answer" : outbox.report?.problem)
  }

  /// For news that can arrive while an output is being handled.
  func refreshSoon() { refreshAlarm.set(scheduler.now) }

  /// Stores, logs and shows the door as it is now. Nothing in here changes the door, or calls this again.
  func refresh(after notices: [Notice] = []) {
    let narrator = narrator
    let isClosing = shutdown?.isClosing == true
    store.remember(narrator.door, at: narrator.now, isExact: isClosing, expectsReturn: shutdown?.isForGood == false)
    dropGuestsWhoseTimeIsUp(at: narrator.now)
    store.remember(access: access.stored(at: narrator.now.uptime, isExact: isClosing))
    let problems = problems(narrator)
    if isClosing { store.remember(alerts: alerts.records(at: narrator.now.uptime, isExact: true)) }
    if !isClosing {
      log.add(composer.entries(for: notices, problems: problems, narrator: narrator), at: narrator.now.wall)
    }
    let hasWaitedEnough =
      (narrator.door.hasHeardFromSensors && !isRestoring) || scheduler.now >= started + Self.longestStart
    if !isReady, narrator.door.decision != nil, hasWaitedEnough {
      isReady = true
      store.flush()
      output(.ready)
    }
    if isReady {
      if shutdown == nil { reviewAlerts(after: notices, deviceFaults: Array(ownProblems.keys), narrator: narrator) }
      show(narrator, problems: problems)
      record(narrator.door, after: notices, at: narrator.now)
    }
    outbox.showSignOfLife(at: scheduler.now)
    matchPaceToAudience()
    if shutdown?.mayClose(runner, at: scheduler.now) == true { shutdownAlarm.set(scheduler.now) }
  }

  private func record(_ door: Door, after notices: [Notice], at now: Moment) {
    let sample = sampler.sample(of: door, at: now)
    if let sample { store.history.add(sample) }
    guard shutdown == nil,
      let record = checkpointer.note(
        door, stored: store.state, notices: notices, isSampling: sample != nil, at: now)
    else { return }
    store.history.add(record)
  }

  func matchPaceToAudience() { runner.isWatched = bluetooth.hasListeners || watchers.includeAPerson }

  private func problems(_ narrator: Narrator) -> [Fault: Problem] { narrator.problems.merging(ownProblems) { $1 } }

  /// Those that the rules do not find by themselves.
  private var ownProblems: [Fault: Problem] {
    var all = runner.deviceProblems
    if let problem = configProblem ?? outbox.report?.configProblem { all[.config] = Problem(problem) }
    if let controlProblem { all[.control] = Problem(controlProblem) }
    if let problem = bluetooth.problem { all[.bluetooth] = Problem(problem) }
    if let problem = store.problem { all[.storage] = Problem(problem) }
    return all
  }

  private func show(_ narrator: Narrator, problems: [Fault: Problem]) {
    let door = narrator.door
    runner.show(Signal(door, hasProblem: !problems.isEmpty, isPairing: pairing.isOpen))
    let warning = accessWarning
    if let warning, warning != loggedAccessWarning {
      log.add(LogEntry(.bluetooth, "Warning: \(warning)", priority: .warning))
    }
    loggedAccessWarning = warning
    showOnceStored(isLockedByHand: door.manual.position == .locked)
    if settings.bluetooth.isEnabled { battery.tick() }
    output(.snapshot(Snapshot(door, access: phoneAccess, charge: battery.charge, hasProblem: !problems.isEmpty)))

    guard
      statusChanges.isWorthShowing(
        narrator, problems: problems, access: (bluetoothAccess, warning), alerts: delivery,
        open: alerts.open.map(\.trouble))
    else { return }
    let status = status
    output(.headline(status.headline))
    watchers.show(status, at: narrator.now.wall)
  }

  private func showOnceStored(isLockedByHand new: Bool) {
    guard new != isLockedByHand else { return }
    // The mode that the door started with came from the disk.
    let isStored = isLockedByHand == nil
    isLockedByHand = new
    if isStored { output(.lockedByHand(new)) } else { store.whenStored { [output] _ in output(.lockedByHand(new)) } }
  }
}
