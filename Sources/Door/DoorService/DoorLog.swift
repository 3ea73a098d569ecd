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

  /// A step's entries share its time, or they would be dated after the checkpoint that follows from them.
  func add(_ entries: [LogEntry], at time: WallTime) { for entry in entries { add(entry, at: time) } }

  func add(_ entries: [LogEntry]) { add(entries, at: clock().wall) }
  func add(_ entry: LogEntry) { add(entry, at: clock().wall) }

  private func add(_ entry: LogEntry, at time: WallTime) {
    var entry = entry
    entry.text = entry.text.printable
    let record = LogRecord(time: time - entry.age, entry: entry)
    output(entry)
    history.add(record)
    watchers.show(record)
    outbox.add(record)
  }
}
