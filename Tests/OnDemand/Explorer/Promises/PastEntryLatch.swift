import DoorCore
import Timekeeping

/// The way home, on a door with two latches. An entry latch lets nobody out, so no house rule is a reason to keep it shut.
struct PastEntryLatch: Promise {
  let grace: Span = .seconds(2)

  func keeps(_ clause: Clause, in facts: Facts) -> Bool { facts.entry.position == .unlocked }

  func clauses(bindingOn facts: Facts) -> [Clause] {
    let mayOpen = facts.orders.manual != .locked || facts.orders.isReleased
    return mayOpen && facts.entry.canMove(to: .unlocked) ? reasonsToOpen(in: facts) : []
  }

  /// The clauses that would bind but for an owner's lock or a jam.
  func reasonsToOpen(in facts: Facts) -> [Clause] {
    guard facts.house.hasEntryLatch else { return [] }
    let (house, orders) = (facts.house, facts.orders)
    let mayBeOut = !house.hasFlap ? Set(house.cats) : facts.isCountingPassage ? [] : facts.census.surelyCounted
    // The weather's own delay comes before the two hours.
    let isExposed = !facts.isCountingPassage && facts.exposure.values.contains { $0.least >= .minutes(123) }
    let conditions: [(Clause, Bool)] = [
      (
        .tagAtEntry,
        house.cats.contains {
          facts.doorstep.surelyAsks(.tag($0)) && (!house.ignoresTagsAtHome || mayBeOut.contains($0))
        }
      ),
      (.strandedAtEntry, isExposed || mayBeOut.contains { !facts.ways.hasTagWay($0) }),
      (.noRuleAtEntry, orders.isReleased || orders.manual == .unlocked || !facts.ways.isPossiblySelective),
    ]
    return conditions.filter(\.1).map(\.0)
  }

  func clauses(bindingAtStop facts: Facts) -> [Clause] {
    facts.house.hasEntryLatch && !facts.entry.maySeemJammed ? [.stoppedEntry] : []
  }
}
