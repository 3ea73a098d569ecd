import DoorProtocol
import Glibc
import LinuxSystem
import PlainText
import Timekeeping

/// The control socket. The door runs without it, but never beside another daemon that holds it.
public final class ControlServer {
  /// Why it cannot listen.
  public private(set) var problem: String?
  /// It can listen after all.
  public var onRecovery: () -> Void = {}
  private let path: String
  private let loop: EventLoop
  private var listener: Descriptor?
  private var claim: Descriptor?
  private var watch: Watch?
  private var sessions: [ControlSession] = []
  private var handler: (any CommandHandler)?
  private lazy var users: UserNames = UserNames(scheduler: loop)
  private lazy var alarm: any Alarm = loop.makeAlarm { [weak self] in self?.resume() }

  private static let mostClients: Int = 32
  private static let retry: Span = .seconds(5)

  public init(path: String, loop: EventLoop) throws {
    self.path = path
    self.loop = loop
    do {
      try listen()
    } catch let error as SystemError where error.code != EADDRINUSE {
      problem = "\(error); petdoorctl cannot reach the door (--socket chooses another place)"
    } catch {
      throw InputError("another petdoord is already listening on \(path)")
    }
  }

  /// Until now, clients have waited in the socket's queue.
  public func open(to handler: any CommandHandler) {
    self.handler = handler
    resume()
  }

  public func close() {
    if listener != nil { Files.remove(path) }
    watch = nil
    listener = nil
    handler = nil
  }

  private func listen() throws {
    try Files.makeDirectory(Files.directory(of: path), mode: 0o755)
    // Two daemons could otherwise both find a socket stale, and the second would remove the first's new one.
    claim = claim ?? (try? Descriptor(opening: path + ".lock", flags: O_RDONLY | O_CREAT | O_NOFOLLOW, mode: 0o600))
    guard claim?.lock() != false else { throw SystemError("listen on", path, code: EADDRINUSE) }
    listener = try UnixSocket.listen(at: path)
  }

  private func resume() {
    guard handler != nil else { return }
    if listener == nil, (try? listen()) != nil {
      problem = nil
      onRecovery()
    }
    watch = listener.flatMap { listener in
      try? Watch(listener, on: loop) { [weak self] _ in self?.accept(on: listener) }
    }
    if watch == nil { alarm.set(loop.now + Self.retry) }
  }

  private func accept(on listener: Descriptor) {
    guard let handler else { return }
    do {
      let (socket, uid) = try UnixSocket.accept(on: listener)
      // The newest client may be the owner, so it is the one with least to lose that makes room.
      if sessions.count >= Self.mostClients { sessions.min { $0.worth < $1.worth }?.close(saying: "too many clients") }
      let session = ControlSession(socket: socket, handler: handler, loop: loop) { [weak self] closed in
        self?.sessions.removeAll { $0 === closed }
      }
      sessions.append(session)
      users.name(of: uid) { [weak session] result in
        switch result {
        case .success(let name): session?.begin(as: Origin(user: name))
        case .failure(let error): session?.close(saying: "your user cannot be identified: \(error)")
        }
      }
    } catch {
      guard (error as? SystemError)?.wouldBlock != true else { return }
      // Out of descriptors, most likely; the listener would stay readable and spin the loop.
      watch = nil
      alarm.set(loop.now + .seconds(1))
    }
  }
}
