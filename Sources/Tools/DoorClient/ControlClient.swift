import DoorProtocol
import LinuxSystem

/// The daemon cannot be reached, or has gone away.
public struct Unreachable: Error, CustomStringConvertible {
  public let description: String
  /// False when nothing is listening at all.
  public let mayBeRunning: Bool
}

/// A connection to the control socket that waits for its answers.
public final class ControlClient {
  private let socket: Descriptor
  private var buffer: LineBuffer = LineBuffer()

  /// Longer than the daemon's watchdog, so that a frozen door does not hang its owner's terminal.
  private static let patience: Int = 30

  public init(path: String) throws {
    do {
      socket = try UnixSocket.connect(to: path)
    } catch {
      let isDenied = (error as? SystemError)?.isDenied == true
      let hint = isDenied ? "use sudo, or join group petdoor" : "is it running? Try: systemctl status petdoord"
      throw Unreachable(
        description: "petdoord is not reachable (\(error)); \(hint)",
        mayBeRunning: isDenied || (error as? SystemError)?.wouldBlock == true)
    }
  }

  /// Hands over the answer as it arrives, in batches.
  public func run(_ command: String, mayStaySilent: Bool = false, each take: ([ControlLine]) throws -> Void) throws
    -> ExitStatus
  {
    UnixSocket.limitSilence(on: socket, seconds: mayStaySilent ? 0 : Self.patience)
    // A daemon that has hung up may have said why, which the read below finds.
    try? socket.write(Array((command + "\n").utf8))
    while true {
      let bytes = try? socket.read(upTo: 16384)
      guard let bytes, !bytes.isEmpty else {
        throw Unreachable(
          description: bytes == nil ? "petdoord does not answer" : "petdoord closed the connection", mayBeRunning: true)
      }
      buffer.append(bytes)
      var lines: [ControlLine] = []
      while let line = buffer.next() { if let known = ControlLine(line) { lines.append(known) } }
      try take(lines)
      for case .end(let status) in lines { return status }
    }
  }

  /// The lines of a command that succeeds; one that fails throws what the daemon said.
  @discardableResult
  public func expect(_ command: String, mayStaySilent: Bool = false) throws -> [String] {
    var output = [String]()
    var notes = [String]()
    let status = try run(command, mayStaySilent: mayStaySilent) { lines in
      for case .output(let text) in lines { output.append(text) }
      for case .note(let text) in lines { notes.append(text) }
    }
    guard status == .done else { throw Failure(status, notes.joined(separator: "; ")) }
    return output
  }

  /// Prints the answer as it arrives.
  public func show(_ command: String, mayStaySilent: Bool = false) throws -> ExitStatus {
    try run(command, mayStaySilent: mayStaySilent) { lines in
      try printLines(lines.compactMap { if case .output(let text) = $0 { text } else { nil } })
      showNotes(in: lines)
    }
  }

  public func status() throws -> Status { try JSON.decode(Status.self, from: expect("status --json").joined()) }
}

/// Prints what an answer has for standard error.
public func showNotes(in lines: [ControlLine]) {
  let prefix = lines.last == .end(.done) ? "" : "\(Process.name): "
  for case .note(let text) in lines { Descriptor.standardError.say(prefix + text) }
}
