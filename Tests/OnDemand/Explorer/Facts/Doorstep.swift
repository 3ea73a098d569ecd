import DoorCore
import Timekeeping

/// Who asks to come in, as far as the outside reader and the outside sensor have shown.
struct Doorstep {
  enum Caller: Hashable {
    case tag(Cat)
    case sensor

    var openTime: Span { self == .sensor ? House.sensorOpenTime : House.tagOpenTime }
  }

  private struct Request {
    var lastHeard: Span
    var quietFor: Count = Count()
    var surelyStandsUntil: Span?
  }

  private(set) var sensorIsActive: Bool = false
  private var requests: [Caller: Request] = [:]
  /// When each recent let-in may have ended.
  private var letIns: [Span] = []
  private var mayBeHeldOpen: Bool = false
  private var now: Span = .zero

  private static let quietTime: Span = .minutes(5)

  var anyonePossiblyAsks: Bool { !requests.isEmpty }

  func surelyAsks(_ caller: Caller) -> Bool { requests[caller]?.surelyStandsUntil.map { now < $0 } ?? false }
  func possiblyAsks(_ caller: Caller) -> Bool { requests[caller] != nil }

  mutating func advance(by lapse: Lapse, during passage: Passage?) {
    now = lapse.now
    for (caller, var request) in requests {
      request.quietFor.add(lapse)
      if !lapse.daemonRan, lapse.length > .zero { request.surelyStandsUntil = nil }
      let limit = (mayBeHeldOpen ? Self.quietTime : caller.openTime) + .seconds(1)
      requests[caller] = request.quietFor.least > limit ? nil : request
    }
    if sensorIsActive, lapse.daemonRan, lapse.length > .zero { hear(.sensor, during: passage) }
    if requests.isEmpty { mayBeHeldOpen = false } else if !letIns.isEmpty { letIns[letIns.count - 1] = now }
  }

  /// `passage` is the one that was under way before this step.
  mutating func note(_ step: Step, daemonRuns: Bool, during passage: Passage?) {
    switch step {
    case .tag(let cat): hear(.tag(cat), during: passage)
    case .sensor(let isActive):
      sensorIsActive = isActive
      if isActive, daemonRuns { hear(.sensor, during: passage) }
    default: break
    }
  }

  /// From its first moment, an entry may end any request.
  mutating func entryBegan() {
    for caller in requests.keys { requests[caller]?.surelyStandsUntil = nil }
  }

  /// An entry that the door surely counted ends the sensor's request, and the run of unused let-ins.
  mutating func weigh(_ passage: Passage) {
    guard passage.swing == .inward, passage.isDistinct else { return }
    if let request = requests[.sensor], request.lastHeard <= passage.began + .seconds(3) { requests[.sensor] = nil }
    letIns = letIns.suffix(1)
    mayBeHeldOpen = false
  }

  private mutating func hear(_ caller: Caller, during passage: Passage?) {
    if let passage, passage.swing == .outward, passage.isDistinct, !possiblyAsks(caller) {
      // It belongs to the cat that is leaving.
      if now - passage.began <= .seconds(7) { return }
    }
    let isOneLetIn = requests.keys.contains(where: surelyAsks) || (caller == .sensor && passage != nil && isWaiting)
    if !isOneLetIn { letIns = letIns.filter { now - $0 <= .minutes(11) } + [now] }
    if letIns.count >= 3 { mayBeHeldOpen = true }
    let sure = passage == nil ? now + caller.openTime - .seconds(1) : requests[caller]?.surelyStandsUntil
    requests[caller] = Request(lastHeard: now, surelyStandsUntil: sure)
  }

  /// The sensor has stayed active since the last look.
  private var isWaiting: Bool { requests[.sensor].map { now - $0.lastHeard <= .seconds(1) } ?? false }
}
