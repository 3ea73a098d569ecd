import DoorConfig
import DoorProtocol
import DoorStore
import DoorText
import PlainText
import Timekeeping

/// The two minutes in which one phone may pair.
final class PairingWindow {
  private struct Window {
    let client: any Client
    let invitation: Invitation
    /// Until they have been sent. A phone that came any sooner would be dropped when the services change.
    var instructions: [String]
    var codesShown: Int = 0
  }

  /// The window has opened or closed.
  var onChange: () -> Void = {}
  private let store: Store
  private let log: DoorLog
  private let scheduler: any Scheduler
  private var window: Window?
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [weak self] in
    self?.close(Reply(refused: "no phone paired within two minutes"))
  }

  private static let length: Span = .minutes(2)
  /// Each code is one guess in a million for whoever is in range.
  private static let mostCodes: Int = 5

  init(store: Store, log: DoorLog, scheduler: any Scheduler) {
    self.store = store
    self.log = log
    self.scheduler = scheduler
  }

  var isOpen: Bool { window != nil }
  /// Whom the window is open for.
  var invitation: Invitation? { window?.invitation }

  func open(
    _ invitation: Invitation, for client: any Client, from origin: Origin, settings: BluetoothSettings,
    bluetooth: BluetoothState, access: Access
  ) throws {
    guard settings.isEnabled else { throw InputError("Bluetooth is off in the config") }
    if let problem = bluetooth.problem { throw InputError("Bluetooth is not working: \(problem)") }
    guard !isOpen else { throw InputError("a pairing window is open already") }
    try access.checkRoom(for: invitation)
    if invitation.isGuest, settings.access == .open {
      throw InputError("with bluetooth.access = open every phone may do anything; for a guest, set it to paired")
    }
    var instructions = [
      "Within two minutes, connect to \(settings.name) from the phone's app, and type the code shown here.",
      "A code lasts 30 s. If the app drops the connection, connect again.",
    ]
    if settings.access == .guarded, !access.hasEverPaired {
      instructions.append("Warning: once a phone has paired, every other phone must pair too.")
    }
    window = Window(client: client, invitation: invitation, instructions: instructions)
    client.role = .holding
    alarm.set(scheduler.now + Self.length)
    log.add(
      LogEntry(.bluetooth, "A pairing window was opened by \(origin.name)", priority: .notice, origin: origin.name))
    onChange()
  }

  func invite() {
    guard let window else { return }
    self.window?.instructions = []
    window.client.send(window.instructions, then: nil)
  }

  func answer(_ address: String, code: Int, hasOldKeys: Bool) -> PairingAnswer {
    guard let window else { return .refused }
    guard window.codesShown < Self.mostCodes else {
      close(Reply(refused: "\(Self.mostCodes) codes were not typed right; if that was not you, someone is guessing"))
      return .refused
    }
    self.window?.codesShown += 1
    guard hasOldKeys else {
      window.client.send(["Code: \(code.zeroPadded(to: 6))"], then: nil)
      return .codeIsShown
    }
    window.client.send(["\(address) had old keys, which are now deleted. Connect from it once more."], then: nil)
    return .deleteOldKeys
  }

  func cancel(ifOpenFor client: any Client) { if window?.client === client { close(Reply(refused: "cancelled")) } }

  func close(_ reply: Reply) {
    guard let client = window?.client else { return }
    window = nil
    client.role = .ordinary
    alarm.set(nil)
    log.add(LogEntry(.bluetooth, "The pairing window has closed: \(reply.summary)", priority: .notice))
    onChange()
    guard reply.outcome == .done else { return client.finish(reply) }
    store.whenStored { problem in
      client.finish(problem.map { Reply(refused: "\(reply.summary), but that was not stored: \($0)") } ?? reply)
    }
  }
}
