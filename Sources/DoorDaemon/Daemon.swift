import DoorClient
import DoorConfig
import DoorCore
import DoorDevices
import DoorProtocol
import DoorSimulator
import DoorStore
import DoorText
import Glibc
import LinuxSystem
import PlainText
import Timekeeping

/// Connects the parts. It decides nothing.
public final class Daemon {
  let options: Options
  let loop: EventLoop
  let journal: Journal
  let keeper: StateKeeper
  let history: HistoryKeeper
  let downtimeWatch: DowntimeWatch
  let runner: DoorRunner
  let simulation: SimulatedBoard?
  let control: ControlServer
  private(set) lazy var radio: Radio = Radio(daemon: self)
  private(set) lazy var desk: CommandDesk = CommandDesk(daemon: self)
  private(set) lazy var publisher: Publisher = Publisher(daemon: self)
  private(set) var configuration: Configuration
  var shutdown: Shutdown?
  private let claim: Descriptor?
  private var configProblem: String?
  private var composer: LogComposer = LogComposer()
  private var sampler: Sampler = Sampler()
  private var isOpen: Bool = false
  private lazy var reloader: any Worker = loop.makeWorker(name: "reload")
  private let started: Uptime = .now

  /// The signals that `run` handles.
  public static let signals: [Int32] = [SIGTERM, SIGINT, SIGUSR1, SIGHUP]
  /// Clients wait this long at most for the first readings.
  private static let opening: Span = .seconds(2)

  public init(_ options: Options, config: StartingConfig) throws {
    self.options = options
    claim = try options.directory.claim()
    loop = try EventLoop()
    control = try ControlServer(path: options.socketPath, loop: loop)
    journal = Journal(scheduler: loop)
    keeper = StateKeeper(directory: options.directory, scheduler: loop)
    history = HistoryKeeper(directory: options.directory, scheduler: loop)
    downtimeWatch = DowntimeWatch(file: LifeSignFile(besideSocket: options.socketPath), scheduler: loop)
    var dropped: [String] = []
    configuration = Configuration(file: config.file, overrides: keeper.state.overrides, dropped: &dropped)
    let settings = configuration.settings
    let memory = keeper.beganAfresh ? Memory(losing: settings.rules.pets, at: .now) : keeper.state.door
    simulation =
      options.simulates
      ? SimulatedBoard(settings: settings, bolt: memory.bolt.arrived ?? .unlocked, scheduler: loop) : nil
    let clock = Clock(isAlwaysTrusted: options.simulates)
    let downtime = downtimeWatch.downtime(since: keeper.state.lastSeen, at: clock.now)
    runner = DoorRunner(
      rules: settings.rules, memory: memory, downtime: downtime, zone: .system,
      board: simulation ?? KernelBoard(loop: loop), scheduler: loop
    ) { clock.now }

    record(
      LogEntry(
        .service,
        "Started petdoord \(version)\(options.simulates ? " with simulated devices" : ""): \(settings.summary)"))
    if let decision = memory.decision {
      record(
        LogEntry(
          .service,
          "Carrying on from before: \(decision.reason.rawValue), so the latch should be \(decision.position.rawValue)",
          decision: decision))
    }
    if let error = config.error { refuse(error) }
    adopt(goodConfig: config.bytes, dropped: dropped)
  }

  public func run() throws {
    keeper.onChange = { [unowned self] in refresh() }
    keeper.lifeSign = { [unowned self] in lifeSign }
    history.onChange = { [unowned self] in refresh() }
    keeper.onSetAside = { [unowned self] in record(LogEntry(.service, "The unusable state file is kept as \($0)")) }
    history.onSetAside = { [unowned self] in record(LogEntry(.fault, $0, priority: .error, fault: .storage)) }
    runner.isWatched = { [unowned self] in radio.hasListeners || control.watchers.contains { !$0.isMQTT } }
    runner.afterStep = { [unowned self] in refresh(after: $0) }
    for number in Self.signals {
      try loop.onSignal(number) { [unowned self] in
        if number == SIGHUP { return reload() }
        shutdown = shutdown ?? Shutdown(daemon: self, isForGood: number != SIGUSR1)
        shutdown?.begin()
      }
    }
    apply(configuration)
    distrustStateIfUnwritable()
    history.start()
    try loop.run()
  }

  /// A card that takes no writes now probably took none before the reboot, and then the pets' places are out of date.
  private func distrustStateIfUnwritable() {
    guard settings.rules.flap.isFitted, !downtimeWatch.foundLastRun else { return }
    keeper.markForWriting()
    keeper.whenStored { [unowned self] problem in if problem != nil { runner.tell(.staleMemory) } }
  }

  var settings: Settings { configuration.settings }
  var narrator: Narrator { Narrator(door: runner.door, unit: settings.unit, now: runner.now) }
  var status: Status {
    let service = Status.Service(
      version: version, config: options.absoluteConfigPath, simulated: options.simulates,
      advertising: radio.peripheral?.isReady == true)
    return narrator.status(
      problems: problems, access: radio.access, warnings: radio.warning.map { [$0] } ?? [], service: service)
  }

  var problems: [Fault: Problem] {
    var all = narrator.problems.merging(runner.hardware.problems) { $1 }
    if let configProblem { all[.config] = Problem(configProblem) }
    if let problem = control.problem { all[.control] = Problem(problem) }
    if let problem = radio.problem { all[.bluetooth] = Problem(problem) }
    if let problem = keeper.problem ?? history.problem { all[.storage] = Problem(problem) }
    return all
  }

  /// Nil unless the door tracks its pets or has yet to store them, since only then does downtime matter.
  var lifeSign: LifeSign? {
    guard runner.door.rules.flap.isFitted || keeper.hasUnsavedPets else { return nil }
    var sign = LifeSign(at: runner.now)
    sign.expectsReturn = shutdown?.isForGood == false
    return sign
  }

  func leaveLifeSign(isLast: Bool = false) {
    var sign = lifeSign
    sign?.hasUnsavedPets = keeper.hasUnsavedPets
    downtimeWatch.update(sign, isLast: isLast)
  }

  func record(_ entry: LogEntry) {
    var entry = entry
    entry.text = entry.text.printable
    journal.write(entry.text, priority: entry.priority.rawValue, fields: entry.journalFields)
    let record = LogRecord(time: .now - entry.age, entry: entry)
    history.add(record)
    publisher.publish(record)
  }

  func apply(_ new: Configuration) {
    configuration = new
    keeper.state.overrides = new.overrides
    runner.configure(simulation?.wire(as: settings) ?? settings.wiring, rules: settings.rules)
    if isOpen { radio.configure(settings.bluetooth) }
  }

  /// Brings the state file, the journal and every client up to date.
  func refresh(after notices: [Notice] = []) {
    let narrator = narrator
    let wasInDoubt = keeper.state.door.tracking?.doubt != nil
    keeper.state.door = narrator.door.memory(at: narrator.now, isExact: shutdown?.isClosing == true)
    if wasInDoubt, keeper.state.door.tracking?.doubt == nil { keeper.forgetDamage() }
    leaveLifeSign()
    let problems = problems
    if shutdown?.isClosing != true {
      for entry in composer.entries(for: notices, problems: problems, narrator: narrator) { record(entry) }
    }
    if !isOpen, narrator.door.decision != nil, narrator.door.hasHeardFromSensors || loop.now >= started + Self.opening {
      open()
    }
    if isOpen {
      publisher.update(narrator, problems: problems)
      if let sample = sampler.sample(of: narrator.door, at: narrator.now) { history.add(sample) }
    }
    shutdown?.check()
  }

  func flushStory() { for entry in composer.flush() { record(entry) } }

  private func open() {
    isOpen = true
    control.open { [unowned self] in desk.serve($0, in: $1) }
    radio.configure(settings.bluetooth)
    keeper.whenStored { _ in }
    Process.notifySystemd("READY=1")
    Process.trimMemory()
  }

  func reload(then finish: @escaping (_ problem: String?) -> Void = { _ in }) {
    guard shutdown == nil else { return finish("the door is stopping") }
    // Even this small read can stall on a bad card.
    reloader.run(
      { [path = options.configPath] in Result { try ConfigFile.load(path) } },
      then: { [self] result in
        switch result {
        case .failure(let error):
          refuse(error as? ConfigError ?? ConfigError(problems: ["\(error)"]))
          refresh()
        case .success(let (file, bytes)):
          var dropped: [String] = []
          configuration = Configuration(file: file, overrides: configuration.overrides, dropped: &dropped)
          configProblem = nil
          record(LogEntry(.setting, "Reloaded the config: \(settings.summary)"))
          adopt(goodConfig: bytes, dropped: dropped)
          apply(configuration)
          keeper.whenStored { _ in }
        }
        finish(configProblem)
      })
  }

  private func adopt(goodConfig bytes: [UInt8]?, dropped: [String]) {
    if let bytes { keeper.keep(goodConfig: bytes) }
    for text in dropped { record(LogEntry(.setting, text, priority: .notice)) }
    for warning in settings.warnings { record(LogEntry(.service, "Warning: \(warning)", priority: .warning)) }
  }

  private func refuse(_ error: ConfigError) {
    configProblem = "\(error.problems.first ?? ""); the last good settings stay in force"
    for line in error.problems.dropFirst() {
      journal.write(line, priority: LogEntry.Priority.error.rawValue, fields: ["PETDOOR_FAULT": "config"])
    }
  }
}

extension LogEntry {
  fileprivate var journalFields: [String: String] {
    [
      "PETDOOR_KIND": kind.rawValue, "PETDOOR_REASON": decision?.reason.rawValue,
      "PETDOOR_LATCH": decision?.position.rawValue,
      "PETDOOR_FAULT": fault?.rawValue, "PETDOOR_ORIGIN": origin, "PETDOOR_ALERT": alert?.rawValue, "PETDOOR_PET": pet,
    ].compactMapValues { $0 }
  }
}
