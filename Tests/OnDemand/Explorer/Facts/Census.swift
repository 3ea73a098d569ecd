import DoorCore
import Timekeeping

/// What a door with flap switches must believe about who is outside, and what it may believe. Where the sensors'
/// reports leave room, the first shrinks and the second grows.
struct Census {
  /// Any sound door counts these as possibly outside.
  private(set) var surelyCounted: Set<Cat> = []
  /// Those of them that were seen to leave, rather than being in doubt.
  private(set) var seenToLeave: Set<Cat> = []
  /// A sound door counts no others as possibly outside.
  private(set) var possiblyCounted: Set<Cat> = []
  private(set) var reallyOutside: Set<Cat> = []
  /// The door knows by name that these are out, so news of another cat cannot bring them home.
  private(set) var knownByName: Set<Cat> = []
  /// A guest has said that these are out. Against an owner's rule, that must count for nothing.
  private(set) var saidOut: Set<Cat> = []
  /// Those of them about which the door has heard nothing since.
  private(set) var lastSaidOut: Set<Cat> = []
  private var mostOutside: Int = 0
  /// Nothing has misled the door since it last knew where every cat was.
  private var isTruthful: Bool = true
  /// These were at the inside reader when something left.
  private var presumedOut: Set<Cat> = []
  private let house: House

  init(house: House) { self.house = house }

  func surelyMayBeHome(_ cat: Cat) -> Bool {
    !possiblyCounted.contains(cat) || (isTruthful && !reallyOutside.contains(cat))
  }

  /// `isInPassage`: the flap has just swung, and the reads are weighed with that passage.
  mutating func note(_ step: Step, outside: Set<Cat>, isInPassage: Bool) {
    reallyOutside = outside
    if step.isNewsOfCats { lastSaidOut = [] }
    switch step {
    case .othersOrder(_, .correct(let cat, isOut: true)):
      saidOut.insert(cat)
      lastSaidOut.insert(cat)
    // A guest is believed about a cat in doubt, but not about one that was seen to leave.
    case .othersOrder(_, .correct(let cat, _)) where isInPassage || !seenToLeave.contains(cat):
      return note(.order(.correct(cat, isOut: false)), outside: outside, isInPassage: isInPassage)
    case .usesFrontDoor, .backsOut, .strangerComesIn: isTruthful = false
    case .order(.correct) where isInPassage: allowDoubt()
    case .order(.correct(let cat, let isOut)):
      if isOut != outside.contains(cat) { isTruthful = false }
      if isOut { learnIsOut(cat, mayAddOne: !knownByName.contains(cat)) } else { learnIsHome(cat) }
    case .tag(let cat) where !isInPassage && house.readerSide == .outside:
      learnIsOut(cat, mayAddOne: !surelyCounted.contains(cat))
    case .tagInside(let cat) where !isInPassage:
      if presumedOut.contains(cat) { allowDoubt() }
      learnIsHome(cat)
    default: break
    }
    if !isInPassage { tighten() }
  }

  mutating func weigh(_ passage: Passage) {
    if passage.swing == .outward { weigh(exit: passage) } else { weigh(entry: passage) }
    // An exit may be that of a cat which was wrongly said to be out.
    if passage.wasRestarted || passage.wasUnwatched || (passage.swing == .outward && !saidOut.isEmpty) { allowDoubt() }
    tighten()
  }

  /// The door may have lost track of the cats.
  mutating func allowDoubt() {
    possiblyCounted = Set(house.cats)
    mostOutside = house.cats.count
    knownByName = []
  }

  /// The door must have lost track of the cats, which also ends whatever it had wrong.
  mutating func requireDoubt() {
    allowDoubt()
    surelyCounted = Set(house.cats)
    isTruthful = true
  }

  private mutating func weigh(exit: Passage) {
    guard let cat = exit.cat else { return }
    presumedOut.formUnion(exit.reads.filter(\.isInside).compactMap(\.cat))
    // A cat that seemed to be outside already may only be sitting by the antenna while another slips out.
    let mayBeBystander = exit.hasOutsideRead() && possiblyCounted.contains(cat)
    let wasAsking = house.readerSide == .outside && exit.hasOutsideRead(to: .zero)
    if !exit.pointsToNoOther || wasAsking {
      forgetWhoIsCounted()
      return allowDoubt()
    }
    if exit.wasRestarted { isTruthful = false }
    surelyCounted.insert(cat)
    seenToLeave.insert(cat)
    mostOutside += 1
    if mayBeBystander {
      allowDoubt()
    } else if exit.isSurelyNamed {
      possiblyCounted.insert(cat)
      knownByName.insert(cat)
    } else {
      possiblyCounted = Set(house.cats)
    }
  }

  private mutating func weigh(entry: Passage) {
    if let cat = entry.cat, entry.isPlain {
      if surelyCounted.remove(cat) != nil { mostOutside -= 1 }
      knownByName = entry.isSurelyNamed ? knownByName.subtracting([cat]) : []
      if entry.isSurelyNamed {
        possiblyCounted.remove(cat)
        presumedOut.remove(cat)
      }
      if !isTruthful { surelyCounted = knownByName }
    } else {
      forgetWhoIsCounted()
    }
    if entry.reads.contains(where: { $0.isInside && $0.cat.map(presumedOut.contains) == true }) { allowDoubt() }
    guard house.readerSide == .outside else { return }
    let later = entry.reads.filter { !$0.isInside && $0.time > entry.began }
    for cat in Set(later.compactMap(\.cat)) {
      possiblyCounted.insert(cat)
      mostOutside += 1
    }
  }

  private mutating func learnIsOut(_ cat: Cat, mayAddOne: Bool) {
    if mayAddOne { mostOutside += 1 }
    knownByName.insert(cat)
    surelyCounted = isTruthful ? surelyCounted.intersection(reallyOutside).union(knownByName) : knownByName
    seenToLeave.insert(cat)
    possiblyCounted.insert(cat)
  }

  private mutating func learnIsHome(_ cat: Cat) {
    knownByName.remove(cat)
    surelyCounted = isTruthful ? surelyCounted.intersection(reallyOutside).union(knownByName) : knownByName
    possiblyCounted.remove(cat)
    presumedOut.remove(cat)
  }

  private mutating func forgetWhoIsCounted() { (surelyCounted, knownByName, isTruthful) = ([], [], false) }

  private mutating func tighten() {
    seenToLeave.formIntersection(surelyCounted)
    mostOutside = min(mostOutside, possiblyCounted.count)
    if mostOutside <= knownByName.count { possiblyCounted = knownByName }
    if possiblyCounted == knownByName, knownByName == reallyOutside { isTruthful = true }
    if possiblyCounted.isEmpty { presumedOut = [] }
  }
}

extension Step {
  fileprivate var isNewsOfCats: Bool {
    switch self {
    case .tag, .tagInside, .order(.correct), .othersOrder(_, .correct(_, isOut: false)): true
    default: swing != nil
    }
  }
}
