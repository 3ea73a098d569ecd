import DoorCore
import Timekeeping

/// A change in the daemon's process.
enum ProcessEvent: Equatable {
  case started
  case stopping(isForGood: Bool)
  case stopped(isForGood: Bool)
  case crashed
}

/// The time between two looks at the world.
struct Lapse {
  let now: Span
  let length: Span
  let daemonRan: Bool
  /// The bolt may have moved at any moment between the two looks.
  let bolt: (before: Position, after: Position)
  /// The end of a run is a lapse of no length.
  var runEnded: ProcessEvent?

  var wasSurelyUnlocked: Bool { bolt.before == .unlocked && bolt.after == .unlocked }
  var wasPossiblyUnlocked: Bool { bolt.before == .unlocked || bolt.after == .unlocked }
}

/// The least and the most time that the door can have counted for something.
struct Count {
  private(set) var least: Span = .zero
  private(set) var most: Span = .zero
  private var inThisRun: Span = .zero
  private var beganInThisRun: Bool = true

  mutating func add(_ lapse: Lapse, surely: Bool = true, possibly: Bool = true) {
    if possibly { most = most + lapse.length }
    if surely, lapse.daemonRan {
      least = least + lapse.length
      inThisRun = inThisRun + lapse.length
    }
    guard let end = lapse.runEnded else { return }
    // To spare the card, a new count is not stored for hours. Once it has been through a restart, a run of 5 s or more
    // keeps about half of what it added when it crashes. A third leaves room for its start.
    let kept = !beganInThisRun && inThisRun >= .seconds(5) ? Span.milliseconds(inThisRun.milliseconds / 3) : .zero
    if end == .crashed { least = least - inThisRun + kept }
    (inThisRun, beganInThisRun) = (.zero, false)
  }

  /// It starts again whenever the condition does not hold.
  mutating func add(_ lapse: Lapse, unbrokenWhile holds: Bool) {
    if holds { add(lapse) } else { self = Count() }
  }
}
