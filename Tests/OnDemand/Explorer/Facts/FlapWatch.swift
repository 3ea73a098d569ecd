import DoorCore
import Timekeeping

/// Gathers each passage with the reads around it, and knows when the switches may seem to be broken.
struct FlapWatch {
  /// The passage that is not over yet.
  private(set) var current: Passage?
  private var recentReads: [Read] = []
  private var lastBegan: Span?
  private var stillFor: Count = Count()
  /// At most so many passages have gone this way with none the other.
  private var runs: [Swing: Int] = [:]
  private var exitHasBeenFree: Bool = true
  private let house: House

  init(house: House) { self.house = house }

  var maySeemBroken: Bool {
    stillFor.most + Passage.length * 2 >= house.flapSilence || runs.values.contains { $0 >= house.cats.count + 4 }
  }

  /// Returns a passage once it is over.
  mutating func advance(by lapse: Lapse, couldLeave: Bool) -> Passage? {
    stillFor.add(lapse, possibly: lapse.wasPossiblyUnlocked || house.hasInsideReader)
    if couldLeave { exitHasBeenFree = true }
    if !lapse.daemonRan, lapse.length > .zero { current?.wasUnwatched = true }
    if lapse.runEnded != nil { current?.wasRestarted = true }
    guard let current, lapse.now >= current.began + Passage.length else { return nil }
    return finish()
  }

  /// Returns the passage before, if this step cuts it short.
  mutating func note(_ step: Step, at now: Span, daemonRuns: Bool, doorstep: Doorstep) -> Passage? {
    switch step {
    case .tag(let cat): add(Read(cat: cat, isInside: false, time: now))
    case .tagInside(let cat): add(Read(cat: cat, isInside: true, time: now))
    case .strangeTag: add(Read(cat: nil, isInside: false, time: now))
    case .order(.correct), .order(.reset): current?.isCrowded = true
    default: break
    }
    guard let swing = step.swing else { return nil }
    current?.isCrowded = true
    let before = finish()
    let cat: Cat? =
      switch step {
      case .passes(let cat, _), .backsOut(let cat): cat
      default: nil
      }
    current = Passage(
      cat: cat, swing: swing, began: now, reads: recentReads.filter { now - $0.time <= Passage.leadIn },
      wasOpenAnyway: !doorstep.anyonePossiblyAsks, sensorSurelyAsked: doorstep.surelyAsks(.sensor),
      sensorPossiblyAsked: doorstep.possiblyAsks(.sensor),
      tagPossiblyAsked: cat.map { doorstep.possiblyAsks(.tag($0)) } ?? true, followsBarredExit: !exitHasBeenFree,
      isCrowded: lastBegan.map { now - $0 < .seconds(15) } ?? false, wasUnwatched: !daemonRuns)
    lastBegan = now
    exitHasBeenFree = false
    return before
  }

  private mutating func add(_ read: Read) {
    recentReads = recentReads.filter { read.time - $0.time <= Passage.leadIn } + [read]
    current?.reads.append(read)
  }

  private mutating func finish() -> Passage? {
    guard let passage = current else { return nil }
    current = nil
    let back: Swing = passage.swing == .inward ? .outward : .inward
    if passage.wasRestarted || passage.wasUnwatched {
      // The door may have seen only a part of it, such as the swing back.
      for swing in [passage.swing, back] { runs[swing, default: 0] += 1 }
      exitHasBeenFree = true
      return passage
    }
    stillFor = Count()
    runs[back] = 0
    if passage.swing == .outward || !passage.followsBarredExit { runs[passage.swing, default: 0] += 1 }
    return passage
  }
}
