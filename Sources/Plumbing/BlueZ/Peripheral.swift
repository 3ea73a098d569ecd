import DBus
import LinuxSystem
import Timekeeping

public protocol PeripheralDelegate: AnyObject {
  func problemChanged()
  /// Every subscription made before this is gone.
  func servicesChanged(areOffered: Bool)
  func deviceChanged(from old: Device?, to new: Device?)
  /// Returns whether the device may pair, by typing this code. If not, its link is still up.
  func show(passkey: Int, for device: Device) -> Bool
  /// It asked to pair in another way. Refusing does not end the link, and does not always stop the pairing.
  func refusedToPair(with device: Device)
}

/// Keeps services, advertisements and a pairing agent registered with BlueZ, whatever comes and goes.
public final class Peripheral {
  public private(set) var problem: BluetoothProblem?
  public private(set) var isReady: Bool = false
  public var isPairable: Bool = false { didSet { if isPairable != oldValue { proceed() } } }
  public var name: String = "" { didSet { if name != oldValue { proceed() } } }

  private weak var delegate: (any PeripheralDelegate)?
  private let loop: EventLoop
  private let session: Session
  private let wantedAdapter: String?
  private var registration: Registration = Registration()
  private var application: Application = Application(root: "", services: [], needsPairing: true)
  private var characteristics: [String: Characteristic] = [:]
  private var advertisements: [(path: String, advertisement: Advertisement)] = []
  private var serial: Int = 0
  private var isWaiting: Bool = false
  /// An advertisement was refused while a phone was connected, which some controllers do.
  private var awaitsFreeRadio: Bool = false
  private var settling: [() -> Void] = []
  private var backoff: Span = Peripheral.firstBackoff
  private var notBefore: Uptime = .zero
  private var nextHealthCheck: Uptime?
  private lazy var alarm: any Alarm = loop.makeAlarm { [weak self] in self?.wake() }

  private static let firstBackoff: Span = .seconds(1)
  private static let longestBackoff: Span = .minutes(1)
  private static let slowAnswer: Span = .seconds(10)
  /// A frozen bluetoothd sends no signal, so it is asked something now and then. The question is also of use:
  /// another program can make itself the default agent without a word, and pairings would then go unseen.
  private static let healthCheck: Span = .seconds(30)

  public init(adapter: String?, loop: EventLoop, delegate: any PeripheralDelegate) {
    wantedAdapter = adapter
    self.loop = loop
    self.delegate = delegate
    session = Session(loop: loop)
    session.onCall = { [weak self] in self?.serve($0) ?? .failure(.unknownMethod) }
    session.onChange = { [weak self] in self?.objectsChanged(from: $0) }
    session.onReset = { [weak self] in self?.startAfresh() }
  }

  /// Those on our adapter.
  public var devices: [Device] { session.objects.devices.values.filter(isOurs) }
  /// The kernel's, as in hci0.
  public var adapterNumber: Int? { registration.adapter.flatMap { Int($0.drop { !$0.isNumber }) } }
  public func device(at path: String) -> Device? { session.objects.devices[path] }

  /// Flags are fixed at registration, so each offer is a new application, and calls to the old one fail.
  public func offer(_ services: [Service], needsPairing: Bool) {
    application = Application(root: newPath("app"), services: services, needsPairing: needsPairing)
    characteristics = application.characteristics
    proceed()
  }

  public func advertise(_ wanted: [Advertisement]) {
    guard wanted != advertisements.map(\.advertisement) else { return }
    advertisements = wanted.map { new in
      guard let (path, old) = advertisements.first(where: { new.isUpdate(of: $0.advertisement) }) else {
        return (newPath("advertisement"), new)
      }
      if new != old {
        announce(new.properties.filter { old.properties[$0.key] != $0.value }, of: Advertisement.interface, at: path)
      }
      return (path, new)
    }
    proceed()
  }

  /// Calls back once BlueZ has taken every change so far, or cannot.
  public func whenSettled(_ finish: @escaping () -> Void) {
    settling.append(finish)
    proceed()
  }

  /// Goes to every subscriber.
  public func notify(_ uuid: String, _ bytes: [UInt8]) {
    guard let path = characteristics.first(where: { $0.value.uuid == uuid })?.key else { return }
    announce(["Value": .bytes(bytes)], of: Application.characteristicInterface, at: path)
  }

  public func disconnect(_ device: Device) { session.call(device.path, Objects.deviceInterface, "Disconnect") }

  /// Disconnects it and deletes its keys.
  public func remove(_ device: Device) {
    if let adapter = registration.adapter {
      session.call(adapter, Objects.adapterInterface, "RemoveDevice", [.path(device.path)])
    }
  }

  private func isOurs(_ device: Device) -> Bool {
    session.objects.adapter(wantedAdapter).map { device.path.hasPrefix($0.path + "/") } ?? false
  }

  private var hasConnectedPhone: Bool { devices.contains { $0.isConnected && !$0.isTrusted } }

  private func newPath(_ kind: String) -> String {
    serial += 1
    return "/peripheral/\(kind)\(serial)"
  }

  private func announce(_ changes: [String: Value], of interface: String, at path: String) {
    session.bus?.signal(
      path, Session.properties, "PropertiesChanged", [.string(interface), .properties(changes), .strings([])])
  }

  private func startAfresh() {
    registration = Registration()
    isWaiting = false
    isReady = false
    backoff = Self.firstBackoff
    delegate?.servicesChanged(areOffered: false)
    // A moment's pause keeps a bus that drops every connection from spinning the loop.
    notBefore = loop.now + .milliseconds(300)
    alarm.set(notBefore)
  }

  private func objectsChanged(from before: [String: Device]) {
    let adapter = session.objects.adapter(wantedAdapter)
    if adapter?.path != registration.adapter {
      registration.forgetAdapter()
      registration.adapter = adapter?.path
      backoff = Self.firstBackoff
      delegate?.servicesChanged(areOffered: false)
    }
    if adapter?.isPowered == false, !registration.advertisements.isEmpty {
      // The controller forgets its advertisements when it is switched off.
      advertisements = advertisements.map { (newPath("advertisement"), $0.advertisement) }
    }
    let after = session.objects.devices
    for path in Set(before.keys).union(after.keys) where before[path] != after[path] && after[path].map(isOurs) ?? true
    {
      // A pairing may follow, and it must come to our agent.
      if after[path]?.isConnected == true, before[path]?.isConnected != true { nextHealthCheck = loop.now }
      delegate?.deviceChanged(from: before[path], to: after[path])
    }
    if session.isEstablished { proceed() }
  }

  private func wake() {
    if isWaiting { return report(problem ?? .silent) }
    nextHealthCheck = nil
    // Only an answer ends a silence: everything may still look registered.
    guard isReady || awaitsFreeRadio || problem == .silent, session.isEstablished, registration.adapter != nil
    else {
      return proceed()
    }
    begin()
    session.call("/org/bluez", Agent.manager, "RequestDefaultAgent", [.path(Agent.path)]) { [weak self] result in
      if case .failure(let error) = result, error.isTimeout {
        self?.finish(problem: .silent)
      } else {
        self?.finish(problem: nil)
      }
    }
  }

  private func proceed() {
    guard !isWaiting, !application.services.isEmpty else { return }
    guard loop.now >= notBefore else { return alarm.set(notBefore) }
    guard session.isEstablished else {
      begin()
      return session.establish { [weak self] in self?.finish(problem: $0) }
    }
    guard let adapter = session.objects.adapter(wantedAdapter), adapter.canAdvertise else {
      return report(registration.adapter == nil ? .noAdapter(wantedAdapter) : .noLowEnergy)
    }
    awaitsFreeRadio = awaitsFreeRadio && hasConnectedPhone
    let paths = advertisements.map(\.path).filter { !awaitsFreeRadio || registration.advertisements.contains($0) }
    guard
      let step = registration.nextStep(
        on: adapter, name: name, pairable: isPairable, application: application.root, advertisements: paths)
    else {
      backoff = Self.firstBackoff
      nextHealthCheck = nextHealthCheck ?? loop.now + Self.healthCheck
      alarm.set(nextHealthCheck)
      return report(nil)
    }
    begin()
    session.call(step.path, step.interface, step.member, step.arguments) { [weak self] in
      self?.finish(step, on: adapter, $0)
    }
  }

  private func begin() {
    isWaiting = true
    alarm.set(loop.now + Self.slowAnswer)
  }

  private func finish(_ step: Registration.Step, on adapter: Adapter, _ result: Result<Message, BusError>) {
    guard adapter.path == registration.adapter else { return finish(problem: nil) }
    // bluetoothd is busy powering the adapter on when it starts or the radio is unblocked. That is no fault, and must not
    // replace the cause that `status` is showing.
    if case .failure(let error) = result, error.isBusy,
      problem != nil || backoff == Self.firstBackoff
    {
      if problem == nil {
        notBefore = loop.now + backoff
        backoff = backoff * 2
      }
      return finish(problem: problem)
    }
    if case .failure(let error) = result, !error.isTimeout, step.startsAdvertisement, hasConnectedPhone {
      awaitsFreeRadio = true
      return finish(problem: nil)
    }
    // A call that timed out may have been carried out since.
    if case .failure(let error) = result, !error.isAlreadyDone, let describe = step.problem {
      return finish(problem: error.isTimeout ? .silent : .refused(describe(error)))
    }
    let before = registration.application
    step.record(&registration)
    if registration.application != before { delegate?.servicesChanged(areOffered: registration.application != nil) }
    // Powering on is confirmed by a signal, which can follow the answer.
    if !adapter.isPowered { notBefore = loop.now + .milliseconds(200) }
    finish(problem: nil)
  }

  private func finish(problem: BluetoothProblem?) {
    isWaiting = false
    if let problem {
      report(problem)
      notBefore = loop.now + backoff
      backoff = min(backoff * 2, Self.longestBackoff)
    }
    proceed()
  }

  private func report(_ new: BluetoothProblem?) {
    let waiting = settling
    settling = []
    defer { for finish in waiting { finish() } }
    let isOnAir = new == nil && !awaitsFreeRadio
    guard new != problem || isReady != isOnAir else { return }
    // The bus is slow to give up on a bluetoothd that cannot start, which is no new problem.
    if new == .silent, problem != nil, !session.isEstablished { return }
    problem = new
    isReady = isOnAir
    delegate?.problemChanged()
  }

  private func serve(_ call: Message) -> Result<[Value], BusError> {
    let path = call.path
    let member = call.member
    let arguments = call.arguments
    return characteristics[path]?.serve(member, arguments) ?? serve(member, arguments, at: path)
  }

  private func serve(_ member: String, _ arguments: Arguments, at path: String) -> Result<[Value], BusError> {
    let properties =
      advertisements.first { $0.path == path }?.advertisement.properties
      ?? application.objects.first { $0.path == path }?.properties
    switch (member, properties) {
    case ("GetManagedObjects", _) where path == application.root: return .success([application.managedObjects])
    case ("GetAll", let properties?): return .success([.properties(properties)])
    case ("Get", let properties?):
      return properties[arguments[1].text ?? ""].map { .success([.variant($0)]) } ?? .failure(.unknownProperty)
    case ("Release", _):
      if path == Agent.path { registration.forgetAgent() }
      registration.advertisements.remove(path)
      isReady = false
      notBefore = loop.now + Self.firstBackoff
      proceed()
      return .success([])
    case ("Cancel", _): return .success([])
    case _ where Agent.pairingRequests.contains(member):
      guard let device = device(at: arguments[0].text ?? ""), isOurs(device) else { return .failure(.rejected) }
      if member == "DisplayPasskey", let code = arguments[1].integer {
        return delegate?.show(passkey: code, for: device) == true ? .success([]) : .failure(.rejected)
      }
      delegate?.refusedToPair(with: device)
      return .failure(.rejected)
    default: return .failure(path == Agent.path ? .rejected : .unknownMethod)
    }
  }
}
