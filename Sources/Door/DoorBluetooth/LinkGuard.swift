import BlueZ
import DoorProtocol
import LinuxSystem
import Timekeeping

/// Knows who is on each link, and sends away those that may not stay: a Pi may take only one connection at a time.
final class LinkGuard {
  /// Who would hear a notification that was sent now.
  enum Audience { case trusted, inDoubt, nobody }

  var peripheral: Peripheral? { didSet { refused = [] } }
  var access: Snapshot.Access?
  /// The services are offered only over encrypted links.
  var mustEncrypt: Bool = false

  private let scheduler: any Scheduler
  private let log: (LogEntry) -> Void
  private let encryption: LinkEncryption? = .fromSystemd
  /// When each connected device, by its path, is to be checked.
  private var checks: [String: Uptime] = [:]
  /// Links whose pairing was refused. BlueZ takes 2 s to end one, and whatever it proves meanwhile counts for nothing.
  private var refused: Set<String> = []
  private var strangersLogged: TokenBucket = TokenBucket(burst: 3, thenEvery: .minutes(10))
  private var refusalsLogged: TokenBucket = TokenBucket(burst: 3, thenEvery: .minutes(10))
  private var refusalsUnlogged: Int = 0
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [weak self] in self?.dismissStrangers() }

  /// For BlueZ to work out who a phone with a private address is.
  private static let timeToIdentify: Span = .seconds(2)
  /// BlueZ asks a paired phone to encrypt as soon as it connects.
  private static let timeToEncrypt: Span = .seconds(10)

  init(scheduler: any Scheduler, log: @escaping (LogEntry) -> Void) {
    self.scheduler = scheduler
    self.log = log
  }

  var connected: [Device] { peripheral?.devices.filter(\.isConnected) ?? [] }

  /// No phone may use the door yet, so the UART is open to all, and says only how to pair.
  var onlyExplains: Bool { access.map { $0.strangers == .unpaired && $0.phones.isEmpty && !$0.isPairing } ?? false }

  /// A device that borrows a paired phone's address inherits that phone's subscription, key or no key. BlueZ takes a
  /// moment to deliver, and such a device could connect meanwhile, so nothing is sent while no paired phone is there.
  var audience: Audience {
    guard mustEncrypt else { return onlyExplains ? .nobody : .trusted }
    let links = linksOfPhones
    guard refused.isEmpty, links.allSatisfy(\.isEncrypted) else { return .inDoubt }
    // A phone that is pairing subscribes a moment before it is on the list.
    return !links.isEmpty ? .trusted : access?.isPairing == true ? .inDoubt : .nobody
  }

  func phone(_ device: Device) -> Phone? {
    device.isBonded ? access?.phones.first { $0.address == device.address } : nil
  }

  /// Nil for a link that may do nothing at all.
  func origin(of path: String) -> Origin? {
    let device = peripheral?.device(at: path)
    // A paired phone is known by its address, which is proof only while the link has to be encrypted.
    let phone = mustEncrypt ? device.flatMap(phone) : nil
    guard let access, !hasRefused(path), phone != nil || access.strangers != .unpaired else { return nil }
    let address = device?.address ?? String(path.suffix(17).map { $0 == "_" ? ":" : $0 })
    return phone.map(Origin.phone) ?? .stranger(address: address)
  }

  func hasRefused(_ path: String) -> Bool { refused.contains(path) }

  func linkEnded(_ path: String) {
    refused.remove(path)
    checks[path] = nil
  }

  func checkSoon(_ device: Device) {
    let wait = phone(device) == nil ? Self.timeToIdentify : Self.timeToEncrypt
    checks[device.path] = checks[device.path] ?? scheduler.now + wait
    alarm.set(checks.values.min())
  }

  func dismiss(_ path: String) {
    guard let device = peripheral?.device(at: path), !hasRefused(path) else { return }
    peripheral?.disconnect(device)
    guard strangersLogged.take(at: scheduler.now) else { return }
    log(LogEntry(.bluetooth, "Disconnected \(device.address), which is not a paired phone", priority: .notice))
  }

  func refuse(_ device: Device) {
    let remark = phone(device) == nil ? "" : ", the address of a paired phone"
    expel(device, "Refused to pair with \(device.address)\(remark)")
  }

  /// Deletes its keys, and any that it is about to get.
  func unpair(_ device: Device) {
    if device.isConnected { refused.insert(device.path) }
    peripheral?.remove(device)
  }

  /// The links that have a paired phone's address. Only the kernel knows whether one has shown its key.
  private var linksOfPhones: [(address: String, isEncrypted: Bool)] {
    guard let encryption, let adapter = peripheral?.adapterNumber else {
      return connected.filter { phone($0) != nil }.map { ($0.address, true) }
    }
    return encryption.links(onAdapter: adapter).filter { link in
      access?.phones.contains { $0.address == link.address } == true
    }
  }

  private func expel(_ device: Device, _ text: String) {
    if device.isConnected, refused.insert(device.path).inserted { peripheral?.disconnect(device) }
    guard refusalsLogged.take(at: scheduler.now) else {
      refusalsUnlogged += 1
      return
    }
    let cure = access?.isPairing == true ? "" : "; if that was you, run petdoorctl pair first"
    let others = refusalsUnlogged > 0 ? " (and \(refusalsUnlogged) more since the last such line)" : ""
    refusalsUnlogged = 0
    log(LogEntry(.bluetooth, text + cure + others, priority: .warning))
  }

  private func dismissStrangers() {
    let now = scheduler.now
    let due = checks.filter { $0.value <= now }.keys
    checks = checks.filter { $0.value > now }
    alarm.set(checks.values.min())
    guard let access, access.strangers == .unpaired, !access.isPairing, !onlyExplains else { return }
    for device in connected where due.contains(device.path) {
      if phone(device) == nil {
        if !device.isTrusted { dismiss(device.path) }
      } else if linksOfPhones.contains(where: { $0.address == device.address && !$0.isEncrypted }) {
        expel(device, "Disconnected \(device.address), which has a paired phone's address but not its key")
      }
    }
  }
}
