import DoorProtocol
import DoorStore
import DoorText
import Timekeeping

/// Sends `history` a page at a time, each only when the client has taken the last.
struct HistoryReport {
  private typealias Page =
    @Sendable (HistoryDatabase, HistoryDatabase.Cursor) throws -> ([String], HistoryDatabase.Cursor?)

  unowned let daemon: Daemon
  let session: ControlSession

  func send(_ form: Command.HistoryForm, since: Span?) {
    let now = WallTime.now
    let period = (now - (since ?? .days(form == .trace ? 7 : 1)))..<now
    let start = HistoryDatabase.Cursor(from: period.lowerBound)
    let events: Page = { database, cursor in
      let (records, next) = try database.records(after: cursor)
      return (
        records.map { EventReport($0.entry, at: $0.time, in: .system) }.map { form == .json ? JSON.text($0) : $0.line },
        next
      )
    }
    switch form {
    case .json:
      send(events, from: start)
    case .trace:
      session.send([.output(TraceRow.header)]) { send(Self.trace, from: start) }
    case .text:
      let chart: Page = { [unit = daemon.settings.unit] database, _ in
        let samples = try database.means(over: period, step: Chart.columnWidth(for: period))
        return (Chart(samples: samples, over: period).lines(unit: unit, zone: .system) + [""], nil)
      }
      send(chart, from: start) { send(events, from: start) }
    }
  }

  private static let trace: Page = { database, cursor in
    let (items, next) = try database.trace(after: cursor)
    let lines = items.map { item in
      switch item {
      case .sample(let sample): TraceRow.line(for: sample, in: .system)
      case .event(let event, let time): TraceRow.line(for: event, at: time, in: .system)
      }
    }
    return (lines, next)
  }

  private func send(_ page: @escaping Page, from cursor: HistoryDatabase.Cursor, then next: (() -> Void)? = nil) {
    daemon.history.query {
      try page($0, cursor)
    } then: { result in
      switch result {
      case .failure(let error):
        session.finish(Reply(refused: "history cannot be read: \(error)"))
      case .success(let (lines, cursor)):
        session.send(lines.map(ControlLine.output)) {
          if let cursor {
            send(page, from: cursor, then: next)
          } else if let next {
            next()
          } else {
            session.send([.end(.done)])
          }
        }
      }
    }
  }
}
