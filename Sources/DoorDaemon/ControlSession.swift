import DoorProtocol
import LinuxSystem
import Timekeeping

/// One client of the control socket. Its next command is read only when the last has been answered and
/// the answer taken, so it cannot make the daemon hold much.
final class ControlSession {
  let user: String
  var isMQTT: Bool = false
  /// Nil unless it is watching.
  var watchesJSON: Bool?
  /// It holds a pairing window or a calibration.
  var isPrecious: Bool = false
  var onClose: [() -> Void] = []
  private(set) var lastHeard: Uptime

  private let socket: Descriptor
  private let loop: EventLoop
  private let serve: (String, ControlSession) -> Void
  private var watch: Watch?
  private var input: LineBuffer = LineBuffer()
  private var output: [UInt8] = []
  private var onDrained: (() -> Void)?
  private var isAnswering: Bool = false
  private var isServing: Bool = false
  private var hasEnded: Bool = false

  /// On top of what the kernel holds for a watcher that does not read.
  private static let mostUnread: Int = 64 * 1024

  init(socket: Descriptor, user: String, loop: EventLoop, serve: @escaping (String, ControlSession) -> Void) throws {
    self.socket = socket
    self.user = user
    self.loop = loop
    self.serve = serve
    lastHeard = loop.now
    watch = try Watch(socket, on: loop) { [weak self] in self?.ready($0) }
  }

  /// The lowest is the first to be dropped.
  var worth: (Int, Uptime) { (isPrecious || isMQTT ? 3 : watchesJSON != nil ? 1 : isAnswering ? 2 : 0, lastHeard) }

  func send(_ lines: [ControlLine], then drained: (() -> Void)? = nil) {
    guard watch != nil else { return }
    guard watchesJSON == nil || output.count <= Self.mostUnread else { return close() }
    for line in lines { output += line.bytes }
    if let drained { onDrained = drained }
    if case .end = lines.last { isAnswering = false }
    pump()
  }

  func finish(_ reply: Reply) { send(reply.controlLines) }

  func close(saying reason: String? = nil) {
    guard watch != nil else { return }
    if let reason, output.isEmpty {
      _ = try? socket.write(some: Reply(refused: reason).controlLines.flatMap(\.bytes)[...])
    }
    let actions = onClose
    watch = nil
    onDrained = nil
    onClose = []
    for action in actions { action() }
  }

  private func ready(_ readiness: Watch.Readiness) {
    if readiness.contains(.readable), wantsInput {
      do {
        let bytes = try socket.read(upTo: 512)
        hasEnded = bytes.isEmpty
        input.append(hasEnded && input.count > 0 ? [0x0A] : bytes)
      } catch {
        if (error as? SystemError)?.wouldBlock != true { return close() }
      }
    } else if !readiness.isDisjoint(with: .broken) {
      return close()
    }
    pump()
  }

  private var isIdle: Bool { !isAnswering && output.isEmpty }
  private var wantsInput: Bool { isIdle && !hasEnded }

  private func pump() {
    guard !isServing else { return }
    isServing = true
    defer { isServing = false }
    while watch != nil {
      do {
        if !output.isEmpty { output.removeFirst(try socket.write(some: output[...])) }
      } catch {
        if (error as? SystemError)?.wouldBlock != true { return close() }
      }
      guard output.isEmpty else { break }
      output = []
      if let drained = onDrained {
        onDrained = nil
        drained()
      } else if isIdle, let line = input.next() {
        guard line.count <= ControlLine.longestCommand else { return refuseLongCommand() }
        isAnswering = true
        lastHeard = loop.now
        serve(String(decoding: line, as: UTF8.self), self)
      } else {
        break
      }
    }
    if isIdle, input.count > ControlLine.longestCommand { return refuseLongCommand() }
    if isIdle, hasEnded { return close() }
    watch?.want(output.isEmpty ? (wantsInput ? .readable : []) : .writable)
  }

  private func refuseLongCommand() { close(saying: "the command is longer than \(ControlLine.longestCommand) bytes") }
}
