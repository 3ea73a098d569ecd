import DoorClient
import DoorProtocol
import LinuxSystem
import Timekeeping

/// Follows the daemon over its control socket, with the rights of MQTT, and finds it again after a restart.
final class DoorLink {
  /// Nil while the daemon is away.
  private(set) var status: Status?
  private(set) var whyAway: String = ""
  var onStatus: () -> Void = {}
  var onEvent: (EventReport) -> Void = { _ in }

  private let path: String
  private let mayUnlock: Bool
  private let loop: EventLoop
  private var connection: DoorConnection?
  private lazy var alarm: any Alarm = loop.makeAlarm { [unowned self] in connect() }

  init(path: String, mayUnlock: Bool, loop: EventLoop) {
    self.path = path
    self.mayUnlock = mayUnlock
    self.loop = loop
  }

  func connect() {
    do {
      connection = try DoorConnection(path: path, loop: loop, onLine: read) { [unowned self] in
        lose("it closed the connection")
      }
      connection?.send("via mqtt\nwatch --json")
    } catch {
      lose("\(error)")
    }
  }

  /// Returns why the command was refused, or nil. Waiting here keeps results in order and no command queued
  /// for later; the daemon's watchdog ends the wait before the broker would give up on us.
  func send(_ command: String) -> String? {
    do {
      let client = try ControlClient(path: path)
      try client.expect(mayUnlock ? "via mqtt" : "via mqtt strict")
      try client.expect(command)
      return nil
    } catch {
      return "\(error)"
    }
  }

  private func read(_ line: ControlLine) {
    guard case .output(let json) = line else { return }
    if let new = try? JSON.decode(Status.self, from: json) {
      status = new
      onStatus()
    } else if let event = try? JSON.decode(EventReport.self, from: json) {
      onEvent(event)
    }
  }

  private func lose(_ cause: String) {
    connection = nil
    status = nil
    whyAway = cause
    onStatus()
    alarm.set(loop.now + .seconds(1))
  }
}
