import DoorAlerts
import DoorProtocol
import Timekeeping

/// The far end of the alerts: a webhook behind the real courier, which loses every third message.
final class Receiver: Client {
  /// The fields of a message that a webhook would look at.
  private struct Event: Decodable {
    let alert: String
    let fault: String?
    let ends: String?
    let events: [Event]?
  }

  var role: ClientRole = .ordinary
  /// Each alert that has come and has had no all-clear, as its name and that of its fault.
  private(set) var open: Set<String> = []
  private var courier: Courier?
  private var taken: [String] = []
  private var hasUnreported: Bool = false
  private var attempts: Int = 0

  init(scheduler: any Scheduler, clock: @escaping () -> WallTime) {
    courier = Courier(backlog: AlertBatch(), scheduler: scheduler, clock: clock, zone: .utc) { [weak self] in
      $1(self?.deliver($0))
    }
  }

  /// Nil if nothing has come since the last one.
  func nextReport() -> DeliveryReport? {
    defer { hasUnreported = false }
    return hasUnreported ? DeliveryReport(taken: taken.last, passesAlertsOn: true, problem: nil) : nil
  }

  func send(_ lines: [String], then next: (() -> Void)?) {
    let alerts = lines.flatMap { (try? JSON.decode(AlertBatch.self, from: $0))?.alerts ?? [] }
    let new = alerts.filter { !taken.contains($0.id) }
    taken += new.map(\.id)
    hasUnreported = hasUnreported || !alerts.isEmpty
    courier?.add(AlertBatch(alerts: new.filter { $0.event.alert?.isPassage != true }))
    next?()
  }

  func finish(_ reply: Reply) {}

  private func deliver(_ message: Message) -> DeliveryFailure? {
    attempts += 1
    guard !attempts.isMultiple(of: 3), let sent = try? JSON.decode(Event.self, from: message.json) else {
      return DeliveryFailure("the message was lost")
    }
    for event in sent.events ?? [sent] {
      let name = [event.ends ?? event.alert, event.fault].compactMap { $0 }.joined(separator: " ")
      if event.ends == nil { open.insert(name) } else { open.remove(name) }
    }
    return nil
  }
}
