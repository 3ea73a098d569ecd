import DoorAlerts
import DoorProtocol
import Timekeeping

/// Fetches an address again and again, but only while the daemon answers and alerts get out, so that its silence means
/// that this door cannot reach its owner.
final class Heartbeat {
  private(set) var failure: DeliveryFailure?
  var onChange: () -> Void = {}
  var mayBeat: () -> Bool = { true }
  /// Calls back if the daemon answers.
  var askDoor: (@escaping () -> Void) -> Void = { _ in }

  private let request: HTTPRequest
  private let interval: Span
  private let scheduler: any Scheduler
  private let worker: any Worker
  private var notBefore: Uptime = .zero
  private var isSending: Bool = false
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [unowned self] in beatIfDue() }

  /// So that one lost request does not look like a dead Pi.
  private static let retry: Span = .minutes(1)

  init(_ request: HTTPRequest, every interval: Span, scheduler: any Scheduler) {
    self.request = request
    self.interval = interval
    self.scheduler = scheduler
    worker = scheduler.makeWorker(name: "heartbeat")
  }

  /// A beat that found no daemon is made up for when this is next called.
  func beatIfDue() {
    guard isDue else { return }
    askDoor { [self] in
      guard isDue else { return }
      let began = scheduler.now
      isSending = true
      worker.run(
        { [request] in request.perform().failure },
        then: { [self] in
          isSending = false
          failure = $0
          notBefore = began + (failure == nil ? interval : min(interval, Self.retry))
          alarm.set(notBefore)
          onChange()
        })
    }
  }

  private var isDue: Bool { !isSending && scheduler.now >= notBefore && mayBeat() }
}
