import BlueZ
import DoorProtocol
import LinuxSystem
import Timekeeping

/// Sends away the devices that may not stay connected, because a Pi may take only one connection at a time.
final class LinkGuard {
  private unowned let daemon: Daemon
  /// When each connected device, by its path, is to be checked.
  private var checks: [String: Uptime] = [:]
  /// Links whose pairing was refused. BlueZ takes 2 s to end one, and whatever it proves meanwhile counts for nothing.
  private var refused: Set<String> = []
  private let links: LinkEncryption? = .fromSystemd
  private var strangersLogged: TokenBucket = TokenBucket(burst: 3, thenEvery: .minutes(10))
  private var refusalsLogged: TokenBucket = TokenBucket(burst: 3, thenEvery: .minutes(10))
  private var refusalsUnlogged: Int = 0
  private lazy var alarm: any Alarm = daemon.loop.makeAlarm { [unowned self] in dismissStrangers() }

  /// For BlueZ to work out who a phone with a private address is.
  private static let grace: Span = .seconds(2)
  /// BlueZ asks a paired phone to encrypt as soon as it connects.
  private static let timeToEncrypt: Span = .seconds(10)

  init(daemon: Daemon) { self.daemon = daemon }

  private var peripheral: Peripheral? { daemon.radio.peripheral }

  /// A device that borrows a paired phone's address inherits that phone's subscription, key or no key.
  var mayBeOverheard: Bool { !refused.isEmpty || !unprovenPhones.isEmpty }

  /// The paired phones' addresses that are connected and have not shown their keys.
  private var unprovenPhones: [String] {
    guard let links, let adapter = peripheral?.adapterNumber else { return [] }
    return links.unencrypted(onAdapter: adapter).filter { address in
      daemon.keeper.state.phones.contains { $0.address == address }
    }
  }

  func hasRefused(_ path: String) -> Bool { refused.contains(path) }
  func forgetLinks() { refused = [] }

  func linkEnded(_ path: String) {
    refused.remove(path)
    checks[path] = nil
  }

  func checkSoon(_ device: Device) {
    let wait = daemon.radio.pairing.phone(device) == nil ? Self.grace : Self.timeToEncrypt
    checks[device.path] = checks[device.path] ?? daemon.loop.now + wait
    alarm.set(checks.values.min())
  }

  func dismiss(_ path: String) {
    guard let device = peripheral?.device(at: path), !hasRefused(path) else { return }
    peripheral?.disconnect(device)
    guard strangersLogged.take(at: daemon.loop.now) else { return }
    daemon.record(
      LogEntry(.bluetooth, "Disconnected \(device.address), which is not a paired phone", priority: .notice))
  }

  func refuse(_ device: Device) {
    let isKnown = daemon.radio.pairing.phone(device) != nil
    expel(device, "Refused to pair with \(device.address)" + (isKnown ? ", the address of a paired phone" : ""))
  }

  /// Deletes its keys, and any that it is about to get.
  func unpair(_ device: Device) {
    if device.isConnected { refused.insert(device.path) }
    peripheral?.remove(device)
  }

  private func expel(_ device: Device, _ text: String) {
    if device.isConnected, refused.insert(device.path).inserted { peripheral?.disconnect(device) }
    guard refusalsLogged.take(at: daemon.loop.now) else {
      refusalsUnlogged += 1
      return
    }
    let cure = daemon.radio.pairing.isOpen ? "" : "; if that was you, run petdoorctl pair first"
    let others = refusalsUnlogged > 0 ? " (and \(refusalsUnlogged) more since the last such line)" : ""
    refusalsUnlogged = 0
    daemon.record(LogEntry(.bluetooth, text + cure + others, priority: .warning))
  }

  private func dismissStrangers() {
    let now = daemon.loop.now
    let due = checks.filter { $0.value <= now }.keys
    checks = checks.filter { $0.value > now }
    alarm.set(checks.values.min())
    let radio = daemon.radio
    guard radio.access == .paired, !radio.pairing.isOpen else { return }
    for device in due.compactMap({ peripheral?.device(at: $0) }) where device.isConnected {
      if radio.pairing.phone(device) == nil {
        if !device.isTrusted { dismiss(device.path) }
      } else if unprovenPhones.contains(device.address) {
        expel(device, "Disconnected \(device.address), which has a paired phone's address but not its key")
      }
    }
  }
}
