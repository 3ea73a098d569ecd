import DoorProtocol
import DoorStats
import DoorStore
import DoorText
import Timekeeping

/// `stats` and `history --pet`.
extension HistoryReport {
  func sendStats(since: Since?, _ form: Command.StatsForm, isBrief: Bool) throws {
    let period = try period(since)
    study(period) { study in
      guard !isBrief else { return client.finish(Reply(ok: "stats", fields: study.stats.fields(), lines: [])) }
      guard form != .text else { return client.finish(Reply(ok: "stats", lines: study.stats.lines)) }
      StatsJSON(study, from: period.lowerBound, hasOutings: form == .json, for: self).send()
    }
  }

  func send(_ form: Command.HistoryForm, ofPet typed: String, since: Since?, isBrief: Bool) throws {
    let name = try narrator.door.rules.pet(called: typed).name
    let period = try period(since)
    study(period) { study in
      guard !isBrief else { return client.finish(Reply(ok: "history", fields: study.stats.fields(onlyPet: name))) }
      let days = study.stats.pets.filter { $0.name == name && form == .text }.flatMap {
        study.stats.lines(for: $0) + [""]
      }
      let events = Self.events(until: period.upperBound, json: form == .json, in: narrator.door.zone) { record in
        let named = record.entry.pet ?? record.entry.trace.flatMap { try? Command($0).pet }
        return named == study.numbers[name].flatMap { study.register.name(of: $0, at: record.time) } ?? name
      }
      client.send(days) { send(events, from: HistoryDatabase.Cursor(from: period.lowerBound)) }
    }
  }

  private func period(_ since: Since?) throws -> Range<WallTime> {
    try start(of: since ?? .midnight(daysAgo: 6))..<narrator.now.wall + .milliseconds(1)
  }

  private func study(_ period: Range<WallTime>, then finish: @escaping (Study) -> Void) {
    history.queryOnceCaughtUp { [rules = narrator.door.rules, zone = narrator.door.zone, earliest] in
      try $0.study(period, of: rules, notBefore: earliest, in: zone)
    } then: {
      orRefuse($0, finish)
    }
  }
}
