import BlueZ
import DoorConfig
import DoorProtocol
import LinuxSystem
import PlainText

/// The door over Bluetooth. It offers what each snapshot says, and passes on what phones and BlueZ do.
public final class BluetoothFrontEnd {
  private let host: any BluetoothHost
  private let loop: EventLoop
  private let links: LinkGuard
  private let notifier: Notifier
  private let uart: UART
  private let standard: StandardServices
  private var beacons: Beacons = Beacons()
  private var access: Snapshot.Access?
  private var offered: (needsPairing: Bool, hasBattery: Bool)?
  /// Devices that were shown a code in this pairing window.
  private var candidates: Set<String> = []

  /// Phones whose keys are still to be deleted. A guest's access can end before BlueZ is there.
  private var forgotten: Set<String> = []

  public init(host: any BluetoothHost, loop: EventLoop) {
    self.host = host
    self.loop = loop
    links = LinkGuard(scheduler: loop, log: host.record)
    notifier = Notifier(links: links, scheduler: loop)
    uart = UART(handler: host, links: links, notifier: notifier, scheduler: loop)
    standard = StandardServices(links: links, notifier: notifier)
    uart.onSubscription = { [weak self] in self?.reportState() }
  }

  private var peripheral: Peripheral? { links.peripheral }

  public func show(_ snapshot: Snapshot) {
    let hadBattery = standard.hasBattery
    standard.show(snapshot)
    let beaconChanged = snapshot.access.settings.broadcastsBTHome && beacons.update(snapshot)
    if snapshot.access != access || standard.hasBattery != hadBattery {
      apply(snapshot.access)
    } else if beaconChanged {
      advertise(snapshot.access.settings)
    }
    uart.show(snapshot)
  }

  public func show(isLockedByHand: Bool) { uart.show(isLockedByHand: isLockedByHand) }

  /// Alerts name pets and tags, which are no stranger's business.
  public func alert(_ text: String) { if access?.strangers != .stranger { uart.send([Field("alert", text)]) } }

  public func forget(_ addresses: [String]) {
    forgotten.formUnion(addresses)
    for device in peripheral?.devices ?? [] where forgotten.remove(device.address) != nil { peripheral?.remove(device) }
    if peripheral?.isReady == true { forgotten = [] }
  }

  private func apply(_ new: Snapshot.Access) {
    let old = access
    let settings = new.settings
    access = new
    links.access = new
    if settings.isEnabled != old?.settings.isEnabled || settings.adapter != old?.settings.adapter {
      offered = nil
      links.peripheral = settings.isEnabled ? Peripheral(adapter: settings.adapter, loop: loop, delegate: self) : nil
      servicesChanged(areOffered: false)
    }
    if !new.isPairing { dismissCandidates() }
    peripheral?.name = settings.name
    peripheral?.isPairable = new.isPairing
    advertise(settings)
    // Asking for encryption is also what makes a phone offer to pair.
    offer(needsPairing: !links.onlyExplains && (new.strangers == .unpaired || new.isPairing))
    for device in links.connected { links.checkSoon(device) }
    if new.isPairing, old?.isPairing != true { peripheral?.whenSettled(host.pairingIsReady) }
  }

  private func offer(needsPairing: Bool) {
    let wanted = (needsPairing: needsPairing, hasBattery: standard.hasBattery)
    guard let peripheral, offered.map({ $0 != wanted }) ?? true else { return }
    offered = wanted
    links.mustEncrypt = needsPairing
    peripheral.offer([uart.service] + standard.services, needsPairing: needsPairing)
  }

  private func advertise(_ settings: BluetoothSettings) {
    // The UART's long turn keeps it easy to find between the beacons' short ones.
    let main = Advertisement(.service(uuid: UART.serviceID, name: settings.name), seconds: 4)
    peripheral?.advertise([main] + beacons.advertisements(settings))
  }

  /// A code that is typed after the window has closed must not count.
  private func dismissCandidates() {
    for device in candidates.compactMap({ peripheral?.device(at: $0) }) { links.unpair(device) }
    candidates = []
  }

  private func followPairing(of device: Device) {
    let name = device.name.map { String($0.printable.unicodeScalars.prefix(64)) }
    if let name, let phone = links.phone(device), phone.name == nil { host.learnName(name, ofPhone: device.address) }
    // A code proves nothing about a later connection from the same address.
    if links.hasRefused(device.path) || !(device.isConnected || device.isBonded) { candidates.remove(device.path) }
    if device.isBonded, candidates.remove(device.path) != nil { host.paired(device.address, name: name) }
  }

  private func reportState() {
    host.bluetoothChanged(
      BluetoothState(
        problem: peripheral?.problem?.description, isAdvertising: peripheral?.isReady == true,
        hasListeners: uart.hasListeners))
  }
}

extension BluetoothFrontEnd: PeripheralDelegate {
  public func problemChanged() {
    if peripheral?.isReady == true, let access {
      host.record(LogEntry(.bluetooth, "Advertising as \(access.settings.name)"))
      forget([])
    }
    reportState()
  }

  public func servicesChanged(areOffered: Bool) {
    uart.reset()
    notifier.reset()
    // A client from before has lost its subscription without knowing it; it will reconnect.
    for device in links.connected where areOffered && !device.isTrusted { peripheral?.disconnect(device) }
    reportState()
  }

  public func deviceChanged(from old: Device?, to new: Device?) {
    if let new { followPairing(of: new) }
    if let old, old.isConnected, new?.isConnected != true {
      uart.disconnected(old.path)
      links.linkEnded(old.path)
    }
    if let new, new.isConnected, old?.isConnected != true {
      if links.phone(new) != nil { uart.greetRepeatedly() }
      links.checkSoon(new)
    }
    reportState()
  }

  public func show(passkey: Int, for device: Device) -> Bool {
    let answer =
      links.hasRefused(device.path)
      ? .refused : host.pairingBegan(by: device.address, code: passkey, hasOldKeys: device.isBonded)
    switch answer {
    case .codeIsShown: candidates.insert(device.path)
    case .deleteOldKeys: links.unpair(device)
    case .refused: links.refuse(device)
    }
    return answer == .codeIsShown
  }

  public func refusedToPair(with device: Device) { links.refuse(device) }
}
