import DoorClient
import DoorProtocol
import LinuxSystem
import Timekeeping

/// One connection to the daemon: it shows a token, and only if that is right gives one command.
final class DoorCall {
  enum Ending {
    case wrongToken, unreachable
    case answered(ExitStatus)
  }

  var onAdmitted: () -> Void = {}
  var onLine: (ControlLine) -> Void = { _ in }
  var onEnd: (Ending) -> Void = { _ in }
  /// It has ended, or was cancelled.
  var onDone: () -> Void = {}
  /// For a `watch`, or a client that is slow: the daemon's silence is then no failure.
  var isPatient: Bool = false { didSet { expectMore() } }
  /// How long the daemon may be silent. At first that is a little longer than it waits for its disk.
  var patience: Span = .seconds(8)
  private(set) var isOver: Bool = false

  let token: Token
  private let command: String?
  private let loop: EventLoop
  private var connection: DoorConnection?
  private var isAdmitted: Bool = false
  private lazy var alarm: any Alarm = loop.makeAlarm { [weak self] in self?.end(.unreachable) }

  /// Without a command it only checks the token.
  init(token: Token, command: String?, loop: EventLoop) {
    self.token = token
    self.command = command
    self.loop = loop
    expectMore()
  }

  func start(socket: String) {
    connection = try? DoorConnection(path: socket, loop: loop, onLine: read) { [self] in end(.unreachable) }
    if let connection { connection.send("via token \(token.text)") } else { end(.unreachable) }
  }

  func pause(_ isPaused: Bool) {
    connection?.isPaused = isPaused
    isPatient = isPaused
  }

  func cancel() {
    guard !isOver else { return }
    let done = onDone
    isOver = true
    connection = nil
    alarm.set(nil)
    onAdmitted = {}
    onLine = { _ in }
    onEnd = { _ in }
    onDone = {}
    done()
  }

  private func expectMore() { alarm.set(isPatient || isOver ? nil : loop.now + patience) }

  private func read(_ line: ControlLine) {
    expectMore()
    guard case .end(let status) = line else { return isAdmitted ? onLine(line) : () }
    guard !isAdmitted else { return end(.answered(status)) }
    guard status == .done else { return end(.wrongToken) }
    isAdmitted = true
    onAdmitted()
    expectMore()
    if let command { connection?.send(command) } else { end(.answered(.done)) }
  }

  private func end(_ ending: Ending) {
    let finish = onEnd
    cancel()
    finish(ending)
  }
}
