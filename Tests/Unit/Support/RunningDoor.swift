import DoorClient
import DoorConfig
import DoorProtocol
import DoorService
import DoorSimulator
import DoorStore
import DoorText
import Foundation
import LinuxSystem
import PlainText
import Timekeeping
@_exported import VirtualTime

/// A client that keeps what it is told.
final class Listener: Client {
  var role = ClientRole.ordinary
  var lines: [String] = []
  var replies: [Reply] = []

  var origin: Origin?

  var reply: Reply? { replies.last }

  func send(_ more: [String], then next: (() -> Void)?) {
    lines += more
    next?()
  }

  func become(_ origin: Origin) { self.origin = origin }

  func finish(_ reply: Reply) { replies.append(reply) }
}

/// A whole `DoorService` on the simulated board, in virtual time, with its files in a scratch directory.
final class RunningDoor {
  let time = VirtualScheduler()
  var outputs: [ServiceOutput] = []
  var clockAtBoot = utc(2026, 3, 2, 12)
  var clockIsTrusted = true
  /// A real clock moves on between two readings.
  var clockCreep = Span.zero
  /// Stands in for a front end, which reacts to outputs as they come.
  var onOutput: (ServiceOutput) -> Void = { _ in }
  private(set) var service: DoorService!
  private(set) var board: SimulatedBoard!
  private let scratch = try! Scratch()

  var directory: StateDirectory { StateDirectory(path: scratch.path + "/state") }

  init(_ config: String = "", zone: Zone = .utc) throws {
    try write(config)
    try start(zone: zone)
  }

  func write(_ config: String) throws { try Files.replace(scratch.path + "/door.conf", with: Array(config.utf8)) }

  /// Calling this again is a crash and a restart.
  func start(zone: Zone = .utc) throws {
    let path = scratch.path + "/door.conf"
    let config = try ConfigSource(
      path: path, read: { try ConfigFile.load(path) },
      readLastGood: { try ConfigFile.load(directory.lastGoodConfigPath) })
    let store = Store(directory: directory, lifeSignFile: LifeSignFile(besideSocket: path), scheduler: time)
    service = nil
    board = SimulatedBoard(
      settings: config.first.settings, bolt: board?.world.bolt ?? .unlocked,
      entryBolt: board?.world.entryLatch.position ?? .unlocked, scheduler: time)
    service = DoorService(config: config, store: store, board: board, simulation: board, scheduler: time, zone: zone) {
      [unowned self, time] in
      clockAtBoot = clockAtBoot + clockCreep
      return Moment(uptime: time.now, wall: clockAtBoot + (time.now - .zero), clockIsTrusted: clockIsTrusted)
    }
    service.start { [unowned self] in
      outputs.append($0)
      onOutput($0)
    }
    time.run(for: .seconds(3))
  }

  /// Time does not pass, and no worker runs.
  @discardableResult
  func begin(_ line: String, from origin: Origin = .user("ann"), for client: Listener = Listener()) throws -> Listener {
    service.handle(
      line == "1" || line == "0" ? .digit(locks: line == "1") : try Command(line), from: origin, for: client)
    return client
  }

  @discardableResult
  func ask(_ line: String, from origin: Origin = .user("ann"), for client: Listener = Listener()) throws -> Reply {
    try begin(line, from: origin, for: client)
    time.run(for: .seconds(2))
    guard let reply = client.reply else { throw InputError("\(line) got no reply") }
    return reply
  }

  /// For a command whose answer comes in pages.
  func lines(of line: String, from origin: Origin = .user("ann")) throws -> [String] {
    let client = Listener()
    return try ask(line, from: origin, for: client).outcome == .done ? client.lines + client.reply!.lines : []
  }

  func restart(after downtime: Span) throws {
    service.stop(isForGood: false)
    time.run(for: downtime)
    try start()
  }

  @discardableResult
  func pair(_ address: String, _ arguments: String = "") throws -> Origin {
    try begin("pair \(arguments)")
    service.paired(address, name: nil)
    time.run(for: .zero)
    return .phone(stored.access.phones.last!)
  }

  func logIn(with invitation: String) throws -> Origin {
    try begin("via token \(invitation.split(separator: "#")[1])").origin!
  }

  var status: Status { get throws { try JSON.decode(Status.self, from: begin("status --json").reply!.lines[0]) } }
  var stored: StoredState { directory.load().state }
  var log: [String] { outputs.compactMap { if case .logged(let entry) = $0 { entry.text } else { nil } } }
  var snapshot: Snapshot? { outputs.compactMap { if case .snapshot(let snapshot) = $0 { snapshot } else { nil } }.last }
}
