import DoorConfig
import DoorCore
import DoorDevices
import DoorProtocol
import Glibc
import LinuxSystem
import PlainText
import Timekeeping

/// A world behind the ports, so that the real drivers run against it.
public final class SimulatedBoard: Board, Simulation {
  private final class Input: InputLine {
    let read: () -> Bool
    let onEdge: () -> Void

    init(read: @escaping () -> Bool, onEdge: @escaping () -> Void) {
      self.read = read
      self.onEdge = onEdge
    }
    func level() -> Bool { read() }
  }

  private final class Output: OutputLine {
    let write: (Bool) -> Void

    init(write: @escaping (Bool) -> Void) { self.write = write }
    func set(_ level: Bool) { write(level) }
  }

  private final class Serial {
    let receive: (Result<[UInt8], any Error>) -> Void

    init(receive: @escaping (Result<[UInt8], any Error>) -> Void) { self.receive = receive }
  }

  private struct ADC: SPIPort {
    unowned let board: SimulatedBoard

    func transfer(_ sent: [UInt8]) -> [UInt8] {
      let light = board.wiring.light
      return SimulatedSignals.adcReply(to: sent, chip: light.chip, channel: light.channel, level: board.world.light)
    }
  }

  public private(set) var world: World
  /// The level of each output that has been set.
  public private(set) var outputs: [Int: Bool] = [:]
  public let sysfs: SimulatedSysfs
  private let scheduler: any Scheduler
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [weak self] in self?.catchUp() }
  private var wiring: Wiring
  private var listeners: [Int: () -> Input?] = [:]
  private weak var serial: Serial?
  private weak var insideSerial: Serial?
  private var lastFlapEdge: Uptime?

  /// Stands in for the release input when the config gives it no pin.
  private static let sparePin: Int = 1000

  public init(settings: Settings, bolt: Position, entryBolt: Position = .unlocked, scheduler: any Scheduler) {
    world = World(rules: settings.rules, bolt: bolt, entryBolt: entryBolt)
    wiring = settings.wiring
    self.scheduler = scheduler
    sysfs = SimulatedSysfs()
    sysfs.onPulse = { [weak self] in self?.turnServo(at: $0, microseconds: $1) }
  }

  public var files: any DeviceFiles { sysfs }

  public func wire(as settings: Settings) -> Wiring {
    world.rules = settings.rules
    let entry = wiring.entry
    wiring = settings.wiring
    if wiring.entry.isFitted {
      wiring.entry.servo.chip = wiring.entry.servo.chip ?? wiring.servo.chip ?? 0
      wiring.servo.chip = wiring.servo.chip ?? 0
    } else if entry.isFitted {
      // It may still have a move to make.
      wiring.entry = entry
      wiring.entry.isFitted = false
    }
    wiring.release.pin = wiring.release.pin ?? Self.sparePin
    wiring.button.pin = wiring.button.pin ?? Self.sparePin + 1
    wiring.gpioChip = nil
    sysfs.wire(as: wiring)
    return wiring
  }

  public func apply(_ event: WorldEvent) throws {
    if case .tag = event, !world.rules.reader.isFitted { throw InputError("there is no reader; set rfid.device") }
    if case .tagInside = event, !world.rules.reader.hasInside {
      throw InputError("there is no inside reader; set rfid.inside_device")
    }
    if let tag = event.shownTag, !wiring.reader.format.carries(tag) {
      throw InputError("a reader for \(wiring.reader.format.rawValue) cannot read that tag")
    }
    if case .jamEntry = event, world.rules.entryLatch == nil {
      throw InputError("there is no entry latch; set entry_latch.driver")
    }
    if case .outside = event, !world.rules.outside.isFitted {
      throw InputError("there is no outside sensor; set outside.gpio")
    }
    world.apply(event, at: start(of: event))
    sysfs.setTemperature(world.celsius)
    sysfs.powerIsLow = world.powerIsLow
    catchUp()
  }

  /// A flap edge reaches the door only once it is debounced, and a tag that was shown after it must not overtake it.
  private func start(of event: WorldEvent) -> Uptime {
    guard event.shownTag != nil, let lastFlapEdge else { return scheduler.now }
    return max(scheduler.now, lastFlapEdge + Contact.quiet + .milliseconds(5))
  }

  public func openSPI(_ path: String) -> any SPIPort { ADC(board: self) }
  public func label(ofChip path: String) -> String { "pinctrl-bcm2711" }

  public func openInput(_ pin: Int, chip: String, pull: GPIOLine.Pull, onEdge: @escaping () -> Void) -> any InputLine {
    let input = Input(read: { [unowned self] in level(of: pin) }, onEdge: onEdge)
    listeners[pin] = { [weak input] in input }
    return input
  }

  public func openOutput(_ pin: Int, chip: String, level: Bool) -> any OutputLine {
    set(pin, to: level)
    return Output { [weak self] in self?.set(pin, to: $0) }
  }

  public func openSerial(_ path: String, receive: @escaping (Result<[UInt8], any Error>) -> Void) throws -> AnyObject {
    let isInside = path == wiring.reader.insideDevice
    guard world.readerWorks || isInside else { throw SystemError("open", path, code: ENODEV) }
    let port = Serial(receive: receive)
    if isInside { insideSerial = port } else { serial = port }
    return port
  }

  private func level(of pin: Int) -> Bool {
    let (isActive, active): (Bool, Wiring.Level) =
      switch pin {
      case wiring.boltSwitch.pin: (world.bolt == .unlocked, wiring.boltSwitch.open)
      case wiring.entry.boltSwitch.pin where wiring.entry.isFitted:
        (world.entryLatch.position == .unlocked, wiring.entry.boltSwitch.open)
      case wiring.flap.outPin: (world.swing == .outward, wiring.flap.active)
      case wiring.flap.inPin: (world.swing == .inward, wiring.flap.active)
      case wiring.outside.pin: (world.isSomeoneOutside, wiring.outside.active)
      case wiring.release.pin: (world.isReleased, wiring.release.active)
      default: (world.isButtonDown, wiring.button.active)
      }
    return isActive == (active == .high)
  }

  private func set(_ pin: Int, to level: Bool) {
    let before = outputs.updateValue(level, forKey: pin)
    func goal(of bolt: SlidingBolt, rule: LatchRule, relay: Wiring.Relay) -> Position? {
      let isEnergised = level == (relay.active == .high)
      if rule.isHeld { return isEnergised ? relay.energised : relay.energised.opposite }
      return isEnergised ? bolt.position.opposite : bolt.isJammed ? nil : bolt.target
    }
    guard before != level else { return }
    if world.rules.latch.driver == .relay, pin == wiring.relay.pin {
      world.drive(to: goal(of: world.latch, rule: world.rules.latch, relay: wiring.relay), at: scheduler.now)
    } else if let rule = world.rules.entryLatch, rule.driver == .relay, pin == wiring.entry.relay.pin {
      world.driveEntry(to: goal(of: world.entryLatch, rule: rule, relay: wiring.entry.relay), at: scheduler.now)
    }
    alarm.set(world.nextChange)
  }

  /// The bolt goes to whichever end is nearer.
  private func turnServo(at directory: String, microseconds: Int?) {
    let isFirst = world.rules.latch.driver == .servo && directory == SimulatedSysfs.directory(of: wiring.servo)
    guard isFirst || directory == SimulatedSysfs.directory(of: wiring.entry.servo) else { return }
    let servo = isFirst ? wiring.servo : wiring.entry.servo
    let goal = microseconds.flatMap { pulse in
      Position.allCases.min {
        abs(servo.pulse(atAngle: servo.angle(for: $0)) - pulse)
          < abs(servo.pulse(atAngle: servo.angle(for: $1)) - pulse)
      }
    }
    if isFirst { world.drive(to: goal, at: scheduler.now) } else { world.driveEntry(to: goal, at: scheduler.now) }
    alarm.set(world.nextChange)
  }

  private func catchUp() {
    while let change = world.takeChange(at: scheduler.now) {
      switch change {
      case .bolt: edge(on: wiring.boltSwitch.pin)
      case .entryBolt: edge(on: wiring.entry.boltSwitch.pin)
      case .flap(let swing, _):
        lastFlapEdge = scheduler.now
        edge(on: swing == .outward ? wiring.flap.outPin : wiring.flap.inPin)
      case .outside: edge(on: wiring.outside.pin)
      case .release: edge(on: wiring.release.pin)
      case .button: edge(on: wiring.button.pin)
      case .tag(let tag): serial?.receive(.success(SimulatedSignals.frame(for: tag, format: wiring.reader.format)))
      case .tagInside(let tag):
        insideSerial?.receive(.success(SimulatedSignals.frame(for: tag, format: wiring.reader.format)))
      case .reader(let works):
        if !works { serial?.receive(.failure(SystemError("read", wiring.reader.device ?? "", code: ENODEV))) }
      }
    }
    alarm.set(world.nextChange)
  }

  private func edge(on pin: Int?) { pin.flatMap { listeners[$0]?() }?.onEdge() }
}

extension WorldEvent {
  fileprivate var shownTag: String? {
    switch self {
    case .tag(let tag), .tagInside(let tag): tag
    default: nil
    }
  }
}
