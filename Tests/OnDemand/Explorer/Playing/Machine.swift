import DoorConfig
import DoorProtocol
import DoorService
import DoorSimulator
import DoorStore
import FoundationEssentials
import PlainText
import Timekeeping
import VirtualTime

/// The real service with its real files, on a simulated board that outlives each run of it.
final class Machine {
  /// What a life's time is counted from.
  static let epoch: WallTime = WallTime(sinceEpoch: .days(20514) + .hours(12))

  private static let guestsAddress: String = "F0:00:00:00:00:01"

  private let time: VirtualScheduler = VirtualScheduler()
  private let booted: Uptime
  private let board: SimulatedBoard
  private let config: ConfigSource.Loaded
  private let directory: String
  private lazy var receiver: Receiver = Receiver(scheduler: time) { [time, booted] in Self.epoch + (time.now - booted) }
  private var service: DoorService?
  private var hasStopped: Bool = false
  private var backup: [(path: String, bytes: Data)] = []

  init(config text: String) throws {
    config = (try ConfigFile(Array(text.utf8), path: "petdoor.conf"), Array(text.utf8))
    booted = time.now
    board = SimulatedBoard(settings: config.file.settings, bolt: .unlocked, scheduler: time)
    // The service syncs its files, which is slow on a disk.
    let files = FileManager.default
    let parent = files.isWritableFile(atPath: "/dev/shm") ? "/dev/shm" : files.temporaryDirectory.path()
    directory = "\(parent)/petdoor-life-\(UUID())"
    try files.createDirectory(atPath: directory, withIntermediateDirectories: true)
  }

  deinit { try? FileManager.default.removeItem(atPath: directory) }

  var now: Span { time.now - booted }
  var world: World { board.world }
  var isRunning: Bool { service != nil && !hasStopped }
  var openAlerts: Set<String> { receiver.open }

  func run(for span: Span) {
    time.run(for: span)
    if let report = receiver.nextReport() { service?.handle(.report(report), from: .notifier, for: receiver) }
  }

  func apply(_ event: String) throws { try board.apply(WorldEvent(event)) }

  func start() throws {
    let source = try ConfigSource(path: "petdoor.conf", read: { [config] in config }, readLastGood: { config })
    let store = Store(
      directory: StateDirectory(path: directory + "/state"),
      lifeSignFile: LifeSignFile(besideSocket: directory + "/control"), scheduler: time)
    service = DoorService(config: source, store: store, board: board, simulation: board, scheduler: time, zone: .utc) {
      [time, booted] in Moment(uptime: time.now, wall: Self.epoch + (time.now - booted), clockIsTrusted: true)
    }
    hasStopped = false
    service?.start { [unowned self] in if $0 == .stopped { hasStopped = true } }
    service?.handle(.alerts, from: .notifier, for: receiver)
  }

  /// It goes on running until the latch has finished.
  func beginToStop(isForGood: Bool) {
    service?.stop(isForGood: isForGood)
    time.run(for: .zero)
  }

  /// The process ends, whether or not it had stopped.
  func kill() throws {
    let isAlive = { [weak service] in service != nil }
    service = nil
    if isAlive() { throw InputError("something still holds the service, so it would go on driving the latch") }
  }

  func command(_ line: String) throws {
    let reply = try answer(line, from: .user("root"))
    guard reply?.outcome == .done else { throw InputError("\(line) failed: \(reply?.summary ?? "no reply")") }
  }

  func isObeyed(_ line: String, from other: Other) throws -> Bool {
    let guest = Phone(.pairing(address: Self.guestsAddress), name: nil, since: Self.epoch)
    return try answer(line, from: other == .guest ? .phone(guest) : .mqtt)?.outcome == .done
  }

  func admitGuest() throws {
    _ = try answer("pair --guest", from: .user("root"))
    service?.paired(Self.guestsAddress, name: nil)
    time.run(for: .zero)
  }

  func backUp() throws {
    let files = Archive(config: "", lastGoodConfig: "", directory: directory + "/state")
    try command("archive export")
    backup = try [files.state, files.history].map { ($0, try Data(contentsOf: URL(filePath: $0))) }
  }

  /// There is no draft of the config, so the restore is decided as soon as it is prepared.
  func restore(andSettle: Bool) throws {
    for (path, bytes) in backup { try bytes.write(to: URL(filePath: path)) }
    try command("archive prepare")
    if andSettle { try command("archive settle") }
  }

  private func answer(_ line: String, from origin: Origin) throws -> Reply? {
    var reply: Reply?
    service?.handle(try Command(line), from: origin, for: SingleReply { reply = $0 })
    time.run(for: .zero)
    return reply
  }
}
