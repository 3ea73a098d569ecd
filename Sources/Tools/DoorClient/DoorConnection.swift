import DoorProtocol
import LinuxSystem

/// A connection to the control socket that never waits, for a program with an event loop. Dropping it closes it.
public final class DoorConnection {
  /// While this is set, the daemon is left to hold what it has to say.
  public var isPaused: Bool = false { didSet { watch?.want(isPaused ? [] : .readable) } }

  private let socket: Descriptor
  private let onLine: (ControlLine) -> Void
  private let onClose: () -> Void
  private var watch: Watch?
  private var buffer: LineBuffer = LineBuffer()

  public init(path: String, loop: EventLoop, onLine: @escaping (ControlLine) -> Void, onClose: @escaping () -> Void)
    throws
  {
    socket = try UnixSocket.connectWithoutBlocking(to: path)
    self.onLine = onLine
    self.onClose = onClose
    watch = try Watch(socket, on: loop) { [weak self] _ in self?.read() }
  }

  /// A command always fits into the socket's buffer, and a daemon that has gone is found by reading.
  public func send(_ command: String) { try? socket.write(Array((command + "\n").utf8)) }

  private func read() {
    // While it is paused, only a hang-up calls this, and then the rest of the answer is not to be passed on.
    guard !isPaused, let bytes = try? socket.read(upTo: 16384), !bytes.isEmpty else {
      watch = nil
      return onClose()
    }
    buffer.append(bytes)
    while let line = buffer.next() { ControlLine(line).map(onLine) }
  }
}
