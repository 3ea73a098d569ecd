import DoorProtocol
import LinuxSystem
import Timekeeping

/// One client of the control socket. Its next command is read only when the last has been answered and
/// the answer taken, so it cannot make the daemon hold much.
final class ControlSession: Client {
  var role: ClientRole = .ordinary
  /// Nil until it is known who has connected. Until then the socket is left alone, so a client that has sent its
  /// command and gone is still obeyed.
  private var origin: Origin?

  private let socket: Descriptor
  private let handler: any CommandHandler
  private let loop: EventLoop
  private let onClose: (ControlSession) -> Void
  private var watch: Watch?
  private var input: LineBuffer = LineBuffer()
  private var output: [UInt8] = []
  private var onDrained: (() -> Void)?
  private var lastHeard: Uptime
  private var isOpen: Bool = true
  private var isAnswering: Bool = false
  private var isPumping: Bool = false
  private var inputHasEnded: Bool = false

  /// On top of what the kernel holds for a watcher that does not read.
  private static let mostUnread: Int = 64 * 1024

  init(socket: Descriptor, handler: any CommandHandler, loop: EventLoop, onClose: @escaping (ControlSession) -> Void) {
    self.socket = socket
    self.handler = handler
    self.loop = loop
    self.onClose = onClose
    lastHeard = loop.now
  }

  /// The lowest is the first to be dropped.
  var worth: (Int, Uptime) {
    let rank =
      if role == .holding || origin?.isBridge == true { 3 } else if role == .watching { 1 } else { isAnswering ? 2 : 0 }
    return (rank, lastHeard)
  }

  func begin(as origin: Origin) {
    self.origin = origin
    guard isOpen else { return }
    do {
      watch = try Watch(socket, on: loop) { [weak self] in self?.ready($0) }
    } catch {
      close(saying: "\(error)")
    }
  }

  func send(_ lines: [String], then next: (() -> Void)?) {
    guard isOpen else { return }
    guard role != .watching || output.count <= Self.mostUnread else { return hangUp() }
    for line in lines { output += ControlLine.output(line).bytes }
    if let next { onDrained = next }
    pump()
  }

  func finish(_ reply: Reply) {
    guard isOpen else { return }
    for line in reply.controlLines(withFields: origin?.isOverWeb == true) { output += line.bytes }
    isAnswering = false
    pump()
  }

  func become(_ origin: Origin) { self.origin = origin }

  func dismiss(because reason: String) {
    if output.isEmpty { finish(Reply(refused: reason)) }
    onDrained = nil
    hangUp()
  }

  func close(saying reason: String? = nil) {
    guard isOpen else { return }
    if let reason, output.isEmpty {
      _ = try? socket.write(some: Reply(refused: reason).controlLines().flatMap(\.bytes)[...])
    }
    isOpen = false
    watch = nil
    onDrained = nil
    onClose(self)
    handler.clientLeft(self)
  }

  /// For a client that fails while the door is talking to it. The loop then finds the socket broken and closes it, so
  /// that the door is not interrupted.
  private func hangUp() { UnixSocket.shutDown(socket) }

  private var isIdle: Bool { !isAnswering && output.isEmpty }
  private var wantsInput: Bool { isIdle && !inputHasEnded }

  private func ready(_ readiness: Watch.Readiness) {
    if readiness.contains(.readable), wantsInput {
      do {
        let bytes = try socket.read(upTo: 512)
        inputHasEnded = bytes.isEmpty
        input.append(inputHasEnded && input.count > 0 ? [0x0A] : bytes)
      } catch {
        if (error as? SystemError)?.wouldBlock != true { return close() }
      }
    } else if !readiness.isDisjoint(with: .broken) {
      return close()
    }
    pump()
  }

  private func pump() {
    guard !isPumping else { return }
    isPumping = true
    defer { isPumping = false }
    while isOpen {
      do {
        if !output.isEmpty { output.removeFirst(try socket.write(some: output[...])) }
      } catch {
        if (error as? SystemError)?.wouldBlock != true { return hangUp() }
      }
      guard output.isEmpty else { break }
      // Lets go of the memory of a long answer.
      output = []
      if let drained = onDrained {
        onDrained = nil
        drained()
      } else if isIdle, let origin, let line = input.next() {
        guard line.count <= ControlLine.longestCommand else { return refuseLongCommand() }
        serve(String(decoding: line, as: UTF8.self), from: origin)
      } else {
        break
      }
    }
    if isIdle, input.count > ControlLine.longestCommand { return refuseLongCommand() }
    if isIdle, inputHasEnded { return close() }
    watch?.want(output.isEmpty ? (wantsInput ? .readable : []) : .writable)
  }

  private func serve(_ line: String, from origin: Origin) {
    isAnswering = true
    lastHeard = loop.now
    do {
      handler.handle(try Command(line), from: origin, for: self)
    } catch {
      finish(Reply(refused: "\(error)", as: .usage))
    }
  }

  private func refuseLongCommand() { close(saying: "the command is longer than \(ControlLine.longestCommand) bytes") }
}
