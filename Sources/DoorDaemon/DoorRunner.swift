import DoorConfig
import DoorCore
import DoorDevices
import DoorProtocol
import Timekeeping

/// Joins the door to its devices: their events go in, and its effects are carried out.
public final class DoorRunner {
  public private(set) var door: Door
  public private(set) lazy var hardware: Hardware = Hardware(board: board, scheduler: scheduler) { [weak self] in
    self?.queue($0)
  }
  /// After the latch has been driven, so that nothing slower comes before it.
  public var afterStep: ([Notice]) -> Void = { _ in }

  /// Whether someone is following the readings.
  public var isWatched: () -> Bool = { false }

  public let board: any Board
  private let scheduler: any Scheduler
  private let clock: () -> Moment
  private var events: [Event] = []
  private var isHalted: Bool = false
  private var isQuiet: Bool = false
  private var lastTick: Uptime
  private var nextTick: Uptime
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [weak self] in self?.wake() }

  private static let quickTick: Span = .seconds(1)
  /// Waking up is most of an idle door's work.
  private static let quietTick: Span = .seconds(5)

  public init(
    rules: Rules, memory: Memory, downtime: Downtime = .short, zone: Zone, board: any Board, scheduler: any Scheduler,
    clock: @escaping () -> Moment
  ) {
    self.board = board
    self.scheduler = scheduler
    self.clock = clock
    door = Door(rules: rules, zone: zone, memory: memory, downtime: downtime, at: clock())
    lastTick = scheduler.now
    nextTick = scheduler.now
  }

  public var now: Moment { clock() }

  /// Also starts the door, the first time.
  public func configure(_ wiring: Wiring, rules: Rules) {
    door.reconfigure(rules, at: now)
    hardware.configure(wiring, rules: rules)
    tick()
    step()
  }

  /// `onceDriven` runs between the latch and `afterStep`, for a cause to be logged before its effects.
  public func tell(_ event: Event, onceDriven: () -> Void = {}) {
    events.append(event)
    step(onceDriven: onceDriven)
  }

  public func sampleNow() {
    hardware.sampleNow()
    step()
  }

  /// For a command that shows or uses the light reading.
  public func sampleIfStale() {
    nextTick = lastTick + Self.quickTick
    isQuiet = false
    wake()
  }

  /// No move may begin after this, because the process is about to end.
  public func halt() {
    isHalted = true
    hardware.halt()
  }

  private func queue(_ event: Event) {
    events.append(event)
    alarm.set(scheduler.now)
  }

  private func wake() {
    guard !isHalted else { return }
    if scheduler.now >= nextTick { tick() }
    step()
  }

  private func tick() {
    lastTick = scheduler.now
    hardware.tick(sparesProbe: isQuiet && door.weather.isMild(door.rules.temperature))
  }

  private func step(onceDriven: () -> Void = {}) {
    guard !isHalted else { return }
    var notices: [Notice] = []
    repeat {
      let now = now
      for event in events { door.observe(event, at: now) }
      events.removeAll(keepingCapacity: true)
      for effect in door.advance(to: now) {
        switch effect {
        case .drive(let position): hardware.actuator?.drive(to: position)
        case .rest: hardware.actuator?.rest()
        case .notice(let notice): notices.append(notice)
        }
      }
    } while !events.isEmpty
    isQuiet = door.weather.isSteady(door.rules) && hardware.problems.isEmpty && !isWatched()
    nextTick = lastTick + (isQuiet ? Self.quietTick : Self.quickTick)
    alarm.set(earliest(door.deadline, nextTick))
    onceDriven()
    afterStep(notices)
  }
}
