import DoorCore
import Timekeeping

/// Only an owner's lock, or a broken latch, bars a pet that asks to come in, or one that may be outside with no trusted
/// way in. A one-way catch keeps this by its shape.
struct WayHome: Promise {
  let grace: Span = .seconds(2)

  func keeps(_ clause: Clause, in facts: Facts) -> Bool { facts.bolt.position == .unlocked }

  func clauses(bindingOn facts: Facts) -> [Clause] {
    facts.orders.manual != .locked && facts.bolt.canMove(to: .unlocked) ? reasonsToOpen(in: facts) : []
  }

  /// The clauses that would bind but for an owner's lock or a jam.
  func reasonsToOpen(in facts: Facts) -> [Clause] {
    guard facts.house.isTwoWay else { return [] }
    var clauses = requests(in: facts)
    if isStranded(in: facts) { clauses.append(facts.house.hasFlap ? .noTrustedWay : .waysLost) }
    // The weather's own delay comes before the two hours.
    if !facts.isCountingPassage, facts.exposure.values.contains(where: { $0.least >= .minutes(123) }) {
      clauses.append(.frostOrHeat)
    }
    if facts.orders.manual == .unlocked { clauses.append(.ownersUnlock) }
    let hasRule = facts.orders.mayKeepIn || !facts.orders.indoor.isEmpty || facts.ways.isPossiblySelective
    if !hasRule, facts.sky.hasLongBeenFine { clauses.append(.noRule) }
    return clauses
  }

  /// A door that has stopped hears no request, so every pet that may be outside counts.
  func clauses(bindingAtStop facts: Facts) -> [Clause] {
    guard facts.house.isTwoWay, facts.orders.standing != .locked, !facts.bolt.maySeemJammed else { return [] }
    let isAnyOutside = !facts.isCountingPassage && !facts.census.surelyCounted.isEmpty
    return isAnyOutside || isStranded(in: facts) || !requests(in: facts).isEmpty ? [.stoppedBolt] : []
  }

  private func requests(in facts: Facts) -> [Clause] {
    guard facts.doorstep.anyonePossiblyAsks else { return [] }
    let tagAsks = facts.house.cats.contains { cat in
      facts.doorstep.surelyAsks(.tag(cat))
        && (!facts.house.ignoresTagsAtHome || (!facts.isCountingPassage && facts.census.surelyCounted.contains(cat)))
    }
    let sensorAsks = facts.doorstep.surelyAsks(.sensor) && !facts.ways.isPossiblySelective
    return (tagAsks ? [.tagAsks] : []) + (sensorAsks ? [.sensorAsks] : [])
  }

  private func isStranded(in facts: Facts) -> Bool {
    let ways = facts.ways
    if facts.house.hasFlap {
      return !facts.isCountingPassage && facts.census.surelyCounted.contains { ways.trust($0) == .lost }
    }
    return facts.catsToWaitFor.contains { cat in
      let sensorIsLost = ways.sensorIsSurelySilent && !ways.isPossiblySelective
      return ways.trust(cat) == .lost && (sensorIsLost || (ways.hasTagWay(cat) && ways.readerIsSurelyDown))
    }
  }
}
