import BlueZ
import DoorConfig
import DoorCore
import DoorProtocol
import Timekeeping

/// The door over Bluetooth: which services and advertisements it offers, and who may stay connected.
final class Radio: PeripheralDelegate {
  private(set) var peripheral: Peripheral?
  private(set) lazy var pairing: Pairing = Pairing(daemon: daemon)
  private unowned let daemon: Daemon
  private var settings: BluetoothSettings?
  private lazy var uart: UART = UART(daemon: daemon)
  private lazy var standard: StandardServices = StandardServices(daemon: daemon)
  private var beacons: Beacons = Beacons()
  private var offered: (needsPairing: Bool, hasBattery: Bool)?
  private var toldWarning: Bool = false
  private var strangersLogged: TokenBucket = TokenBucket(burst: 3, thenEvery: .minutes(10))
  /// When each connected device, by its path, is to be checked.
  private var checks: [String: Uptime] = [:]
  private lazy var doorman: any Alarm = daemon.loop.makeAlarm { [unowned self] in dismissStrangers() }

  /// For BlueZ to work out who a phone with a private address is.
  private static let grace: Span = .seconds(2)

  init(daemon: Daemon) { self.daemon = daemon }

  var problem: String? { peripheral?.problem }
  var hasListeners: Bool { uart.hasListeners }
  var access: Status.Access { peripheral == nil ? .off : strangerRights == .none ? .paired : .anyone }

  var warning: String? {
    guard access == .anyone else { return nil }
    let cure = settings?.access == .open ? "set bluetooth.access = guarded and pair a phone" : "run petdoorctl pair"
    return "anyone in Bluetooth range can lock the door; to end that, \(cure)"
  }

  private var strangerRights: Origin.Rights {
    switch settings?.access {
    case .open: .full
    case .guarded: daemon.keeper.state.hasEverPaired ? .none : .basic
    case .paired, nil: .none
    }
  }

  /// A paired phone is known by its address, which is proof only while the link has to be encrypted.
  func origin(of path: String) -> Origin {
    let device = peripheral?.device(at: path)
    let phone = offered?.needsPairing == true ? device.flatMap(pairing.phone) : nil
    let address = device?.address ?? String(path.suffix(17).map { $0 == "_" ? ":" : $0 })
    return .phone(address + (phone?.name.map { " (\($0))" } ?? ""), phone == nil ? strangerRights : .full)
  }

  func configure(_ new: BluetoothSettings) {
    if new.isEnabled != settings?.isEnabled || new.adapter != settings?.adapter {
      servicesChanged(areOffered: false)
      peripheral = new.isEnabled ? Peripheral(adapter: new.adapter, loop: daemon.loop, delegate: self) : nil
      offered = nil
    }
    settings = new
    accessChanged()
  }

  /// Asking for encryption is also what makes a phone offer to pair.
  func accessChanged() {
    let wanted = (needsPairing: strangerRights == .none || pairing.isOpen, hasBattery: standard.hasBattery)
    peripheral?.isPairable = pairing.isOpen
    advertise()
    if let peripheral, offered.map({ $0 != wanted }) ?? true {
      offered = wanted
      peripheral.offer([uart.service] + standard.services, needsPairing: wanted.needsPairing)
    }
    for device in peripheral?.devices ?? [] where device.isConnected { checkSoon(device) }
    if let warning, !toldWarning { daemon.record(Entry(.bluetooth, "Warning: \(warning)", priority: .warning)) }
    toldWarning = warning != nil
    daemon.refresh()
  }

  func update(_ door: Door, hasProblem: Bool) {
    guard peripheral != nil else { return }
    uart.update(door)
    standard.update(celsius: door.weather.temperature.value)
    if settings?.broadcastsBTHome == true, beacons.update(door, hasProblem: hasProblem) { advertise() }
  }

  func alert(_ text: String) { uart.send([Field("alert", text)]) }

  func dismiss(_ path: String) {
    guard let device = peripheral?.device(at: path) else { return }
    peripheral?.disconnect(device)
    guard strangersLogged.take(at: daemon.loop.now) else { return }
    daemon.record(Entry(.bluetooth, "Disconnected \(device.address), which is not a paired phone", priority: .notice))
  }

  private func checkSoon(_ device: Device) {
    checks[device.path] = checks[device.path] ?? daemon.loop.now + Self.grace
    doorman.set(checks.values.min())
  }

  /// A Pi may take only one connection at a time.
  private func dismissStrangers() {
    let now = daemon.loop.now
    let due = checks.filter { $0.value <= now }.keys
    checks = checks.filter { $0.value > now }
    doorman.set(checks.values.min())
    guard strangerRights == .none, !pairing.isOpen else { return }
    for device in due.compactMap({ peripheral?.device(at: $0) })
    where device.isConnected && !device.isTrusted && pairing.phone(device) == nil { dismiss(device.path) }
  }

  private func advertise() {
    guard let settings else { return }
    // The UART's long turn keeps it easy to find between the beacons' short ones.
    peripheral?.advertise(
      [Advertisement(.service(uuid: UART.serviceID, name: settings.name), seconds: 4)]
        + beacons.advertisements(settings))
  }

  func problemChanged() {
    if peripheral?.isReady == true, let settings { daemon.record(Entry(.bluetooth, "Advertising as \(settings.name)")) }
    daemon.refresh()
  }

  func servicesChanged(areOffered: Bool) {
    uart.reset()
    // A client from before has lost its subscription without knowing it; it will reconnect.
    for device in peripheral?.devices ?? [] where areOffered && device.isConnected && !device.isTrusted {
      peripheral?.disconnect(device)
    }
  }

  func deviceChanged(from old: Device?, to new: Device?) {
    if let new { pairing.deviceChanged(new) }
    if let old, old.isConnected, new?.isConnected != true { uart.disconnected(old.path) }
    guard let new, new.isConnected, old?.isConnected != true else { return }
    if pairing.phone(new) != nil { uart.greetRepeatedly() } else { checkSoon(new) }
  }

  func show(passkey: Int, for device: Device) -> Bool { pairing.show(passkey: passkey, for: device) }
}
