import BlueZ
import DoorProtocol
import Timekeeping

/// The Nordic UART service: commands in, frames out to every subscriber.
final class UART {
  static let serviceID: String = "6e400001-b5a3-f393-e0a9-e50e24dcca9e"
  private static let receiveID: String = "6e400002-b5a3-f393-e0a9-e50e24dcca9e"
  private static let transmitID: String = "6e400003-b5a3-f393-e0a9-e50e24dcca9e"
  private static let repeatInterval: Span = .seconds(10)
  private static let mostClients: Int = 16
  /// Each fits in one frame.
  private static let howToPair: [Field] = [Field("run", "petdoorctl pair"), Field("error", "not paired")]

  var onSubscription: () -> Void = {}
  private let handler: any CommandHandler
  private let links: LinkGuard
  private let notifier: Notifier
  private let scheduler: any Scheduler
  private var clients: [String: UARTClient] = [:]
  private var subscribers: Int = 0
  private var isLockedByHand: Bool = false
  private var sensed: (isOpen: Bool, celsius: Double?) = (false, nil)
  private var nextRepeat: Uptime = .zero
  private var greetings: [Uptime] = []
  private var explanations: TokenBucket = TokenBucket(burst: 3, thenEvery: .seconds(1))
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [weak self] in self?.wake() }

  init(handler: any CommandHandler, links: LinkGuard, notifier: Notifier, scheduler: any Scheduler) {
    self.handler = handler
    self.links = links
    self.notifier = notifier
    self.scheduler = scheduler
  }

  var service: Service {
    Service(
      Self.serviceID, at: ServiceHandle.uart,
      [
        Characteristic(Self.receiveID, write: { [unowned self] in receive($0, $1) }),
        Characteristic(Self.transmitID, subscribed: { [unowned self] in subscribed(isNew: $0) }),
      ])
  }

  /// A bonded phone stays subscribed while it is away.
  var hasListeners: Bool { subscribers > 0 && !links.connected.isEmpty && !links.onlyExplains }

  func reset() {
    clients = [:]
    subscribers = 0
    greetings = []
  }

  func disconnected(_ path: String) {
    clients[path] = nil
    // A bonded phone's subscription outlives its connection, so only StopNotify ends the last.
    subscribers = min(subscribers, max(links.connected.count, 1))
  }

  /// A paired phone that returns gives no sign of when it is listening.
  func greetRepeatedly() {
    greetings = [500, 1500, 3000, 5000].map { scheduler.now + .milliseconds($0) }
    setAlarm()
  }

  func show(isLockedByHand: Bool) {
    self.isLockedByHand = isLockedByHand
    notify(frames.mode(isLockedByHand: isLockedByHand))
  }

  func show(_ snapshot: Snapshot) {
    let new = (isOpen: snapshot.position.map { $0 == .unlocked } ?? sensed.isOpen, celsius: snapshot.celsius)
    if new != sensed {
      sensed = new
      notify(frames.status(isOpen: new.isOpen, celsius: new.celsius))
    }
    // The door ticks every second for a listener, so the repeat needs no wake-up of its own.
    if scheduler.now >= nextRepeat, hasListeners, !endsLines { greet() }
  }

  func send(_ fields: [Field]) {
    guard subscribers > 0 else { return }
    let frames = frames
    for frame in fields.flatMap(frames.frames) { notify(frame) }
  }

  private var endsLines: Bool { clients.values.contains(where: \.usesWords) }

  /// A link's size is known only once it has written.
  private var frames: Frames {
    let sizes = clients.values.compactMap(\.mtu)
    let knowsAll = sizes.count >= subscribers && links.connected.allSatisfy { clients[$0.path]?.mtu != nil }
    return Frames(size: knowsAll ? min((sizes.min() ?? 0) - 3, 244) : Frames.safeSize, endsLines: endsLines)
  }

  private func notify(_ frame: [UInt8]) { if subscribers > 0 { notifier.notify(Self.transmitID, frame) } }

  private func greet() {
    nextRepeat = scheduler.now + Self.repeatInterval - .milliseconds(500)
    notify(frames.mode(isLockedByHand: isLockedByHand))
    notify(frames.status(isOpen: sensed.isOpen, celsius: sensed.celsius))
  }

  private func explainHowToPair() {
    guard subscribers > 0, explanations.take(at: scheduler.now) else { return }
    let frames = Frames(size: Frames.safeSize, endsLines: true)
    for frame in Self.howToPair.flatMap(frames.frames) { links.peripheral?.notify(Self.transmitID, frame) }
  }

  private func subscribed(isNew: Bool) {
    subscribers = isNew ? subscribers + 1 : 0
    if links.onlyExplains { return explainHowToPair() }
    if isNew { greet() } else { clients = clients.filter { path, _ in links.connected.contains { $0.path == path } } }
    onSubscription()
  }

  private func receive(_ bytes: [UInt8], _ request: Characteristic.Request) {
    if links.onlyExplains { return explainHowToPair() }
    guard let origin = links.origin(of: request.device) else { return links.dismiss(request.device) }
    let client = clients[request.device] ?? admit(request.device)
    client.receive(bytes, mtu: request.mtu, from: origin)
    setAlarm()
  }

  private func admit(_ path: String) -> UARTClient {
    if clients.count >= Self.mostClients { _ = clients.popFirst() }
    let client = UARTClient(handler: handler, scheduler: scheduler) { [weak self] in self?.send($0) }
    clients[path] = client
    return client
  }

  private func wake() {
    for (path, client) in clients { client.endCommandIfSilent(from: links.origin(of: path)) }
    let now = scheduler.now
    if greetings.first.map({ $0 <= now }) == true {
      greetings.removeAll { $0 <= now }
      greet()
    }
    setAlarm()
  }

  private func setAlarm() { alarm.set(clients.values.map(\.deadline).reduce(greetings.first, earliest)) }
}
