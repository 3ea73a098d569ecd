import DoorCore
import Timekeeping

/// Against keep-in or an indoor pet, the way out opens only for the release, an owner's unlock, the button, a let-in, a
/// let-out, the way home, or a stop of a two-way bolt. Against an owner's lock it opens for fewer still.
struct KeptIn: Promise {
  let grace: Span = .seconds(2)

  func keeps(_ clause: Clause, in facts: Facts) -> Bool { facts.bolt.position == .locked }

  func clauses(bindingOn facts: Facts) -> [Clause] {
    let orders = facts.orders
    // The bolt waits for the flap to settle, and a daemon that has just started has to watch it for as long.
    let isStarting = facts.now - facts.processChanged < .seconds(3) && facts.bolt.previous == .unlocked
    let mayClose = !facts.isCountingPassage && !isStarting
    guard mayClose, facts.bolt.canMove(to: .locked), !orders.isReleased else { return [] }
    if let position = orders.manual { return position == .locked ? [.ownersLock] : [] }
    guard facts.houseRuleSurelyLocks, !facts.mayLetIn else { return [] }
    return orders.keepsIn ? [.keepIn] : [.indoorPet]
  }

  func clauses(bindingAtStop facts: Facts) -> [Clause] {
    let orders = facts.orders
    guard !facts.bolt.maySeemJammed, !orders.isReleased, orders.standing != .unlocked else { return [] }
    if orders.standing == .locked, orders.manual == .locked { return [.ownersLock] }
    return !facts.house.isTwoWay && (orders.keepsIn || !orders.indoor.isEmpty) ? [.stoppedCatch] : []
  }
}
