import DoorCore
import Timekeeping

/// Against keep-in or an indoor pet, the way out opens only for the release, an owner's unlock, the button, a let-in, a
/// let-out, the way home, or a stop of a two-way bolt. Against an owner's lock it opens for fewer still.
struct KeptIn: Promise {
  func isKept(in facts: Facts) -> Bool { facts.bolt.position == .locked }

  func clauses(bindingOn facts: Facts) -> [Clause] {
    let orders = facts.orders
    // The bolt waits for the flap to settle, and a daemon that has just started has to watch it for as long.
    let isStarting = facts.now - facts.processChanged < .seconds(3) && facts.bolt.previous == .unlocked
    let mayClose = !facts.isCountingPassage && !isStarting
    guard mayClose, facts.bolt.canMove(to: .locked), !orders.isReleased else { return [] }
    if let position = orders.manual { return position == .locked ? [.ownersLock] : [] }
    let indoorPetIsHome = orders.indoor.contains { !facts.house.hasFlap || facts.census.surelyMayBeHome($0) }
    guard orders.keepsIn || indoorPetIsHome else { return [] }
    if facts.house.isTwoWay, mayLetIn(facts) || mayWaitOpen(facts) { return [] }
    return orders.keepsIn ? [.keepIn] : mayLetOut(facts) ? [] : [.indoorPet]
  }

  func clauses(bindingAtStop facts: Facts) -> [Clause] {
    let orders = facts.orders
    guard !facts.bolt.maySeemJammed, !orders.isReleased, orders.standing != .unlocked else { return [] }
    if orders.standing == .locked, orders.manual == .locked { return [.ownersLock] }
    return !facts.house.isTwoWay && (orders.keepsIn || !orders.indoor.isEmpty) ? [.stoppedCatch] : []
  }

  private func mayLetIn(_ facts: Facts) -> Bool {
    guard facts.doorstep.anyonePossiblyAsks else { return false }
    if facts.doorstep.possiblyAsks(.sensor), !facts.ways.isSurelySelective { return true }
    let readsThroughDoor = facts.house.hasFlap && facts.house.readerSide == .both
    return facts.house.cats.contains { cat in
      facts.doorstep.possiblyAsks(.tag(cat)) && (!readsThroughDoor || facts.census.possiblyCounted.contains(cat))
    }
  }

  private func mayWaitOpen(_ facts: Facts) -> Bool {
    let ways = facts.ways
    let maySeemJammed = facts.bolt.maySeemJammed
    if facts.house.hasFlap { return facts.census.possiblyCounted.contains { maySeemJammed || ways.trust($0) != .sure } }
    return facts.catsToWaitFor.contains { cat in
      let hasLostAWay = ways.sensorIsPossiblySilent || (ways.hasTagWay(cat) && ways.readerIsPossiblyDown)
      return maySeemJammed || (hasLostAWay && ways.trust(cat) != .sure)
    }
  }

  private func mayLetOut(_ facts: Facts) -> Bool {
    guard facts.house.hasInsideReader else { return false }
    return facts.house.cats.contains { cat in
      facts.hallway.possiblyAsksOut(cat, indoor: facts.orders.indoor)
        && (!facts.house.isTwoWay || facts.ways.trust(cat) != .lost)
    }
  }
}
