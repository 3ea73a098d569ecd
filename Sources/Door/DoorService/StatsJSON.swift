import DoorProtocol
import DoorStats
import DoorStore
import Timekeeping

/// Sends `stats --json`, which is one object. A long period has more outings than a Pi has memory for, so they are read
/// a few at a time, and a large object goes out as several lines.
final class StatsJSON {
  private struct Head: Encodable {
    let from: String
    let to: String
    let lockedSeconds: [String: Int]
  }

  private struct Spell: Encodable {
    let from: String
    let to: String
    let doubt: Bool
  }

  private let study: Study
  private let start: WallTime
  private let hasOutings: Bool
  private let report: HistoryReport
  private var unsent: String

  private static let longestLine: Int = 256 * 1024

  init(_ study: Study, from start: WallTime, hasOutings: Bool, for report: HistoryReport) {
    self.study = study
    self.start = start
    self.hasOutings = hasOutings
    self.report = report
    let stats = study.stats
    unsent = Self.opening(Head(from: stats.from, to: stats.to, lockedSeconds: stats.lockedSeconds), with: "pets")
  }

  func send(fromPet index: Int = 0) {
    guard index < study.stats.pets.count else {
      return report.client.finish(Reply(ok: "stats", lines: [unsent + "]}"]))
    }
    let (pet, number) = (study.stats.pets[index], study.numbers[study.stats.pets[index].name])
    // Encoding years of days would hold up the rules, so that is done on the worker too.
    add { _ in
      ((index > 0 ? "," : "") + Self.opening(pet, with: "outings"), nil)
    } then: { [self] _ in
      guard hasOutings, let number else { return end(pet: index) }
      sendOutings(of: number, after: start, isFirst: true) { [self] in end(pet: index) }
    }
  }

  private func end(pet index: Int) {
    unsent += "]}"
    send(fromPet: index + 1)
  }

  private func sendOutings(of pet: Int, after time: WallTime, isFirst: Bool, then finish: @escaping () -> Void) {
    add { [study, zone = report.narrator.door.zone, earliest = report.earliest] database in
      let stored = try database.outings(of: pet, after: time, until: study.storedUntil)
      let spells = (stored.isEmpty ? study.latestOutings.filter { $0.pet == pet } : stored).map {
        let from = max($0.period.lowerBound, earliest ?? $0.period.lowerBound)
        return Spell(from: zone.iso(from), to: zone.iso($0.period.upperBound), doubt: $0.isDoubtful)
      }
      return (
        (isFirst || spells.isEmpty ? "" : ",") + JSON.text(spells).dropFirst().dropLast(),
        stored.last?.period.upperBound
      )
    } then: { [self] next in
      if let next { sendOutings(of: pet, after: next, isFirst: false, then: finish) } else { finish() }
    }
  }

  /// `piece` also says where the next one begins, if there is one.
  private func add(
    _ piece: @escaping @Sendable (HistoryDatabase) throws -> (String, WallTime?),
    then next: @escaping (WallTime?) -> Void
  ) {
    report.history.query(piece) { [self] result in
      report.orRefuse(result) { text, place in
        unsent += text
        guard unsent.utf8.count > Self.longestLine else { return next(place) }
        let line = unsent
        unsent = ""
        report.client.send([line]) { next(place) }
      }
    }
  }

  /// The object without its end, and with the start of one more list.
  private static func opening(_ object: some Encodable, with list: String) -> String {
    JSON.text(object, snakeCase: true).dropLast() + ",\"\(list)\":["
  }
}
