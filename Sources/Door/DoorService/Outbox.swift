import DoorProtocol
import DoorStore
import PlainText
import Timekeeping

/// Keeps each alert until `petdoor-notify` has stored it, so that neither program's restart loses one.
final class Outbox {
  /// What the reader last said of itself.
  private(set) var report: DeliveryReport?
  var passagesAreWanted: Bool = false

  private let store: Store
  private let zone: Zone
  private let scheduler: any Scheduler
  private var readers: [any Client] = []
  private var nextPulse: Uptime = .zero
  private var unansweredPulses: Int = 0
  /// Those who wait to hear what came of a test.
  private var testers: [any Client] = []
  private lazy var testAlarm: any Alarm = scheduler.makeAlarm { [weak self] in
    self?.endTest(with: Reply(refused: "petdoor-notify does not answer; restart it"))
  }

  /// Each is in every write of the state.
  private static let mostAlerts: Int = 50
  /// A little short of two idle ticks.
  private static let pulse: Span = .seconds(9)
  /// The reader answers every second pulse.
  private static let mostUnanswered: Int = 4
  /// Longer than a delivery may take, and shorter than a client waits.
  private static let testPatience: Span = .seconds(25)

  init(store: Store, zone: Zone, scheduler: any Scheduler) {
    self.store = store
    self.scheduler = scheduler
    self.zone = zone
  }

  var hasReader: Bool { !readers.isEmpty }
  var readerIsSilent: Bool { hasReader && unansweredPulses >= Self.mostUnanswered }

  func closeIfUnread() { if !hasReader { store.remember(outbox: nil) } }

  func add(_ record: LogRecord) {
    guard record.entry.alert != nil, var outbox = store.state.outbox else { return }
    let alert = PendingAlert(record.entry, at: record.time, in: zone)
    outbox.alerts.append(alert)
    // Passages go first, and one that nobody asked for is no loss.
    let dropsOnlyUnwanted = !passagesAreWanted && outbox.alerts.contains { $0.event.alert?.isPassage == true }
    let dropped = outbox.alerts.trim(to: Self.mostAlerts)
    if !dropsOnlyUnwanted { outbox.dropped += dropped }
    store.remember(outbox: outbox)
    send(AlertBatch(alerts: [alert]), to: readers)
  }

  func add(reader: any Client) {
    unansweredPulses = 0
    reader.role = .holding
    readers.append(reader)
    send(store.state.outbox ?? AlertBatch(), to: [reader])
  }

  func remove(_ client: any Client) {
    readers.removeAll { $0 === client }
    testers.removeAll { $0 === client }
    if !hasReader { report = nil }
  }

  func test(for client: any Client) throws {
    guard hasReader else { throw InputError("petdoor-notify is not running") }
    testers.append(client)
    guard testers.count == 1 else { return }
    var batch = AlertBatch()
    batch.wantsTest = true
    send(batch, to: readers)
    testAlarm.set(scheduler.now + Self.testPatience)
  }

  func topic() throws -> String {
    guard hasReader else { throw InputError("alerts are not being sent; sudo petdoorctl setup turns them on") }
    guard let topic = report?.topic else { throw InputError("alerts do not go to an ntfy topic") }
    return topic
  }

  func take(_ new: DeliveryReport) {
    if hasReader { report = new }
    unansweredPulses = 0
    if let results = new.tested { endTest(with: Reply(results)) }
    guard let alerts = store.state.outbox?.alerts, let last = alerts.firstIndex(where: { $0.id == new.taken }) else {
      return
    }
    store.remember(outbox: AlertBatch(alerts: Array(alerts[(last + 1)...])))
  }

  /// From the door's own tick, so that it shows that the rules are running and costs no wake-up.
  func showSignOfLife(at now: Uptime) {
    guard hasReader, now >= nextPulse else { return }
    nextPulse = now + Self.pulse
    unansweredPulses += 1
    send(AlertBatch(), to: readers)
  }

  private func endTest(with reply: Reply) {
    let waiting = testers
    testers = []
    testAlarm.set(nil)
    for client in waiting { client.finish(reply) }
  }

  private func send(_ batch: AlertBatch, to readers: [any Client]) {
    for reader in readers { reader.send([JSON.text(batch)], then: nil) }
  }
}
