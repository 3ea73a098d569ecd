import DoorProtocol
import DoorStore
import PlainText
import Timekeeping

/// Takes each line of the door's story to history, to watchers, to the outbox and to the journal.
final class DoorLog {
  var output: (LogEntry) -> Void = { _ in }
  private let history: HistoryKeeper
  private let watchers: Watchers
  private let outbox: Outbox
  private let clock: () -> Moment

  init(history: HistoryKeeper, watchers: Watchers, outbox: Outbox, clock: @escaping () -> Moment) {
    self.history = history
    self.watchers = watchers
    self.outbox = outbox
    self.clock = clock
  }

  func add(_ entries: [LogEntry]) { for entry in entries { add(entry) } }

  func add(_ entry: LogEntry) {
    var entry = entry
    entry.text = entry.text.printable
    let record = LogRecord(time: clock().wall - entry.age, entry: entry)
    output(entry)
    history.add(record)
    watchers.show(record)
    outbox.add(record)
  }
}
