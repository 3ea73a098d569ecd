import DoorProtocol
import DoorStore
import DoorText
import Timekeeping

/// Sends `history` a page at a time, each only when the client has taken the last.
struct HistoryReport {
  typealias Page =
    @Sendable (HistoryDatabase, HistoryDatabase.Cursor) throws -> ([String], HistoryDatabase.Cursor?)

  let history: HistoryKeeper
  let narrator: Narrator
  /// For a guest, nothing before this is shown.
  let earliest: WallTime?
  let client: any Client

  /// For a phone, whose link is slow.
  func sendLatest(json: Bool) {
    let shown = history.recent.filter { $0.time >= earliest ?? $0.time }
    let fields =
      json
      ? shown.map { Field(json: EventReport($0.entry, at: $0.time, in: narrator.door.zone)) }
      : shown.suffix(6).map { Field("event", "\(narrator.clock($0.time)) \($0.entry.text)") }
    client.finish(Reply(ok: "history", fields: fields))
  }

  func send(_ form: Command.HistoryForm, since: Since?) throws {
    let zone = narrator.door.zone
    let now = narrator.now.wall
    let period = try start(of: since ?? .ago(.days(form == .trace ? 7 : 1)))..<now
    let start = HistoryDatabase.Cursor(from: period.lowerBound)
    let events = Self.events(until: now, json: form == .json, in: zone)
    switch form {
    case .json:
      send(events, from: start)
    case .trace:
      let opening: Page = { [earliest] database, _ in
        let state = try database.checkpoint(before: period.lowerBound).flatMap {
          $0.time >= earliest ?? $0.time ? $0 : nil
        }
        let row = state.map { TraceRow.line(for: "state \(JSON.text($0))", at: period.lowerBound, in: zone) }
        return ([TraceRow.header] + [row].compactMap { $0 }, nil)
      }
      history.queryOnceCaughtUp { _ in
      } then: { result in
        orRefuse(result) { send(opening, from: start) { send(Self.trace(until: now, in: zone), from: start) } }
      }
    case .chart:
      send(Self.means(over: period, in: zone), from: start)
    case .text:
      let chart: Page = { [unit = narrator.unit] database, _ in
        let timeline = Timeline(period: period)
        let samples = try database.means(over: period, step: timeline.columnWidth)
        return (Chart(samples: samples, on: timeline).lines(unit: unit, zone: zone) + [""], nil)
      }
      send(chart, from: start) { send(events, from: start) }
    }
  }

  func start(of since: Since) throws -> WallTime {
    let now = narrator.now.wall
    let asked = try since.start(seenFrom: now, in: narrator.door.zone)
    return min(max(asked, earliest ?? asked), now)
  }

  /// Rows from after `end` were written by a clock that ran ahead.
  static func events(
    until end: WallTime, json: Bool, in zone: Zone,
    where isWanted: @escaping @Sendable (LogRecord) -> Bool = { _ in true }
  ) -> Page {
    { database, cursor in
      let (records, next) = try database.records(after: cursor)
      let past = records.prefix { $0.time <= end }
      let reports = past.filter(isWanted).map { EventReport($0.entry, at: $0.time, in: zone) }
      return (reports.map { json ? JSON.text($0) : $0.line }, past.count < records.count ? nil : next)
    }
  }

  private struct Mean: Encodable {
    let time: String
    let seconds: Int
    @Nullable var light: Double?
    @Nullable var temperature: Double?
    let locked: Bool
  }

  /// Enough for a chart on a phone. A stretch without readings is left out.
  private static func means(over period: Range<WallTime>, in zone: Zone) -> Page {
    { database, _ in
      let step = max(Span.seconds((period.upperBound - period.lowerBound).seconds / 288), .minutes(2))
      let means = try database.means(over: period, step: step).map { sample in
        Mean(
          time: zone.iso(period.lowerBound + (sample.time - period.lowerBound).roundedDown(to: step)),
          seconds: step.seconds,
          light: sample.light?.rounded(), temperature: sample.temperature.map { ($0 * 10).rounded() / 10 },
          locked: sample.isLocked)
      }
      return (means.map { JSON.text($0) }, nil)
    }
  }

  private static func trace(until end: WallTime, in zone: Zone) -> Page {
    { database, cursor in
      let (items, next) = try database.trace(after: cursor)
      let lines = items.prefix { $0.time <= end }.map { item in
        switch item {
        case .sample(let sample): TraceRow.line(for: sample, in: zone)
        case .event(let event, let time): TraceRow.line(for: event, at: time, in: zone)
        }
      }
      return (lines, lines.count < items.count ? nil : next)
    }
  }

  func orRefuse<Value>(_ result: Result<Value, any Error>, _ use: (Value) -> Void) {
    switch result {
    case .success(let value): use(value)
    case .failure(let error): client.finish(Reply(refused: "history cannot be read: \(error)"))
    }
  }

  func send(_ page: @escaping Page, from cursor: HistoryDatabase.Cursor, then next: (() -> Void)? = nil) {
    history.query {
      try page($0, cursor)
    } then: { result in
      orRefuse(result) { lines, cursor in
        client.send(lines) {
          if let cursor {
            send(page, from: cursor, then: next)
          } else if let next {
            next()
          } else {
            client.finish(Reply(ok: "history", lines: []))
          }
        }
      }
    }
  }
}
