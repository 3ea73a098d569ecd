import DoorCore
import Timekeeping

/// Which ways in the door must trust, and which it must not. Between the two it is free.
struct Ways {
  enum Trust { case sure, unclear, lost }

  /// The entries that one way failed to announce for one cat.
  private struct Misses {
    var mostInAll: Int = 0
    var mostInARow: Int = 0
    var leastInARow: Int = 0

    var trust: Trust { leastInARow >= 3 ? .lost : mostInARow >= 3 || mostInAll > 8 ? .unclear : .sure }

    mutating func endRun() { (mostInARow, leastInARow) = (0, 0) }

    mutating func add(isSure: Bool) {
      mostInAll += 1
      mostInARow += 1
      if isSure { leastInARow += 1 }
    }
  }

  private let house: House
  private var portDownFor: Count?
  /// The port has failed, and no tag has been read since.
  private var portIsUnproven: Bool = false
  private var tagSilence: Count = Count()
  private var sensorSilence: Count = Count()
  private var sensorHasTripped: Bool = false
  private var unreadEntries: Int = 0
  private var tagMisses: [Cat: Misses] = [:]
  private var sensorMisses: [Cat: Misses] = [:]

  private static let slack: Span = .seconds(10)

  init(house: House) { self.house = house }

  var readerIsSurelyDown: Bool {
    let isSilent = !house.tagged.isEmpty && tagSilence.least >= house.tagSilence + Self.slack
    return house.hasReader && (isSilent || portDownFor.map { $0.least >= Self.slack } == true)
  }

  var readerIsPossiblyDown: Bool {
    portIsUnproven || unreadEntries >= 3 || tagSilence.most + Self.slack >= house.tagSilence
  }

  var sensorIsSurelySilent: Bool { house.hasSensor && sensorSilence.least >= house.sensorSilence + Self.slack }
  var sensorIsPossiblySilent: Bool { house.hasSensor && sensorSilence.most + Self.slack >= house.sensorSilence }
  var isSurelySelective: Bool { house.isSelective && !readerIsPossiblyDown }
  var isPossiblySelective: Bool { house.isSelective && !readerIsSurelyDown }

  func hasTagWay(_ cat: Cat) -> Bool { house.hasReader && house.tagged.contains(cat) }

  /// The better of this cat's two ways through a two-way bolt.
  func trust(_ cat: Cat) -> Trust {
    let (tag, sensor) = (tagTrust(cat), sensorTrust(cat))
    return tag == .sure || sensor == .sure ? .sure : tag == .lost && sensor == .lost ? .lost : .unclear
  }

  /// Silence counts while cats may pass, and while one that was seen to leave is out.
  mutating func advance(by lapse: Lapse, sensorIsActive: Bool, census: Census, isInPassage: Bool) {
    portDownFor?.add(lapse)
    let mayBeOut = isInPassage || !census.possiblyCounted.isEmpty || !census.saidOut.isEmpty
    let possibly = lapse.wasPossiblyUnlocked || (house.hasFlap ? mayBeOut : house.hasInsideReader)
    let surely = lapse.wasSurelyUnlocked || (!isInPassage && !census.seenToLeave.isEmpty)
    tagSilence.add(lapse, surely: surely || house.isSelective, possibly: possibly || house.isSelective)
    sensorSilence.add(lapse, surely: surely, possibly: possibly)
    guard sensorIsActive, lapse.daemonRan, lapse.length > .zero else { return }
    sensorSilence = Count()
    sensorHasTripped = true
  }

  mutating func note(_ step: Step) {
    switch step {
    case .readerPort(let works):
      portDownFor = works ? nil : Count()
      portIsUnproven = true
    case .tag(let cat):
      tagMisses[cat]?.endRun()
      noteAnyTag()
    case .strangeTag: noteAnyTag()
    case .order(.reset(let cat)): (tagMisses[cat], sensorMisses[cat]) = (nil, nil)
    default: break
    }
  }

  /// `census` is the one from before this passage.
  mutating func weigh(_ passage: Passage, census: Census, flapMaySeemBroken: Bool) {
    guard passage.swing == .inward else { return }
    let isNamed = passage.isSurelyNamed
    let sureCat = passage.cat.flatMap { passage.isPlain && census.surelyCounted.contains($0) ? $0 : nil }
    let suspects = house.cats.filter {
      isNamed ? $0 == passage.cat : sureCat == nil || census.possiblyCounted.contains($0)
    }
    if !isNamed { unreadEntries += 1 }
    for cat in suspects {
      let isSure = cat == sureCat && !flapMaySeemBroken
      if !isNamed {
        let counts = passage.wasOpenAnyway || passage.sensorSurelyAsked
        let wasUnread = !passage.tagPossiblyAsked && passage.reads.isEmpty
        tagMisses[cat, default: Misses()].add(isSure: isSure && counts && wasUnread)
      }
      if !passage.sensorSurelyAsked || !passage.isDistinct {
        let counts = passage.wasOpenAnyway || isNamed
        sensorMisses[cat, default: Misses()].add(isSure: isSure && counts && !passage.sensorPossiblyAsked)
      } else if isSure, isNamed {
        sensorMisses[cat]?.endRun()
      }
    }
  }

  /// The door may credit a trip to any cat that could be the next to come in.
  mutating func noteTripNearEntry() {
    for cat in house.cats { sensorMisses[cat]?.leastInARow = 0 }
  }

  private mutating func noteAnyTag() { (portIsUnproven, unreadEntries, tagSilence) = (false, 0, Count()) }

  private func tagTrust(_ cat: Cat) -> Trust {
    let measured = tagMisses[cat]?.trust ?? .sure
    guard hasTagWay(cat), !readerIsSurelyDown, measured != .lost else { return .lost }
    return readerIsPossiblyDown ? .unclear : measured
  }

  func sensorTrust(_ cat: Cat) -> Trust {
    let measured = sensorMisses[cat]?.trust ?? .sure
    guard sensorHasTripped, !sensorIsSurelySilent, !isSurelySelective, measured != .lost else { return .lost }
    return sensorIsPossiblySilent || isPossiblySelective ? .unclear : measured
  }
}
