import BlueZ
import DoorProtocol
import DoorStore
import DoorText
import PlainText
import Timekeeping

/// The pairing window, and the list of phones that came through it.
final class Pairing {
  private unowned let daemon: Daemon
  private var session: ControlSession?
  /// Devices that were shown a code in this window.
  private var candidates: Set<String> = []
  private var codesShown: Int = 0
  private lazy var alarm: any Alarm = daemon.loop.makeAlarm { [unowned self] in
    close(Reply(refused: "no phone paired within two minutes"))
  }

  private static let window: Span = .minutes(2)
  /// Each code is one guess in a million for whoever is in range.
  private static let mostCodes: Int = 5
  private static let mostPhones: Int = 32

  init(daemon: Daemon) { self.daemon = daemon }

  var isOpen: Bool { session != nil }
  private var phones: [Phone] { daemon.keeper.state.phones }

  func phone(_ device: Device) -> Phone? { device.isBonded ? phones.first { $0.address == device.address } : nil }

  var list: Reply {
    let lines = phones.map {
      "\($0.address)  paired \(Zone.system.local($0.pairedAt).day.iso)  \($0.name ?? "")".trimmed
    }
    return Reply(ok: "phones", lines: lines.isEmpty ? ["No phone is paired."] : lines)
  }

  func open(for asker: ControlSession) {
    let radio = daemon.radio
    guard radio.peripheral != nil else { return asker.finish(Reply(refused: "Bluetooth is off in the config")) }
    if let problem = radio.problem { return asker.finish(Reply(refused: "Bluetooth is not working: \(problem)")) }
    guard !isOpen else { return asker.finish(Reply(refused: "a pairing window is open already")) }
    guard phones.count < Self.mostPhones else {
      return asker.finish(Reply(refused: "\(Self.mostPhones) phones are paired; forget one first"))
    }
    session = asker
    asker.isPrecious = true
    codesShown = 0
    asker.onClose.append { [unowned self, unowned asker] in if session === asker { close(Reply(refused: "cancelled")) }
    }
    alarm.set(daemon.loop.now + Self.window)
    let settings = daemon.settings.bluetooth
    var lines = [
      "Within two minutes, connect to \(settings.name) from the phone's app, and type the code shown here.",
      "A code lasts 30 s. If the app drops the connection, connect again.",
    ]
    if settings.access == .guarded, !daemon.keeper.state.hasEverPaired {
      lines.append("Warning: once a phone has paired, every other phone must pair too.")
    }
    daemon.record(
      LogEntry(
        .bluetooth, "A pairing window was opened by user \(asker.user)", priority: .notice, origin: "user \(asker.user)"
      ))
    radio.accessChanged()
    // A phone that came any sooner would be dropped when the services change.
    radio.peripheral?.whenSettled { [weak self, weak asker] in
      if let asker, self?.session === asker { asker.send(lines.map(ControlLine.output)) }
    }
  }

  func show(passkey: Int, for device: Device) -> Bool {
    if codesShown >= Self.mostCodes {
      close(Reply(refused: "\(Self.mostCodes) codes were not typed right; if that was not you, someone is guessing"))
    }
    guard let session, !daemon.radio.linkGuard.hasRefused(device.path) else {
      daemon.radio.linkGuard.refuse(device)
      return false
    }
    codesShown += 1
    guard !device.isBonded else {
      // BlueZ gives no sign when new keys replace old ones, so the old must go first.
      daemon.radio.linkGuard.unpair(device)
      daemon.keeper.state.phones.removeAll { $0.address == device.address }
      session.send([.output("\(device.address) had old keys, which are now deleted. Connect from it once more.")])
      return false
    }
    candidates.insert(device.path)
    session.send([.output("Code: \(passkey.zeroPadded(to: 6))")])
    return true
  }

  func deviceChanged(_ device: Device) {
    let name = device.name.map { String($0.printable.unicodeScalars.prefix(64)) }
    if let index = phones.firstIndex(where: { $0.address == device.address }), device.isBonded, name != nil,
      phones[index].name == nil
    {
      daemon.keeper.state.phones[index].name = name
    }
    if daemon.radio.linkGuard.hasRefused(device.path) { candidates.remove(device.path) }
    guard candidates.contains(device.path) else { return }
    // The code proves nothing about a later connection from the same address.
    if !device.isConnected, !device.isBonded { candidates.remove(device.path) }
    guard device.isBonded else { return }
    var state = daemon.keeper.state
    state.phones =
      phones.filter { $0.address != device.address } + [Phone(address: device.address, name: name, pairedAt: .now)]
    state.hasEverPaired = true
    daemon.keeper.state = state
    candidates.remove(device.path)
    close(Reply(ok: "paired \(device.address)\(name.map { " (\($0))" } ?? "")"))
  }

  func forget(_ address: String?) throws -> Reply {
    let gone = phones.map(\.address).filter { address == nil || $0 == address }
    if let address, gone.isEmpty { throw InputError("\(address.quoted) is not a paired phone; phones lists them") }
    daemon.keeper.state.phones.removeAll { gone.contains($0.address) }
    for device in daemon.radio.peripheral?.devices ?? [] where gone.contains(device.address) {
      daemon.radio.peripheral?.remove(device)
    }
    var reply = Reply(ok: gone.isEmpty ? "no phone was paired" : "forgot \(gone.joined(separator: ", "))")
    if phones.isEmpty, daemon.radio.access == .paired { reply.warn("no phone can use the door until one is paired") }
    return reply
  }

  private func close(_ reply: Reply) {
    guard let asker = session else { return }
    // A code that is typed too late must not count.
    for device in candidates.compactMap({ daemon.radio.peripheral?.device(at: $0) }) {
      daemon.radio.linkGuard.unpair(device)
    }
    session = nil
    candidates = []
    asker.isPrecious = false
    alarm.set(nil)
    daemon.record(LogEntry(.bluetooth, "The pairing window has closed: \(reply.summary)", priority: .notice))
    daemon.radio.accessChanged()
    guard reply.outcome == .done else { return asker.finish(reply) }
    daemon.keeper.whenStored {
      asker.finish($0.map { Reply(refused: "\(reply.summary), but that was not stored: \($0)") } ?? reply)
    }
  }
}
