import DoorCore
import DoorText
import PlainText
import Timekeeping

/// What two configs made of one trace, side by side.
public final class Comparison {
  struct Change {
    let time: WallTime
    let decision: Decision
  }

  /// A time in which one door was locked and the other was not.
  private struct Difference {
    var period: Range<WallTime>
    let decisions: [Decision]
  }

  var first: [Change] = []
  var second: [Change] = []

  private static let letters: [String] = ["A", "B"]

  public func lines(names: [String], tallies: [ReplayTally], zone: Zone) -> [String] {
    guard let start = tallies[0].began, let end = tallies[0].reached else { return [] }
    let differences = differences(until: end)
    let legend = zip(Self.letters, names).map { "\($0): \($1.printable)" }
    let chart = start < end ? [""] + chart(over: start..<end, differences, zone: zone) : []
    return [legend, [""], table(tallies), chart, [""], list(differences, zone: zone)].flatMap { $0 }
  }

  private func table(_ tallies: [ReplayTally]) -> [String] {
    func hours(_ span: Span?) -> String { (Double(span?.seconds ?? 0) / 3600).fixed(decimals: 1) }
    let locked = tallies.map(\.timeLocked)
    let reasons = Reason.allCases.filter { reason in locked.contains { $0[reason] != nil } }
    let totals: [[String]] = [
      [""] + Self.letters, ["Moves"] + tallies.map { "\($0.moves)" },
      ["  soon undone"] + tallies.map { "\($0.undone)" },
      ["Hours locked"] + locked.map { hours($0.values.reduce(.zero, +)) },
    ]
    return aligned(totals + reasons.map { reason in ["  \(reason.rawValue)"] + locked.map { hours($0[reason]) } })
  }

  private func chart(over period: Range<WallTime>, _ differences: [Difference], zone: Zone) -> [String] {
    let timeline = Timeline(period: period)
    let lanes = zip(Self.letters, [first, second]).map { letter, changes in
      let ends = changes.dropFirst().map(\.time) + [period.upperBound]
      let locked = zip(changes, ends).filter { $0.0.decision.position == .locked }.map { $0.time..<max($0.time, $1) }
      return timeline.lane("\(letter) locked", locked)
    }
    return lanes + [timeline.lane("differ", differences.map(\.period))] + timeline.axis(zone)
  }

  private func list(_ differences: [Difference], zone: Zone) -> [String] {
    guard !differences.isEmpty else { return ["The latch is the same throughout."] }
    let total = differences.reduce(Span.zero) { $0 + $1.period.length }
    let rows = differences.map { difference in
      let start = difference.period.lowerBound
      let end = difference.period.upperBound
      let times = [start, end].map(zone.local).map { "\($0.day.iso) \($0.time.clockFace)" }
      return times + [(end - start).spoken]
        + difference.decisions.map { "\($0.position.rawValue) (\($0.reason.rawValue))" }
    }
    return ["They differ for \(total.spoken), in \(rows.count.counting("period")):"]
      + aligned([["From", "To", "For"] + Self.letters] + rows, textColumns: 5)
  }

  private func differences(until end: WallTime) -> [Difference] {
    let changes = (first.map { (side: 0, change: $0) } + second.map { (side: 1, change: $0) })
      .sorted { $0.change.time < $1.change.time }
    var now: [Decision?] = [nil, nil]
    var found: [Difference] = []
    for ((side, change), next) in zip(changes, changes.dropFirst().map(\.change.time) + [end]) {
      now[side] = change.decision
      guard let one = now[0], let other = now[1], one.position != other.position, change.time < next else { continue }
      if let last = found.last, last.period.upperBound == change.time, last.decisions[0].position == one.position {
        found[found.count - 1].period = last.period.lowerBound..<next
      } else {
        found.append(Difference(period: change.time..<next, decisions: [one, other]))
      }
    }
    return found
  }
}
