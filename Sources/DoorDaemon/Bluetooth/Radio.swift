import BlueZ
import DoorConfig
import DoorCore
import DoorProtocol
import Timekeeping

/// The door over Bluetooth: which services and advertisements it offers, and to whom.
final class Radio: PeripheralDelegate {
  private(set) var peripheral: Peripheral?
  private(set) lazy var pairing: Pairing = Pairing(daemon: daemon)
  private(set) lazy var linkGuard: LinkGuard = LinkGuard(daemon: daemon)
  private unowned let daemon: Daemon
  private var settings: BluetoothSettings?
  private lazy var uart: UART = UART(daemon: daemon)
  private lazy var standard: StandardServices = StandardServices(daemon: daemon)
  private var beacons: Beacons = Beacons()
  private var offered: (needsPairing: Bool, hasBattery: Bool)?
  private var toldWarning: Bool = false
  /// Notifications that wait for a link to prove itself, or to go.
  private var withheld: [(uuid: String, bytes: [UInt8])] = []
  private lazy var retry: any Alarm = daemon.loop.makeAlarm { [unowned self] in sendWithheld() }

  private static let mostWithheld: Int = 256

  init(daemon: Daemon) { self.daemon = daemon }

  var problem: String? { peripheral?.problem?.description }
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
    let rights = linkGuard.hasRefused(path) ? .none : phone == nil ? strangerRights : .full
    return .phone(address + (phone?.name.map { " (\($0))" } ?? ""), rights)
  }

  func configure(_ new: BluetoothSettings) {
    if new.isEnabled != settings?.isEnabled || new.adapter != settings?.adapter {
      servicesChanged(areOffered: false)
      peripheral = new.isEnabled ? Peripheral(adapter: new.adapter, loop: daemon.loop, delegate: self) : nil
      offered = nil
      linkGuard.forgetLinks()
    }
    settings = new
    peripheral?.name = new.name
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
    for device in peripheral?.devices ?? [] where device.isConnected { linkGuard.checkSoon(device) }
    if let warning, !toldWarning { daemon.record(LogEntry(.bluetooth, "Warning: \(warning)", priority: .warning)) }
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

  /// BlueZ sends to every subscriber, so while one may be an eavesdropper, all have to wait.
  func notify(_ uuid: String, _ bytes: [UInt8]) {
    if withheld.count < Self.mostWithheld { withheld.append((uuid, bytes)) }
    sendWithheld()
  }

  private func sendWithheld() {
    guard !withheld.isEmpty else { return }
    // Nothing announces that a link has been encrypted.
    if offered?.needsPairing == true, linkGuard.mayBeOverheard {
      return retry.set(daemon.loop.now + .milliseconds(100))
    }
    for (uuid, bytes) in withheld { peripheral?.notify(uuid, bytes) }
    withheld = []
  }

  private func advertise() {
    guard let settings else { return }
    // The UART's long turn keeps it easy to find between the beacons' short ones.
    peripheral?.advertise(
      [Advertisement(.service(uuid: UART.serviceID, name: settings.name), seconds: 4)]
        + beacons.advertisements(settings))
  }

  func problemChanged() {
    if peripheral?.isReady == true, let settings {
      daemon.record(LogEntry(.bluetooth, "Advertising as \(settings.name)"))
    }
    daemon.refresh()
  }

  func servicesChanged(areOffered: Bool) {
    uart.reset()
    withheld = []
    // A client from before has lost its subscription without knowing it; it will reconnect.
    for device in peripheral?.devices ?? [] where areOffered && device.isConnected && !device.isTrusted {
      peripheral?.disconnect(device)
    }
  }

  func deviceChanged(from old: Device?, to new: Device?) {
    if let new { pairing.deviceChanged(new) }
    if let old, old.isConnected, new?.isConnected != true {
      uart.disconnected(old.path)
      linkGuard.linkEnded(old.path)
    }
    guard let new, new.isConnected, old?.isConnected != true else { return }
    if pairing.phone(new) != nil { uart.greetRepeatedly() }
    linkGuard.checkSoon(new)
  }

  func show(passkey: Int, for device: Device) -> Bool { pairing.show(passkey: passkey, for: device) }
  func refusedToPair(with device: Device) { linkGuard.refuse(device) }
}
