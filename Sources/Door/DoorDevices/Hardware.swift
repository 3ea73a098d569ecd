import DoorConfig
import DoorCore
import Timekeeping

/// All of the door's devices. What they sense comes out as events; one that fails is named and retried.
public final class Hardware {
  /// A device, with the settings that it was made from.
  private struct Slot<Device> {
    var device: Device?
    private var plan: (any Equatable)?

    /// The old device goes first, because the new one may need its pins.
    mutating func clear<Plan: Equatable>(unless wanted: Plan?) {
      if plan as? Plan != wanted {
        device = nil
        plan = nil
      }
    }

    mutating func fill<Plan: Equatable>(_ wanted: Plan?, _ make: (Plan) -> Device) {
      if device == nil, let wanted {
        device = make(wanted)
        plan = wanted
      }
    }
  }

  private enum ActuatorPlan: Equatable {
    case servo(Wiring.Servo)
    case relay(Wiring.Relay, chip: String?, pulse: Span?)

    init(_ wiring: Wiring, rule: LatchRule) {
      self =
        rule.driver == .servo
        ? .servo(wiring.servo)
        : .relay(wiring.relay, chip: wiring.gpioChip, pulse: rule.isPulsed ? rule.pulseTime : nil)
    }
  }

  private struct LightPlan: Equatable {
    let led: Wiring.LED
    let chip: String?
  }

  private struct ReaderPlan: Equatable {
    let device: String
    let format: Wiring.Reader.Format
  }

  private let board: any Board
  private let scheduler: any Scheduler
  private let report: (Event) -> Void
  private let power: PowerSupply
  private var light: Slot<LightSensor> = Slot()
  private var thermometer: Slot<Thermometer> = Slot()
  private var mover: Slot<any Actuator> = Slot()
  private var entryMover: Slot<any Actuator> = Slot()
  private var partingMove: PartingMove?
  private var reader: Slot<TagReader> = Slot()
  private var insideReader: Slot<TagReader> = Slot()
  private var led: Slot<StatusLight> = Slot()
  private var contacts: [Input: Slot<Contact>] = [:]
  private var unreadable: Set<Input> = []
  private var buttonWasUp: Bool = false

  /// `report` must only queue its events: it is called from inside every method here.
  public init(board: any Board, scheduler: any Scheduler, report: @escaping (Event) -> Void) {
    self.board = board
    self.scheduler = scheduler
    self.report = report
    power = PowerSupply(on: board, scheduler: scheduler)
  }

  public var actuator: (any Actuator)? { mover.device }
  public var entryActuator: (any Actuator)? { entryMover.device }

  /// An entry latch that leaves the config must not stay shut for good.
  public func openAndDropEntryLatch(rule: LatchRule) {
    partingMove = entryActuator.map { PartingMove(of: $0, taking: rule.travelTime, scheduler: scheduler) }
    entryMover = Slot()
  }

  /// Devices whose settings have not changed carry on undisturbed.
  public func configure(_ wiring: Wiring, rules: Rules) {
    let lightPlan = rules.light.sensor.isEnabled ? wiring.light : nil
    let probePlan = rules.temperature.sensor.isEnabled ? wiring.probe : nil
    let readerPlan = wiring.reader.device.map { ReaderPlan(device: $0, format: wiring.reader.format) }
    let insidePlan = wiring.reader.insideDevice.map { ReaderPlan(device: $0, format: wiring.reader.format) }
    let ledPlan = LightPlan(led: wiring.led, chip: wiring.gpioChip)
    let moverPlan = ActuatorPlan(wiring, rule: rules.latch)
    let entryPlan = rules.entryLatch.map { ActuatorPlan(wiring.ofEntryLatch, rule: $0) }

    light.clear(unless: lightPlan)
    thermometer.clear(unless: probePlan)
    reader.clear(unless: readerPlan)
    insideReader.clear(unless: insidePlan)
    led.clear(unless: ledPlan)
    mover.clear(unless: moverPlan)
    entryMover.clear(unless: entryPlan)
    for input in Input.allCases {
      let place = input.place(in: wiring)
      if place == nil, contacts[input]?.device != nil { forget(input) }
      contacts[input]?.clear(unless: place)
    }

    for input in Input.allCases {
      contacts[input, default: Slot()].fill(input.place(in: wiring)) { place in
        if input == .button { buttonWasUp = false }
        return Contact(place, isEager: input == .outside, on: board, scheduler: scheduler) { [weak self] in
          self?.changed(input, to: $0)
        }
      }
    }
    mover.fill(moverPlan) { _ in
      makeActuator(wiring, rule: rules.latch, on: board, scheduler: scheduler, report: report)
    }
    if let rule = rules.entryLatch {
      partingMove = nil
      entryMover.fill(entryPlan) { _ in
        makeActuator(wiring.ofEntryLatch, rule: rule, on: board, scheduler: scheduler) { [report] in
          if case .actuator(let state) = $0 { report(.entryActuator(state)) }
        }
      }
    }
    light.fill(lightPlan) { LightSensor($0, on: board) }
    thermometer.fill(probePlan) { Thermometer(Probe($0, files: board.files), scheduler: scheduler, report: report) }
    reader.fill(readerPlan) { TagReader(device: $0.device, format: $0.format, on: board, report: report) }
    insideReader.fill(insidePlan) {
      TagReader(device: $0.device, format: $0.format, isInside: true, on: board, report: report)
    }
    led.fill(ledPlan) { StatusLight($0.led, chip: $0.chip, on: board) }
  }

  /// Everything periodic shares one wake-up.
  public func tick(sparesProbe: Bool = false) {
    if let sensor = light.device { report(.light(sensor.read())) }
    thermometer.device?.tick(isSparing: sparesProbe)
    reader.device?.tick()
    insideReader.device?.tick()
    led.device?.tick()
    power.tick()
    for slot in contacts.values { slot.device?.tick() }
  }

  public func sampleNow() {
    thermometer.device?.readNow()
    tick()
  }

  /// Ends any pulses and puts out the LED.
  public func halt() {
    mover = Slot()
    entryMover = Slot()
    led = Slot()
  }

  public func show(_ signal: Signal) { led.device?.show(signal) }

  public var problems: [Fault: Problem] {
    func reed(_ input: Input) -> Problem? {
      problem(input).map { Problem("the reed switch is silent: \($0)", cause: $0.cause) }
    }
    var found: [Fault: Problem] = [:]
    found[.latch] = actuator?.problem ?? reed(.bolt)
    found[.entryLatch] = entryActuator?.problem ?? reed(.entryBolt)
    found[.flap] = problem(.outward) ?? problem(.inward)
    found[.outside] = problem(.outside)
    found[.release] = problem(.release)
    found[.button] = problem(.button)
    found[.reader] = reader.device?.problem
    found[.insideReader] = insideReader.device?.problem
    found[.led] = led.device?.problem
    found[.power] = power.problem
    return found
  }

  private func problem(_ input: Input) -> Problem? {
    unreadable.contains(input) ? contacts[input]?.device?.problem : nil
  }

  /// An input that has left the config no longer holds the door.
  private func forget(_ input: Input) {
    unreadable.remove(input)
    if input == .release { report(.release(isActive: false)) }
  }

  private func changed(_ input: Input, to isActive: Bool?) {
    if isActive == nil { unreadable.insert(input) } else if !unreadable.isEmpty { unreadable.remove(input) }
    switch input {
    case .bolt:
      report(.boltSwitch(isActive.map { $0 ? .unlocked : .locked }))
    case .entryBolt:
      report(.entrySwitch(isActive.map { $0 ? .unlocked : .locked }))
    case .outward, .inward:
      report(.flapSwitches(areWorking: unreadable.isDisjoint(with: [.outward, .inward])))
      report(.flap(input == .outward ? .outward : .inward, isActive: isActive ?? false))
    case .outside:
      report(.outside(isActive: isActive))
    case .release:
      // A release that was active when its line failed stays so.
      if let isActive { report(.release(isActive: isActive)) }
    case .button:
      // A button that is stuck down at the start has not been pressed.
      if isActive == true, buttonWasUp { report(.button) }
      buttonWasUp = isActive == false
    }
  }
}
