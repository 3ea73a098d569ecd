import DoorCore
import Timekeeping

/// What the owner has asked for, by command or with the button and the release, and apart from that what others have.
/// Nothing that they say changes the owner's part, whatever the door answers.
struct Orders {
  private(set) var isReleased: Bool = false
  /// The `lock` or `unlock` that has no end.
  private(set) var standing: Position?
  /// The last of these is on top.
  private var timed: [(position: Position, end: Span)] = []
  private var buttonEnd: Span?
  private var keepInEnd: Span?
  private var othersKeepIn: (by: Other, end: Span)?
  /// An owner's command or an indoor pet may end it sooner.
  private var guestsUnlockEnd: Span?
  private var indoorByFile: Set<Cat>
  private var indoorEnds: [Cat: Span] = [:]

  private static let never: Span = .days(1000)

  init(house: House) { indoorByFile = house.indoor }

  var manual: Position? { buttonEnd != nil ? .unlocked : timed.last?.position ?? standing }
  var ownerKeepsIn: Bool { keepInEnd != nil }
  var keepsIn: Bool { ownerKeepsIn || (othersKeepIn != nil && guestsUnlockEnd == nil) }
  var mayKeepIn: Bool { ownerKeepsIn || othersKeepIn != nil }
  var indoor: Set<Cat> { indoorEnds.isEmpty ? indoorByFile : indoorByFile.union(indoorEnds.keys) }

  mutating func advance(to now: Span) {
    if !timed.isEmpty { timed.removeAll { $0.end <= now } }
    if let end = buttonEnd, end <= now { buttonEnd = nil }
    if let end = keepInEnd, end <= now { keepInEnd = nil }
    if let end = othersKeepIn?.end, end <= now { othersKeepIn = nil }
    if let end = guestsUnlockEnd, end <= now { guestsUnlockEnd = nil }
    if !indoorEnds.isEmpty { indoorEnds = indoorEnds.filter { $0.value > now } }
  }

  mutating func note(_ step: Step, at now: Span) {
    switch step {
    case .release(let isOn): isReleased = isOn
    case .button: buttonEnd = buttonEnd == nil ? now + .minutes(10) : nil
    case .order(let order): obey(order, at: now)
    case .othersOrder(let other, let order): obey(order, from: other, at: now)
    case .forgetGuest: obey(.auto, from: .guest, at: now)
    default: break
    }
  }

  private mutating func obey(_ order: Order, from other: Other, at now: Span) {
    switch order {
    case .manual(.locked, let length), .keepIn(let length):
      othersKeepIn = (other, now + (length ?? Self.never))
      guestsUnlockEnd = nil
    case .manual(.unlocked, let length) where other == .guest: guestsUnlockEnd = now + (length ?? Self.never)
    case .manual, .auto, .endKeepIn:
      if othersKeepIn?.by == other { othersKeepIn = nil }
      if order == .auto, other == .guest { guestsUnlockEnd = nil }
    case .indoor, .outdoor, .correct, .reset: break
    }
  }

  private mutating func obey(_ order: Order, at now: Span) {
    switch order {
    case .manual(let position, let length?):
      buttonEnd = nil
      // It hides for good those that it outlasts, and then replaces one that says the same.
      timed.removeAll { $0.end <= now + length }
      if timed.last?.position == position { timed.removeLast() }
      timed.append((position, now + length))
    case .manual(let position, nil): replaceManual(with: position)
    case .auto:
      replaceManual(with: nil)
      (keepInEnd, othersKeepIn) = (nil, nil)
    case .keepIn(let length):
      replaceManual(with: nil)
      (keepInEnd, othersKeepIn) = (now + (length ?? Self.never), nil)
    case .endKeepIn: (keepInEnd, othersKeepIn) = (nil, nil)
    case .indoor(let cat, let length): indoorEnds[cat] = now + (length ?? Self.never)
    case .outdoor(let cat):
      indoorEnds[cat] = nil
      indoorByFile.remove(cat)
    case .correct, .reset: break
    }
  }

  private mutating func replaceManual(with position: Position?) {
    (standing, timed, buttonEnd, guestsUnlockEnd) = (position, [], nil, nil)
  }
}
