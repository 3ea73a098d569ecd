import BlueZ
import DoorCore
import DoorProtocol
import PlainText
import Timekeeping

/// The Nordic UART service: commands in, frames out to every subscriber.
final class UART {
  private final class Client {
    var input: UARTInput = UARTInput()
    var mtu: Int?
    var usesWords: Bool = false
    var commands: TokenBucket = TokenBucket(burst: 40, thenEvery: .milliseconds(500))
    var refusals: TokenBucket = TokenBucket(burst: 1, thenEvery: .seconds(2))
    /// In the order of the commands; one that is being stored holds back those after it.
    var replies: [PendingReply] = []
    /// A stalled disk fails every waiting digit at once, which is worth one error.
    var lateErrors: TokenBucket = TokenBucket(burst: 1, thenEvery: .seconds(1))
  }

  private final class PendingReply {
    var fields: [Field]?
  }

  static let serviceID: String = "6e400001-b5a3-f393-e0a9-e50e24dcca9e"
  private static let receiveID: String = "6e400002-b5a3-f393-e0a9-e50e24dcca9e"
  private static let transmitID: String = "6e400003-b5a3-f393-e0a9-e50e24dcca9e"
  private static let repeatInterval: Span = .seconds(10)
  private static let mostClients: Int = 16

  private unowned let daemon: Daemon
  private var clients: [String: Client] = [:]
  private var subscribers: Int = 0
  private var isLockedByHand: Bool?
  private var wantedMode: Bool?
  private var sensed: (isOpen: Bool, celsius: Double?) = (false, nil)
  private var nextRepeat: Uptime = .zero
  private var greetings: [Uptime] = []
  private lazy var alarm: any Alarm = daemon.loop.makeAlarm { [unowned self] in wake() }

  init(daemon: Daemon) { self.daemon = daemon }

  var service: Service {
    Service(
      Self.serviceID, at: ServiceHandle.uart,
      [
        Characteristic(Self.receiveID, write: { [unowned self] in receive($0, $1) }),
        Characteristic(Self.transmitID, subscribed: { [unowned self] in subscribed($0) }),
      ])
  }

  /// A bonded phone stays subscribed while it is away.
  var hasListeners: Bool { subscribers > 0 && !connected.isEmpty }

  func reset() {
    clients = [:]
    subscribers = 0
    greetings = []
  }

  func disconnected(_ path: String) {
    clients[path] = nil
    // A bonded phone's subscription outlives its connection, so only StopNotify ends the last.
    subscribers = min(subscribers, max(connected.count, 1))
  }

  /// A paired phone that returns gives no sign of when it is listening.
  func greetRepeatedly() {
    greetings = [500, 1500, 3000, 5000].map { daemon.loop.now + .milliseconds($0) }
    setAlarm()
  }

  func update(_ door: Door) {
    let isLocked = door.manual.position == .locked
    if isLockedByHand == nil {
      isLockedByHand = isLocked
      wantedMode = isLocked
    }
    if isLocked != wantedMode {
      wantedMode = isLocked
      // For the original app this frame is the acknowledgement, so it follows the write to disk.
      daemon.keeper.whenStored { [unowned self] _ in
        isLockedByHand = isLocked
        notify(frames.mode(isLockedByHand: isLocked))
      }
    }
    let new = (
      isOpen: door.latch.position.map { $0 == .unlocked } ?? sensed.isOpen, celsius: door.weather.temperature.value
    )
    if new != sensed {
      sensed = new
      notify(frames.status(isOpen: new.isOpen, celsius: new.celsius))
    }
    // The door ticks every second for a listener, so the repeat needs no wake-up of its own.
    if daemon.loop.now >= nextRepeat, hasListeners, !endsLines { greet() }
  }

  func send(_ fields: [Field]) {
    guard subscribers > 0 else { return }
    let frames = frames
    for frame in fields.flatMap(frames.frames) { notify(frame) }
  }

  private var connected: [Device] { daemon.radio.peripheral?.devices.filter(\.isConnected) ?? [] }
  private var endsLines: Bool { clients.values.contains(where: \.usesWords) }

  /// A link's size is known only once it has written.
  private var frames: Frames {
    let sizes = clients.values.compactMap(\.mtu)
    let knowsAll = sizes.count >= subscribers && connected.allSatisfy { clients[$0.path]?.mtu != nil }
    return Frames(size: knowsAll ? min((sizes.min() ?? 0) - 3, 244) : Frames.safeSize, endsLines: endsLines)
  }

  private func notify(_ frame: [UInt8]) {
    if subscribers > 0 { daemon.radio.notify(Self.transmitID, frame) }
  }

  private func greet() {
    nextRepeat = daemon.loop.now + Self.repeatInterval - .milliseconds(500)
    notify(frames.mode(isLockedByHand: isLockedByHand ?? false))
    notify(frames.status(isOpen: sensed.isOpen, celsius: sensed.celsius))
  }

  private func subscribed(_ isNew: Bool) {
    subscribers = isNew ? subscribers + 1 : 0
    if isNew { greet() } else { clients = clients.filter { path, _ in connected.contains { $0.path == path } } }
  }

  private func receive(_ bytes: [UInt8], _ request: Characteristic.Request) {
    let origin = daemon.radio.origin(of: request.device)
    guard case .phone(_, let rights) = origin, rights != .none else {
      return daemon.radio.linkGuard.dismiss(request.device)
    }
    let client = clients[request.device] ?? admit(request.device)
    client.mtu = request.mtu ?? client.mtu
    for message in client.input.receive(bytes, at: daemon.loop.now) { handle(message, from: client, origin) }
    setAlarm()
  }

  private func admit(_ path: String) -> Client {
    if clients.count >= Self.mostClients { _ = clients.popFirst() }
    let client = Client()
    clients[path] = client
    return client
  }

  private func wake() {
    let now = daemon.loop.now
    for (path, client) in clients {
      if let message = client.input.expire(at: now) { handle(message, from: client, daemon.radio.origin(of: path)) }
    }
    if greetings.first.map({ $0 <= now }) == true {
      greetings.removeAll { $0 <= now }
      greet()
    }
    setAlarm()
  }

  private func setAlarm() { alarm.set(clients.values.map(\.input.deadline).reduce(greetings.first, earliest)) }

  private func handle(_ message: UARTInput.Message, from client: Client, _ origin: Origin) {
    let now = daemon.loop.now
    var endedInSilence = false
    if case .words(_, let inSilence) = message {
      client.usesWords = true
      endedInSilence = inSilence
    }
    guard client.commands.take(at: now) else {
      if endedInSilence { client.input.holdDigits(at: now) }
      if client.refusals.take(at: now) { send(Reply(refused: "too fast; slow down").uartFields) }
      return
    }
    let pending = PendingReply()
    client.replies.append(pending)
    var isLate = false
    defer { isLate = true }
    func finish(_ reply: Reply, isQuiet: Bool = false) {
      // Whoever is listening now did not ask.
      guard clients.values.contains(where: { $0 === client }) else { return }
      if reply.outcome != .done, endedInSilence { client.input.holdDigits(at: daemon.loop.now) }
      // The original app expects nothing but `m:` for a digit that works.
      let omitsEnd = isQuiet && (reply.outcome == .done || isLate && !client.lateErrors.take(at: daemon.loop.now))
      pending.fields = omitsEnd ? reply.fields : reply.uartFields
      while let fields = client.replies.first?.fields {
        client.replies.removeFirst()
        send(fields)
      }
    }
    switch message {
    case .refused(let reason):
      finish(Reply(refused: reason))
    case .digit(let locks):
      daemon.desk.perform(.manual(locks ? .locked : nil, duration: nil), from: origin, isDigit: true) {
        finish($0, isQuiet: true)
      }
    case .words(let line, _):
      do {
        daemon.desk.perform(try Command(line), from: origin, isDigit: false) { finish($0) }
      } catch {
        finish(Reply(refused: "\(error)"))
      }
    }
  }
}
