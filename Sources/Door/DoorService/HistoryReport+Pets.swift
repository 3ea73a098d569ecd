import DoorCore
import DoorProtocol
import DoorStats
import DoorStore
import DoorText
import Timekeeping

/// `stats` and `history --pet`.
extension HistoryReport {
  private struct Findings: Sendable {
    let stats: Stats
    let isPet: @Sendable (String, WallTime) -> Bool
  }

  func sendStats(since: Since?, json: Bool, isBrief: Bool) throws {
    study(try period(since), pet: "") { findings in
      let stats = findings.stats
      let lines = isBrief ? [] : json ? [JSON.text(stats, snakeCase: true)] : stats.lines
      client.finish(Reply(ok: "stats", fields: isBrief ? stats.fields() : [], lines: lines))
    }
  }

  func send(_ form: Command.HistoryForm, ofPet typed: String, since: Since?, isBrief: Bool) throws {
    let name = try narrator.door.rules.pet(called: typed).name
    let period = try period(since)
    study(period, pet: name) { findings in
      guard !isBrief else { return client.finish(Reply(ok: "history", fields: findings.stats.fields(onlyPet: name))) }
      let days = findings.stats.pets.filter { $0.name == name && form == .text }.flatMap { Stats.lines(for: $0) + [""] }
      let events = Self.events(until: period.upperBound, json: form == .json, in: narrator.door.zone) { record in
        let named = record.entry.pet ?? record.entry.trace.flatMap { try? Command($0).pet }
        return named.map { findings.isPet($0, record.time) } ?? false
      }
      client.send(days) { send(events, from: HistoryDatabase.Cursor(from: period.lowerBound)) }
    }
  }

  private func period(_ since: Since?) throws -> Range<WallTime> {
    try start(of: since ?? .midnight(daysAgo: 6))..<narrator.now.wall + .milliseconds(1)
  }

  private func study(_ period: Range<WallTime>, pet name: String, then finish: @escaping (Findings) -> Void) {
    let zone = narrator.door.zone
    let pets = narrator.door.rules.roster
    let tracked = narrator.door.rules.flap.isFitted ? pets : []
    let usual = period.lowerBound - Stats.usualLength
    let start = min(max(usual, earliest ?? usual), period.lowerBound)
    history.query { database in
      let ledger = try database.ledger(over: start..<period.upperBound, pets: pets)
      return Findings(
        stats: Stats(ledger, pets: tracked, over: period, in: zone),
        isPet: ledger.recogniser(of: name, among: pets, at: period.upperBound))
    } then: { result in
      switch result {
      case .success(let findings): finish(findings)
      case .failure(let error): client.finish(Reply(refused: "history cannot be read: \(error)"))
      }
    }
  }
}
