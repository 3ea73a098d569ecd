import DoorBluetooth
import DoorControl
import DoorCore
import DoorDevices
import DoorProtocol
import DoorService
import DoorSimulator
import DoorStore
import DoorText
import Glibc
import LinuxSystem
import Timekeeping

/// Builds the parts, and carries the service's output to them. None of them knows this type.
final class Daemon {
  private let loop: EventLoop
  private let journal: Journal
  private let control: ControlServer
  private let service: DoorService
  private let bluetooth: BluetoothFrontEnd
  /// Keeps a second daemon out of the state directory.
  private let claim: Descriptor?
  private lazy var exitAlarm: any Alarm = loop.makeAlarm(loop.exit)

  static let signals: [Int32] = [SIGTERM, SIGINT, SIGUSR1, SIGHUP]
  /// For a journal that does not take the last lines.
  private static let journalPatience: Span = .seconds(3)

  init(_ options: Options) throws {
    let config = try options.readConfig()
    claim = try options.directory.claim()
    loop = try EventLoop()
    control = try ControlServer(path: options.socketPath, loop: loop)
    journal = Journal(scheduler: loop)
    let store = Store(
      directory: options.directory, lifeSignFile: LifeSignFile(besideSocket: options.socketPath), scheduler: loop)
    let simulation =
      options.simulates
      ? SimulatedBoard(
        settings: config.first.settings, bolt: store.state.door.bolt.arrived ?? .unlocked,
        entryBolt: store.state.door.entry?.bolt.arrived ?? .unlocked, scheduler: loop)
      : nil
    let clock = Clock(scheduler: loop, isSynchronised: { options.simulates || SystemClock.isSynchronised })
    service = DoorService(
      config: config, store: store, board: simulation ?? KernelBoard(loop: loop), simulation: simulation,
      scheduler: loop, zone: .system, clock: { clock.now })
    bluetooth = BluetoothFrontEnd(host: service, loop: loop)
  }

  func run() throws {
    for number in Self.signals {
      try loop.onSignal(number) { [service] in
        if number == SIGHUP { service.reload() } else { service.stop(isForGood: number != SIGUSR1) }
      }
    }
    service.controlChanged(problem: control.problem)
    control.onRecovery = { [service] in service.controlChanged(problem: nil) }
    service.start(output: deliver)
    try loop.run()
  }

  private func deliver(_ output: ServiceOutput) {
    switch output {
    case .ready:
      control.open(to: service)
      Process.notifySystemd("READY=1")
      Process.trimMemory()
    case .logged(let entry):
      journal.write(entry.text, priority: entry.priority.rawValue, fields: entry.journalFields)
      if entry.alert != nil { bluetooth.alert(entry.text) }
    case .furtherMistake(let line):
      journal.write(line, priority: LogEntry.Priority.error.rawValue, fields: ["PETDOOR_FAULT": Fault.config.rawValue])
    case .snapshot(let snapshot): bluetooth.show(snapshot)
    case .headline(let line): Process.notifySystemd("STATUS=\(line)")
    case .lockedByHand(let isLocked): bluetooth.show(isLockedByHand: isLocked)
    case .phonesForgotten(let addresses): bluetooth.forget(addresses)
    case .stopping: Process.notifySystemd("STOPPING=1")
    case .closing: control.close()
    case .stopped:
      exitAlarm.set(loop.now + Self.journalPatience)
      journal.whenWritten(loop.exit)
    }
  }
}

extension LogEntry {
  fileprivate var journalFields: [String: String] {
    [
      "PETDOOR_KIND": kind.rawValue, "PETDOOR_REASON": decision?.reason.rawValue,
      "PETDOOR_LATCH": decision?.position.rawValue,
      "PETDOOR_FAULT": fault?.rawValue, "PETDOOR_ORIGIN": origin, "PETDOOR_ALERT": alert?.rawValue, "PETDOOR_PET": pet,
      "PETDOOR_ENDS": ends?.rawValue,
    ].compactMapValues { $0 }
  }
}
