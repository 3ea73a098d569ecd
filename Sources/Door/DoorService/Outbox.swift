import DoorProtocol
import DoorStore
import Timekeeping

/// Keeps each alert until `petdoor-notify` has stored it, so that neither program's restart loses one.
final class Outbox {
  /// What the reader last said of itself.
  private(set) var report: DeliveryReport?
  var passagesAreWanted: Bool = false

  private let store: Store
  private let zone: Zone
  private var readers: [any Client] = []
  private var nextPulse: Uptime = .zero

  /// Each is in every write of the state.
  private static let mostAlerts: Int = 50
  /// A little short of two idle ticks.
  private static let pulse: Span = .seconds(9)

  init(store: Store, zone: Zone) {
    self.store = store
    self.zone = zone
  }

  var hasReader: Bool { !readers.isEmpty }

  func open() { store.remember(outbox: store.state.outbox ?? AlertBatch()) }

  func closeIfUnread() { if !hasReader { store.remember(outbox: nil) } }

  func add(_ record: LogRecord) {
    guard record.entry.alert != nil, var outbox = store.state.outbox else { return }
    let alert = PendingAlert(record.entry, at: record.time, in: zone)
    outbox.alerts.append(alert)
    let makesRoomUnmissed = !passagesAreWanted && outbox.alerts.contains { $0.event.alert?.isPassage == true }
    let dropped = outbox.alerts.trim(to: Self.mostAlerts)
    if !makesRoomUnmissed { outbox.dropped += dropped }
    store.remember(outbox: outbox)
    send(AlertBatch(alerts: [alert]), to: readers)
  }

  func add(reader: any Client) {
    open()
    reader.role = .holding
    readers.append(reader)
    send(store.state.outbox ?? AlertBatch(), to: [reader])
  }

  func remove(_ client: any Client) {
    readers.removeAll { $0 === client }
    if !hasReader { report = nil }
  }

  func take(_ new: DeliveryReport) {
    if hasReader { report = new }
    guard let alerts = store.state.outbox?.alerts, let last = alerts.firstIndex(where: { $0.id == new.taken }) else {
      return
    }
    store.remember(outbox: AlertBatch(alerts: Array(alerts[(last + 1)...])))
  }

  /// From the door's own tick, so that it shows that the rules are running and costs no wake-up.
  func showSignOfLife(at now: Uptime) {
    guard hasReader, now >= nextPulse else { return }
    nextPulse = now + Self.pulse
    send(AlertBatch(), to: readers)
  }

  private func send(_ batch: AlertBatch, to readers: [any Client]) {
    for reader in readers { reader.send([JSON.text(batch)], then: nil) }
  }
}
