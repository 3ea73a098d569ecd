import DoorCore
import DoorProtocol
import Timekeeping

/// The daemon's own core joined straight to a world, in virtual time.
public struct VirtualDoor {
  /// Stands for the state file, in a test of what a crash can lose.
  public protocol Disk {
    mutating func write(_ memory: Memory, at now: Uptime)
    /// `flushing` is what a clean stop waits to have written.
    func contents(at now: Uptime, flushing last: Memory?) -> Memory
  }

  public private(set) var door: Door
  public var world: World
  public private(set) var now: Moment
  /// What the door has done since these were last taken.
  public var happenings: [(time: Moment, effect: Effect)] = []
  /// With one, its news is among the happenings.
  public var alerts: AlertWatch?
  /// Without one, a restart finds all that the door knew.
  public var disk: (any Disk)?
  /// What the last run left behind, while the daemon is not running.
  private var stopped: (memory: Memory, sign: LifeSign)? { didSet { isRunning = stopped == nil } }
  private var storedAlerts: [AlertWatch.Record]?
  /// Looking at `stopped` copies it, which is too slow for every row of a replay.
  private var isRunning: Bool = true

  public init(rules: Rules, zone: Zone, at start: WallTime, weather: [WorldEvent] = [], clockIsTrusted: Bool = true) {
    now = Moment(uptime: .zero, wall: start, clockIsTrusted: clockIsTrusted)
    world = World(rules: rules, bolt: .unlocked)
    door = Door(rules: rules, zone: zone, memory: Memory(), at: now)
    for event in weather { world.apply(event, at: now.uptime) }
    connect()
  }

  /// Carries on from where a real door was.
  public init(rules: Rules, zone: Zone, from checkpoint: Checkpoint, at start: WallTime) {
    now = Moment(uptime: .zero, wall: start, clockIsTrusted: true)
    world = World(rules: rules, as: checkpoint)
    door = Door(rules: rules, zone: zone, memory: checkpoint.door, at: now)
    connect()
  }

  /// Takes a real door's word for everything but what these rules make of the weather.
  public mutating func resume(from checkpoint: Checkpoint, rules: Rules) {
    let own = stopped?.memory ?? door.memory(at: now, isExact: true)
    var memory = checkpoint.door
    memory.conditions = own.conditions
    memory.inCurfew = own.inCurfew
    memory.curfewHeldFor = own.curfewHeldFor
    memory.decision = own.decision
    memory.entry?.decision = own.entry?.decision
    stopped = nil
    world = World(rules: rules, as: checkpoint)
    door = Door(rules: rules, zone: door.zone, memory: memory, at: now)
    connect()
  }

  /// Most readings change nothing, and for those the rules need not run. Returns whether these were such.
  public mutating func takeIfUneventful(light: WorldEvent?, temperature: WorldEvent?) -> Bool {
    var level = world.light
    var celsius = world.celsius
    if case .light(let new) = light { level = new }
    if case .temperature(let new) = temperature { celsius = new }
    guard let level, let celsius, door.takeIfUneventful(light: Double(level), celsius: celsius, at: now) else {
      return false
    }
    world.setWeather(light: level, celsius: celsius)
    return true
  }

  /// Several events at one moment are one change, not a sequence of them.
  public mutating func apply(_ events: [WorldEvent]) {
    // A reading has held until now, which is when its age begins if the next one fails.
    sample()
    for event in events { world.apply(event, at: now.uptime) }
    sample()
    step()
  }

  public mutating func tell(_ event: Event) { tell([event]) }

  public mutating func tell(_ events: [Event]) {
    for event in events { door.observe(event, at: now) }
    step()
  }

  public mutating func reconfigure(_ rules: Rules) {
    world.rules = rules
    door.reconfigure(rules, at: now)
    connectEntryLatch()
    step()
  }

  public mutating func setClock(to wall: WallTime, isTrusted: Bool) {
    now.wall = wall
    now.clockIsTrusted = isTrusted
    step()
  }

  public mutating func restart(afterCrash: Bool = false) {
    halt(byCrash: afterCrash)
    start()
  }

  /// The world goes on without the daemon. A crash loses what the disk had not yet taken.
  public mutating func halt(byCrash: Bool) {
    guard isRunning else { return }
    let known = door.memory(at: now, isExact: !byCrash)
    let stored = disk?.contents(at: now.uptime, flushing: byCrash ? nil : known) ?? known
    var sign = LifeSign(at: now)
    sign.hasUnsavedPets = stored.pets != known.pets
    stopped = (stored, sign)
    storedAlerts = alerts?.records(at: now.uptime, isExact: !byCrash)
    if door.rules.latch.driver == .servo { world.drive(to: nil, at: now.uptime) }
    if door.rules.entryLatch?.driver == .servo { world.driveEntry(to: nil, at: now.uptime) }
  }

  /// `isDamaged`: the state file cannot be read.
  public mutating func start(with newRules: Rules? = nil, isDamaged: Bool = false) {
    guard let (stored, sign) = stopped else { return }
    stopped = nil
    let rules = newRules ?? door.rules
    if let newRules { world.rules = newRules }
    let memory = isDamaged ? Memory(losing: rules.pets, at: now.wall) : stored
    alerts = storedAlerts.map { AlertWatch(records: isDamaged ? [] : $0, at: now.uptime) }
    let downtime = Downtime(from: sign, to: LifeSign(at: now), isSameBoot: true)
    door = Door(rules: rules, zone: door.zone, memory: memory, downtime: downtime, at: now)
    connect()
  }

  public mutating func run(for span: Span) {
    let end = now.uptime + span
    while runToNextChange(notAfter: end) {}
  }

  /// Returns false once there is nothing more to do before `end`.
  public mutating func runToNextChange(notAfter end: Uptime) -> Bool {
    guard let next = earliest(isRunning ? earliest(door.deadline, alerts?.deadline) : nil, world.nextChange),
      next <= end
    else {
      now = now.advanced(to: end)
      return false
    }
    now = now.advanced(to: max(next, now.uptime))
    step()
    return true
  }

  private mutating func connect() {
    door.observe(.actuator(.ready), at: now)
    connectEntryLatch()
    var state: [World.Change] = [
      .bolt(world.bolt), .release(world.isReleased), .reader(works: world.readerWorks),
      .outside(world.isSomeoneOutside),
    ]
    if let swing = world.swing { state.append(.flap(swing, isActive: true)) }
    for change in state { observe(change) }
    sample()
    step()
  }

  private mutating func connectEntryLatch() {
    door.observe(.entryActuator(.ready), at: now)
    observe(.entryBolt(world.entryLatch.position))
  }

  private mutating func sample() {
    door.observe(.light(world.light.map { .good(Double($0)) } ?? .failed(Problem("no reading"))), at: now)
    door.observe(.temperature(world.celsius.map(Reading.good) ?? .failed(Problem("no reading"))), at: now)
  }

  private mutating func observe(_ change: World.Change) {
    switch change {
    case .bolt(let position): if door.rules.latch.hasSwitch { door.observe(.boltSwitch(position), at: now) }
    case .entryBolt(let position):
      if door.rules.entryLatch?.hasSwitch == true { door.observe(.entrySwitch(position), at: now) }
    case .flap(let swing, let isActive): door.observe(.flap(swing, isActive: isActive), at: now)
    case .tag(let tag): door.observe(.tag(tag), at: now)
    case .tagInside(let tag): door.observe(.tagInside(tag), at: now)
    case .outside(let isOn): door.observe(.outside(isActive: isOn), at: now)
    case .release(let isOn): door.observe(.release(isActive: isOn), at: now)
    case .button(let isDown): if isDown { door.observe(.button, at: now) }
    case .reader(let works): door.observe(.reader(isWorking: works), at: now)
    }
  }

  private mutating func step() {
    while let change = world.takeChange(at: now.uptime) { observe(change) }
    guard isRunning else { return }
    let effects = door.advance(to: now)
    for effect in effects {
      happenings.append((now, effect))
      switch effect {
      case .drive(let position):
        world.drive(to: door.rules.latch.isPulsed ? world.bolt.opposite : position, at: now.uptime)
      case .rest: if !door.rules.latch.isHeld { world.drive(to: nil, at: now.uptime) }
      case .driveEntry(let position):
        let isPulsed = door.rules.entryLatch?.isPulsed == true
        world.driveEntry(to: isPulsed ? world.entryLatch.position.opposite : position, at: now.uptime)
      case .restEntry: if door.rules.entryLatch?.isHeld == false { world.driveEntry(to: nil, at: now.uptime) }
      case .notice: break
      }
    }
    if alerts != nil { reviewAlerts(after: effects) }
    if disk != nil { disk?.write(door.memory(at: now, isExact: false), at: now.uptime) }
  }

  private mutating func reviewAlerts(after effects: [Effect]) {
    let notices = effects.compactMap { if case .notice(let notice) = $0 { notice } else { nil } }
    let faults: [Fault] =
      (door.rules.reader.isFitted && !world.readerWorks ? [.reader] : []) + (world.powerIsLow ? [.power] : [])
    let news = alerts?.review(door, in: Circumstances(notices: notices, faults: faults), at: now) ?? []
    happenings += news.map { (now, .notice(.alert($0))) }
  }
}
