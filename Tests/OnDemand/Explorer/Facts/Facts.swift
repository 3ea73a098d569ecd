import DoorCore
import Timekeeping

/// All that the promises are judged from: the world, the owner's commands and what the sensors sent. Nothing in here
/// comes from the door itself, but for the bolt that it moves and the alerts that reach the owner.
struct Facts {
  let house: House
  private(set) var now: Span = .zero
  private(set) var process: ProcessEvent = .started
  private(set) var processChanged: Span = .zero
  private(set) var bolt: Bolt = Bolt()
  private(set) var entry: Bolt = Bolt()
  private(set) var orders: Orders
  private(set) var sky: Sky = Sky()
  private(set) var doorstep: Doorstep = Doorstep()
  private(set) var hallway: Hallway = Hallway()
  private(set) var flap: FlapWatch
  private(set) var census: Census
  private(set) var ways: Ways
  /// For each cat that was seen to leave, how long frost or heat has been the only reason to lock it out.
  private(set) var exposure: [Cat: Count] = [:]
  private(set) var told: Set<String> = []
  private(set) var crashes: [Span] = []
  private(set) var openAgainstRuleFor: Count = Count()
  private(set) var jammedAgainstPetFor: Count = Count()

  init(house: House) {
    self.house = house
    orders = Orders(house: house)
    flap = FlapWatch(house: house)
    census = Census(house: house)
    ways = Ways(house: house)
  }

  var daemonRuns: Bool {
    switch process {
    case .started, .stopping: true
    case .stopped, .crashed: false
    }
  }

  /// The latch that can bar the way in, if either can.
  var wayIn: Bolt { house.hasEntryLatch ? entry : bolt }

  var reasonsToOpenWayIn: [Clause] {
    house.hasEntryLatch ? PastEntryLatch().reasonsToOpen(in: self) : WayHome().reasonsToOpen(in: self)
  }

  /// Without flap switches nothing is.
  var isCountingPassage: Bool { flap.current != nil }

  mutating func look(at position: Position, entry entryPosition: Position, told: Set<String>, after span: Span) {
    self.told = told
    let lapse = Lapse(now: now + span, length: span, daemonRan: daemonRuns, bolt: (bolt.position, position))
    entry.advance(to: entryPosition, by: lapse)
    advance(by: lapse)
  }

  mutating func note(_ step: Step, outside: Set<Cat>) {
    let passage = flap.current
    if house.hasFlap {
      // An owner who names the cat that is out may be telling of a new outing, unless the door knew that name already.
      if case .order(.correct(let cat, isOut: true)) = step, !census.knownByName.contains(cat) { exposure[cat] = nil }
      if let before = flap.note(step, at: now, daemonRuns: daemonRuns, doorstep: doorstep) { weigh(before) }
      census.note(step, outside: outside, isInPassage: isCountingPassage)
      if step.swing == .inward { doorstep.entryBegan() }
      if case .passes(let cat, _) = step { exposure[cat] = nil }
    }
    if case .jam(let isOn) = step { bolt.note(jam: isOn) }
    if case .jamEntry(let isOn) = step { entry.note(jam: isOn) }
    orders.note(step, at: now)
    sky.note(step)
    doorstep.note(step, daemonRuns: daemonRuns, during: passage)
    hallway.note(step, at: now, indoor: orders.indoor)
    ways.note(step)
  }

  mutating func note(_ event: ProcessEvent) {
    switch event {
    case .stopped, .crashed:
      advance(
        by: Lapse(now: now, length: .zero, daemonRan: true, bolt: (bolt.position, bolt.position), runEnded: event))
    case .started: accountForDowntime(now - processChanged)
    case .stopping: break
    }
    if event == .crashed { crashes = crashes.suffix(2) + [now] }
    (process, processChanged) = (event, now)
  }

  /// Three minutes put the cats in doubt, unless a two-way bolt was locked throughout.
  private mutating func accountForDowntime(_ length: Span) {
    guard house.hasFlap, length >= .seconds(165) else { return }
    let isSure = length >= .seconds(185) && bolt.position == .unlocked && !isCountingPassage
    if isSure { census.requireDoubt() } else { census.allowDoubt() }
  }

  private mutating func advance(by lapse: Lapse) {
    now = lapse.now
    bolt.advance(to: lapse.bolt.after, by: lapse)
    orders.advance(to: now)
    sky.advance(by: lapse)
    hallway.advance(by: lapse)
    ways.advance(by: lapse, sensorIsActive: doorstep.sensorIsActive, census: census, isInPassage: isCountingPassage)
    doorstep.advance(by: lapse, during: flap.current)
    countTroubles(lapse)
    guard house.hasFlap else { return }
    if flap.current?.swing == .inward, doorstep.possiblyAsks(.sensor) { ways.noteTripNearEntry() }
    let isOnlyForCaller = (doorstep.anyonePossiblyAsks || isCountingPassage) && houseRuleSurelyLocks
    let couldLeave = lapse.wasPossiblyUnlocked && !isOnlyForCaller
    if let passage = flap.advance(by: lapse, couldLeave: couldLeave) { weigh(passage) }
    if flap.maySeemBroken { census.allowDoubt() }
    countExposure(lapse)
  }

  private mutating func weigh(_ passage: Passage) {
    ways.weigh(passage, census: census, flapMaySeemBroken: flap.maySeemBroken)
    census.weigh(passage)
    doorstep.weigh(passage)
  }

  private mutating func countTroubles(_ lapse: Lapse) {
    // The pet that is passing may be the indoor one.
    let mustKeepIn = orders.keepsIn || (indoorPetSurelyMayBeHome && !isCountingPassage)
    openAgainstRuleFor.add(lapse, unbrokenWhile: lapse.wasSurelyUnlocked && mustKeepIn)
    let isStuck = wayIn.isJammed && wayIn.position == .locked && orders.manual != .locked && lapse.runEnded == nil
    jammedAgainstPetFor.add(lapse, unbrokenWhile: isStuck && !reasonsToOpenWayIn.isEmpty)
  }

  private mutating func countExposure(_ lapse: Lapse) {
    guard sky.isFrostOrHeat, orders.manual == nil, !orders.isReleased,
      house.hasEntryLatch || (!orders.ownerKeepsIn && orders.indoor.isEmpty)
    else {
      exposure = [:]
      return
    }
    exposure = exposure.filter { census.seenToLeave.contains($0.key) }
    for cat in census.seenToLeave { exposure[cat, default: Count()].add(lapse) }
  }
}
