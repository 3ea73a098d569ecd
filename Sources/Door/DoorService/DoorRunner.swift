import DoorConfig
import DoorCore
import DoorDevices
import DoorProtocol
import Timekeeping

/// Joins the door to its devices: their events go in, and its effects are carried out.
final class DoorRunner {
  private(set) var door: Door
  /// After the latch has been driven, so that nothing slower comes before it.
  var afterStep: ([Notice]) -> Void = { _ in }
  /// Someone is following the readings, so they are taken every second.
  var isWatched: Bool = false { didSet { if isWatched != oldValue { scheduleWake() } } }

  private let board: any Board
  private let scheduler: any Scheduler
  private let clock: () -> Moment
  private var events: [Event] = []
  private var isHalted: Bool = false
  /// Nothing is failing or about to change.
  private var isSteady: Bool = false
  private var lastTick: Uptime
  private var zoneOffset: Span?
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [weak self] in self?.wake() }
  private lazy var hardware: Hardware = Hardware(board: board, scheduler: scheduler) { [weak self] in self?.tellSoon($0)
  }

  private static let quickTick: Span = .seconds(1)
  /// Waking up is most of an idle door's work.
  private static let idleTick: Span = .seconds(5)

  init(
    rules: Rules, memory: Memory, downtime: Downtime = .short, zone: Zone, board: any Board, scheduler: any Scheduler,
    clock: @escaping () -> Moment
  ) {
    self.board = board
    self.scheduler = scheduler
    self.clock = clock
    door = Door(rules: rules, zone: zone, memory: memory, downtime: downtime, at: clock())
    lastTick = scheduler.now
  }

  var now: Moment { clock() }
  var deviceProblems: [Fault: Problem] { hardware.problems }
  var actuatorIsBusy: Bool { hardware.actuator?.isBusy == true || hardware.entryActuator?.isBusy == true }

  /// Nil if that latch has a relay.
  func servo(ofEntryLatch isEntry: Bool) -> Servo? { (isEntry ? hardware.entryActuator : hardware.actuator) as? Servo }

  /// Also starts the door, the first time.
  func configure(_ wiring: Wiring, rules: Rules, news: [Event] = []) {
    if rules.entryLatch == nil, let rule = door.rules.entryLatch, let latch = door.entry?.latch,
      latch.position != .unlocked || (latch.isBusy && !rule.isPulsed)
    {
      hardware.openAndDropEntryLatch(rule: rule)
    }
    door.reconfigure(rules, at: now)
    events += news
    hardware.configure(wiring, rules: rules)
    tick(isIdle: isIdle)
    step()
  }

  /// `onceDriven` runs between the latch and `afterStep`, for a cause to be logged before its effects.
  func tell(_ news: Event..., onceDriven: () -> Void = {}) { tell(all: news, onceDriven: onceDriven) }

  func tell(all news: [Event], onceDriven: () -> Void = {}) {
    events += news
    step(onceDriven: onceDriven)
  }

  func sampleNow() {
    hardware.sampleNow()
    step()
  }

  /// For a command that shows or uses the light reading.
  func sampleIfStale() {
    if !isHalted, scheduler.now >= lastTick + Self.quickTick { tick(isIdle: false) }
    step()
  }

  func show(_ signal: Signal) { hardware.show(signal) }

  /// No move may begin after this, because the process is about to end.
  func halt() {
    isHalted = true
    hardware.halt()
  }

  private var isIdle: Bool { isSteady && !isWatched }
  private var nextTick: Uptime { lastTick + (isIdle ? Self.idleTick : Self.quickTick) }

  /// For news that arrives while a step is being handled.
  func tellSoon(_ event: Event) {
    events.append(event)
    scheduleWake()
  }

  private func scheduleWake() { alarm.set(events.isEmpty ? earliest(door.deadline, nextTick) : scheduler.now) }

  private func wake() {
    if !isHalted, scheduler.now >= nextTick { tick(isIdle: isIdle) }
    step()
  }

  private func tick(isIdle: Bool) {
    lastTick = scheduler.now
    hardware.tick(sparesProbe: isIdle && door.weather.isMild(door.rules.temperature))
    // Nothing announces a change of the system's time zone.
    let offset = door.rules.curfew.windows.isEmpty && door.petCurfews.isEmpty ? nil : door.zone.offset(now.wall)
    if offset != zoneOffset { events.append(.zoneChanged) }
    zoneOffset = offset
  }

  private func step(onceDriven: () -> Void = {}) {
    guard !isHalted else { return }
    var notices: [Notice] = []
    repeat {
      let now = now
      for event in events { door.observe(event, at: now) }
      events.removeAll(keepingCapacity: true)
      var effects = door.act(at: now)
      for effect in effects {
        switch effect {
        case .drive(let position): hardware.actuator?.drive(to: position)
        case .rest: hardware.actuator?.rest()
        case .driveEntry(let position): hardware.entryActuator?.drive(to: position)
        case .restEntry: hardware.entryActuator?.rest()
        case .notice: break
        }
      }
      door.finishStep(at: now, effects: &effects)
      for case .notice(let notice) in effects { notices.append(notice) }
    } while !events.isEmpty
    isSteady = door.weather.isSteady(door.rules) && hardware.problems.isEmpty
    scheduleWake()
    onceDriven()
    afterStep(notices)
  }
}
