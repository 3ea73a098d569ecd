import DoorProtocol
import Timekeeping

/// Finds out whether the broker takes our messages, by waiting for some of them to come back.
///
/// A broker denies a message of QoS 0 in silence. At QoS 1 it would say so, but old state would be sent again after
/// a break, and could overwrite the new.
final class EchoCheck {
  let topics: [String]
  private let scheduler: any Scheduler
  private let onMissing: (_ topic: String) -> Void
  private var unsent: Set<String> = []
  private var awaited: Set<String> = []
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [unowned self] in
    for topic in awaited.sorted() { onMissing(topic) }
    awaited = []
  }

  private static let patience: Span = .seconds(5)

  init(topics: [String], on scheduler: any Scheduler, onMissing: @escaping (_ topic: String) -> Void) {
    self.topics = topics
    self.scheduler = scheduler
    self.onMissing = onMissing
  }

  /// For each new connection.
  func begin() {
    unsent = Set(topics)
    awaited = []
  }

  func sent(_ topic: String) {
    guard unsent.remove(topic) != nil else { return }
    awaited.insert(topic)
    alarm.set(scheduler.now + Self.patience)
  }

  func received(_ topic: String) { awaited.remove(topic) }
}
