import DoorClient
import DoorProtocol
import LinuxSystem
import Timekeeping

/// Follows the daemon's alerts and reports back to it, and finds it again after a restart.
final class AlertFeed {
  var onBatch: (AlertBatch) -> Void = { _ in }
  var onLoss: () -> Void = {}

  private let path: String
  private let loop: EventLoop
  private var alerts: DoorConnection?
  private var reports: DoorConnection?
  /// One for each report that has yet to be answered.
  private var answers: [() -> Void] = []
  private var isFollowing: Bool = false
  private lazy var alarm: any Alarm = loop.makeAlarm { [unowned self] in connect() }

  /// Short, so that an alert from a daemon's first moments also leaves within a second.
  private static let retry: Span = .milliseconds(500)
  private static let mostUnanswered: Int = 20

  init(path: String, loop: EventLoop) {
    self.path = path
    self.loop = loop
  }

  func connect() {
    alerts = try? DoorConnection(path: path, loop: loop, onLine: read, onClose: lose)
    if let alerts { alerts.send("alerts") } else { lose() }
  }

  /// `answered` runs only if the daemon does answer.
  func report(_ report: DeliveryReport, answered: @escaping () -> Void = {}) {
    guard isFollowing else { return }
    if answers.count >= Self.mostUnanswered { endReports() }
    reports = reports ?? (try? DoorConnection(path: path, loop: loop, onLine: readAnswer, onClose: endReports))
    guard let reports else { return }
    answers.append(answered)
    reports.send("report \(JSON.text(report))")
  }

  private func read(_ line: ControlLine) {
    if case .end = line { return lose() }
    guard case .output(let json) = line, let batch = try? JSON.decode(AlertBatch.self, from: json) else { return }
    isFollowing = true
    onBatch(batch)
  }

  private func readAnswer(_ line: ControlLine) {
    guard case .end = line, !answers.isEmpty else { return }
    let answered = answers.removeFirst()
    if answers.isEmpty { endReports() }
    answered()
  }

  private func endReports() {
    reports = nil
    answers = []
  }

  private func lose() {
    alerts = nil
    if isFollowing { onLoss() }
    isFollowing = false
    alarm.set(loop.now + Self.retry)
  }
}
