import DoorCore
import Timekeeping

/// While a pet is barred from coming home, the door stays open against keep-in or an indoor pet, or a part does not work,
/// the owner has an alert with no all-clear.
struct Told: Promise {
  /// A part's fault has to last for 5 s, and a lost message is sent again.
  let grace: Span = .seconds(12)

  func keeps(_ clause: Clause, in facts: Facts) -> Bool {
    func has(_ alerts: String...) -> Bool { !facts.told.isDisjoint(with: alerts) }
    switch clause {
    case .lockedOut, .overruledGuest: return has("shut-out")
    case .jammedOut: return has("shut-out", facts.house.hasEntryLatch ? "jam entry-latch" : "jam latch")
    case .standsOpen:
      let causes = facts.orders.manual == .unlocked ? [] : ["reader", "outside", "flap"].map { "sensor-failed \($0)" }
      return has("left-open", "released", "jam latch") || !facts.told.isDisjoint(with: causes)
    case .released: return has("released")
    case .deadReader: return has("sensor-failed reader")
    case .deadSensor: return has("sensor-failed outside")
    case .crashLoop: return has("restarts")
    default: return !has("shut-out", "released")
    }
  }

  func clauses(bindingOn facts: Facts) -> [Clause] {
    let (orders, bolt) = (facts.orders, facts.wayIn)
    let isBarred = (facts.house.isTwoWay || facts.house.hasEntryLatch) && bolt.position == .locked && !orders.isReleased
    let reasonsToOpen = isBarred ? facts.reasonsToOpenWayIn : []
    let isAnyOutside = facts.house.hasFlap && !facts.isCountingPassage && !facts.census.surelyCounted.isEmpty
    let asks = !Set(reasonsToOpen).isDisjoint(with: [.tagAsks, .sensorAsks, .tagAtEntry])
    let isSaidToBeStranded = facts.census.lastSaidOut.contains { facts.ways.trust($0) == .lost }
    let hasNoHouseRule = !orders.keepsIn && orders.indoor.isEmpty
    // A selective door that opens for a tag has still not let in the animal that it turned away.
    let isForTagAlone = facts.house.hasSensor && facts.ways.isPossiblySelective && facts.doorstep.anyonePossiblyAsks
    let isFree = bolt.position == .unlocked && !bolt.maySeemJammed && !isForTagAlone
    let conditions: [(Clause, Bool)] = [
      (.lockedOut, isBarred && orders.manual == .locked && (isAnyOutside || asks)),
      (
        .overruledGuest,
        isBarred && facts.house.isTwoWay && orders.ownerKeepsIn && !facts.isCountingPassage && isSaidToBeStranded
      ),
      (.jammedOut, facts.jammedAgainstPetFor.least >= .seconds(20)),
      (.standsOpen, facts.openAgainstRuleFor.least >= .minutes(31)),
      (.released, orders.isReleased),
      (.deadReader, facts.ways.readerIsSurelyDown),
      (.deadSensor, facts.ways.sensorIsSurelySilent),
      (.crashLoop, facts.crashes.count { facts.now - $0 < .minutes(59) } >= 3),
      (.allClear, isFree && !orders.isReleased && hasNoHouseRule),
    ]
    return conditions.filter(\.1).map(\.0)
  }

  /// It is `petdoor-notify` that tells of a door which has stopped.
  func clauses(bindingAtStop facts: Facts) -> [Clause] { [] }
}
