import DoorClient
import DoorConfig
import DoorCore
import DoorDevices
import Glibc
import LinuxSystem
import PlainText
import Timekeeping

/// The hardware as `calibrate` needs it.
protocol CalibrationHardware {
  /// Returns once the servo is at rest again.
  func turn(to angle: Int) throws
  func switchLevel() throws -> Wiring.Level
  func light() throws -> Int?
}

/// Through a running daemon, whose rules resume when this connection closes, however that happens.
struct DaemonHardware: CalibrationHardware {
  let client: ControlClient
  let fault: Fault
  let section: String

  func turn(to angle: Int) throws {
    // The pause lapses after a long silence.
    try client.expect("pause")
    try client.expect("jog \(angle)" + (fault == .entryLatch ? " entry" : ""))
  }

  func switchLevel() throws -> Wiring.Level {
    let status = try client.status()
    guard let position = fault == .entryLatch ? status.entry?.switch : status.switch else {
      throw InputError(status.problem(fault)?.description ?? "the reed switch cannot be read")
    }
    let openIsHigh = try client.expect("get \(section).switch_open") == [Wiring.Level.high.rawValue]
    return (position == .open) == openIsHigh ? .high : .low
  }

  func light() throws -> Int? { try client.status().light }
}

/// With the drivers themselves, while no daemon runs.
struct DirectHardware: CalibrationHardware {
  private let settings: Settings
  private let loop: EventLoop
  private let board: any Board

  init(settings: Settings, ofEntryLatch isEntry: Bool = false, on bench: Workbench) {
    var wired = settings
    wired.wiring = bench.wire(as: settings)
    self.settings = (isEntry ? wired.ofEntryLatch : nil) ?? wired
    loop = bench.loop
    board = bench.board
  }

  func turn(to angle: Int) throws {
    // The kernel would keep the servo straining after this process had been interrupted.
    let signals = [SIGINT, SIGHUP, SIGTERM, SIGQUIT, SIGTSTP]
    EventLoop.block(signals)
    defer { EventLoop.unblock(signals) }
    let servo = Servo(settings.wiring.servo, files: board.files, scheduler: loop) { _ in }
    while !servo.isReady, servo.problem == nil { try loop.run(for: .milliseconds(50)) }
    servo.turn(to: angle)
    if servo.problem == nil { try loop.run(for: settings.rules.latch.travelTime) }
    servo.rest()
    while servo.isBusy { try loop.run(for: .milliseconds(20)) }
    if let problem = servo.problem { throw InputError("\(problem); run petdoorctl doctor") }
  }

  func switchLevel() throws -> Wiring.Level {
    let reed = Input.bolt.place(in: settings.wiring).map { Contact($0, on: board, scheduler: loop) { _ in } }
    guard let isOpen = reed?.isActive else {
      throw InputError("\(reed?.problem?.description ?? "there is no reed switch"); run petdoorctl doctor")
    }
    return isOpen == (settings.wiring.boltSwitch.open == .high) ? .high : .low
  }

  func light() -> Int? {
    if case .good(let level) = LightSensor(settings.wiring.light, on: board).read() { Int(level) } else { nil }
  }
}
