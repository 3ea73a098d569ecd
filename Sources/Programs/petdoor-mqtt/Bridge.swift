import DoorConfig
import DoorProtocol
import LinuxSystem
import PlainText
import Timekeeping

/// Carries the door's state to the broker, and commands back.
final class Bridge {
  private struct Happening: Encodable {
    let eventType: String
    let text: String
    let time: String
    let pet: String?
    let ends: String?
  }

  private let topics: Topics
  private let discovery: Discovery
  private let allowsUnlock: Bool
  private let loop: EventLoop
  private let broker: Broker
  private let door: DoorLink
  private let journal: Journal
  /// What the broker retains, as far as this connection knows.
  private var retained: [String: String] = [:]
  private lazy var resendAll: PacedAlarm = PacedAlarm(on: loop) { [unowned self] in resend(Array(retained.keys)) }
  /// So that a number whose change was refused goes back.
  private lazy var resendStatus: PacedAlarm = PacedAlarm(on: loop) { [unowned self] in resend([topics.status]) }
  private lazy var echoes: EchoCheck = EchoCheck(
    topics: [topics.availability, topics.discovery("lock", "lock")], on: loop
  ) {
    [unowned self] topic in
    guard broker.isConnected else { return }
    let branch = topic == topics.availability ? topics.root : topics.discoveryPrefix
    log(
      "The broker seems to deny \(topic), which did not come back; allow \(branch)/# in its ACL, to read and write",
      .error)
  }
  private var lastProblem: String?
  private var doorWasThere: Bool?
  /// Counts only what is passed on to the daemon, so that a flood of nonsense shuts nobody out.
  private var commands: TokenBucket = TokenBucket(burst: 40, thenEvery: .milliseconds(500))
  private var refusalsLogged: TokenBucket = TokenBucket(burst: 10, thenEvery: .minutes(1))

  /// Equal to no payload that is ever wanted.
  private static let outdated: String = ""

  init(settings: Settings, host: String, socket: String) throws {
    topics = Topics(root: settings.mqtt.topic, discoveryPrefix: settings.mqtt.discoveryPrefix)
    discovery = Discovery(topics: topics, name: settings.bluetooth.name)
    allowsUnlock = settings.mqtt.allowsUnlock
    loop = try EventLoop()
    journal = Journal(scheduler: loop)
    door = DoorLink(path: socket, mayUnlock: allowsUnlock, loop: loop)
    broker = try Broker(
      settings.mqtt, host: host, clientID: "\(topics.node)-\(Process.machineSerial)",
      will: (topics.availability, "offline"), loop: loop)
  }

  func run() throws {
    for signal in Broker.stopSignals {
      try loop.onSignal(signal) { [unowned self] in
        broker.leave()
        journal.whenWritten(loop.exit)
      }
    }
    broker.onConnect = { [unowned self] in connected() }
    broker.onMessage = { [unowned self] in receive($0) }
    broker.onProblem = { [unowned self] problem in
      if problem != lastProblem { log(problem, .error) }
      lastProblem = problem
    }
    door.onStatus = { [unowned self] in doorChanged() }
    door.onEvent = { [unowned self] event in
      guard let alert = event.alert else { return }
      let happening = Happening(
        eventType: alert.rawValue, text: event.text, time: event.time, pet: event.pet, ends: event.ends?.rawValue)
      broker.publish(topics.event, JSON.text(happening, snakeCase: true), retain: false)
    }
    door.connect()
    broker.start()
    try loop.run()
  }

  private func log(_ text: String, _ priority: LogEntry.Priority) {
    journal.write(text.printable, priority: priority.rawValue)
  }

  private func connected() {
    lastProblem = nil
    retained = [:]
    log("Connected to the broker at \(broker.address)", .info)
    // Our own retained messages come back too, which finds those of a pet that has left the config.
    for filter in [
      topics.commands, topics.petCommands, topics.indoorCommands, topics.homeAssistant,
      topics.discovery("binary_sensor", "+"),
      topics.discovery("button", "+"), topics.discovery("switch", "+"), "\(topics.root)/pet/+",
      "\(topics.root)/pet/+/indoor",
    ] { broker.subscribe(filter) }
    echoes.begin()
    for topic in echoes.topics { broker.subscribe(topic, onlyNewMessages: true) }
    publishState()
  }

  private func doorChanged() {
    let isThere = door.status != nil
    if isThere != doorWasThere {
      log(
        isThere ? "Following petdoord" : "petdoord is not reachable (\(door.whyAway)); trying again",
        isThere ? .info : .warning)
    }
    doorWasThere = isThere
    publishState()
  }

  private func publishState() {
    guard broker.isConnected else { return }
    guard let status = door.status else { return retain("offline", at: topics.availability) }
    var wanted = discovery.messages(for: status).sorted { $0.key < $1.key }
    wanted += [(topics.status, JSON.text(status)), (topics.lock, Self.lockState(status))]
    wanted += status.pets.compactMap { pet in pet.where.map { (topics.pet(pet.name), $0 == .home ? "ON" : "OFF") } }
    wanted += status.pets.map { (topics.indoor($0.name), $0.indoor ? "ON" : "OFF") }
    wanted.append((topics.keepIn, status.keepIn == nil ? "OFF" : "ON"))
    wanted.append((topics.away, status.away == nil ? "OFF" : "ON"))
    wanted.append((topics.availability, "online"))
    for (topic, payload) in wanted { retain(payload, at: topic) }
    for topic in retained.keys where !wanted.contains(where: { $0.key == topic }) { retain(nil, at: topic) }
  }

  /// The topics stay known, because some may still have to be cleared.
  private func resend(_ topics: [String]) {
    for topic in topics where retained[topic] != nil { retained[topic] = Self.outdated }
    publishState()
  }

  private func retain(_ payload: String?, at topic: String) {
    if retained[topic] != payload { broker.publish(topic, payload ?? "", retain: true) }
    retained[topic] = payload
    echoes.sent(topic)
  }

  private static func lockState(_ status: Status) -> String {
    status.latch == .moving ? (status.wanted == .locked ? "LOCKING" : "UNLOCKING") : status.latch.rawValue.uppercased()
  }

  private func receive(_ message: Broker.Message) {
    echoes.received(message.topic)
    if message.topic == topics.homeAssistant {
      if message.payload.elementsEqual("online".utf8) { resendAll.request() }
    } else if topics.isCommand(message.topic) {
      if !message.payload.isEmpty { obey(message) }
    } else if message.isRetained, !message.payload.isEmpty, retained[message.topic] == nil, retained.count < 200 {
      retained[message.topic] = Self.outdated
      publishState()
    }
  }

  /// The daemon checks this too, and knows who set what is in force.
  private func sureRefusal(of verb: Verb) -> String? {
    guard !allowsUnlock else { return Role.trustedBridge.refusal(of: verb) }
    return verb == .unlock && door.status?.keepIn == nil ? Role.unlockIsOff : Role.bridge.refusal(of: verb)
  }

  private func obey(_ message: Broker.Message) {
    let refusal: String?
    do {
      guard !message.isRetained else { throw InputError("a retained command is never obeyed") }
      let command = try topics.doorCommand(
        topic: message.topic, payload: message.payload, pets: door.status?.pets ?? [])
      refusal =
        try sureRefusal(of: Command(command).verb)
        ?? (commands.take(at: loop.now) ? door.send(command) : "too fast; slow down")
    } catch {
      refusal = "\(error)"
    }
    guard let refusal else { return broker.publish(topics.result, "ok", retain: false) }
    broker.publish(topics.result, "error: \(refusal)", retain: false)
    if refusalsLogged.take(at: loop.now) { log("Refused a command on \(message.topic): \(refusal)", .warning) }
    resendStatus.request()
  }
}
