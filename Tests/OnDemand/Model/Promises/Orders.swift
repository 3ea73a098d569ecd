import DoorCore
import Timekeeping

/// What the owner has ordered by hand, as the manual says that it holds.
struct Orders {
  /// After a restart with no clock, a timed order may run for its full length again.
  private struct Timed {
    let position: Position
    let length: Span
    var surelyUntil: Uptime
    var perhapsUntil: Uptime
  }

  private var standing: Position?
  private var timed: [Timed] = []

  mutating func give(_ position: Position?, for length: Span?, at now: Uptime) {
    guard let position, let length else {
      (standing, timed) = (position, [])
      return
    }
    let end = now + length
    timed.removeAll { $0.perhapsUntil <= end }
    // It replaces the same order right beneath it, and a restart can leave open which that is.
    if let last = timed.last, last.surelyUntil > end {
      if last.position == position { timed.removeLast() }
    } else {
      for index in timed.indices where timed[index].position == position { timed[index].surelyUntil = now }
    }
    timed.append(Timed(position: position, length: length, surelyUntil: end, perhapsUntil: end))
  }

  mutating func noteRestart(at now: Uptime) {
    timed.removeAll { $0.perhapsUntil <= now }
    for index in timed.indices { timed[index].perhapsUntil = now + timed[index].length }
  }

  /// Each order that may be in force at some time in `period`. Nil leaves the door to its rules.
  func possible(during period: ClosedRange<Uptime>) -> Set<Position?> {
    var positions: Set<Position?> = []
    for order in timed.reversed() where period.lowerBound < order.perhapsUntil {
      positions.insert(order.position)
      if period.upperBound < order.surelyUntil { return positions }
    }
    positions.insert(standing)
    return positions
  }
}
