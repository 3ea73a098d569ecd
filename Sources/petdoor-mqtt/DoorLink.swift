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
  private var watch: Watch?
  private var buffer: LineBuffer = LineBuffer()
  private lazy var alarm: any Alarm = loop.makeAlarm { [unowned self] in connect() }

  init(path: String, mayUnlock: Bool, loop: EventLoop) {
    self.path = path
    self.mayUnlock = mayUnlock
    self.loop = loop
  }

  func connect() {
    do {
      let socket = try UnixSocket.connect(to: path, patience: 2)
      try socket.write(Array("via mqtt\nwatch --json\n".utf8))
      watch = try Watch(socket, on: loop) { [unowned self] _ in read(socket) }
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

  private func read(_ socket: Descriptor) {
    guard let bytes = try? socket.read(upTo: 16384), !bytes.isEmpty else { return lose("it closed the connection") }
    buffer.append(bytes)
    while let line = buffer.next() {
      guard case .output(let json) = ControlLine(line) else { continue }
      if let new = try? JSON.decode(Status.self, from: json) {
        status = new
        onStatus()
      } else if let event = try? JSON.decode(EventReport.self, from: json) {
        onEvent(event)
      }
    }
  }

  private func lose(_ cause: String) {
    watch = nil
    buffer = LineBuffer()
    status = nil
    whyAway = cause
    onStatus()
    alarm.set(loop.now + .seconds(1))
  }
}
