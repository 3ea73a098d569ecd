import DoorConfig
import DoorCore
import DoorDevices
import DoorProtocol
import LinuxSystem
import Timekeeping

/// What each device gives: as the running daemon says, or by trying it. Nothing is moved.
struct DeviceSurvey {
  private(set) var light: Double?
  private(set) var celsius: Double?
  private(set) var lacksPullUp: Bool = false
  private(set) var isOpen: Bool?
  private(set) var entryIsOpen: Bool?
  private(set) var problems: [Fault: Problem] = [:]

  init(_ status: Status) {
    light = status.light.map(Double.init)
    celsius = status.temperature
    isOpen = status.switch.map { $0 == .open }
    entryIsOpen = status.entry?.switch.map { $0 == .open }
    for fault in status.faults { problems[fault] = status.problem(fault) }
    if status.reason == .release { problems[.release] = problems[.release] ?? Problem(Self.activeNow) }
  }

  /// Claims the pins for a moment, so no daemon may be running.
  init(trying settings: Settings, on board: KernelBoard, loop: EventLoop) {
    let wiring = settings.wiring
    for input in Input.allCases {
      guard let place = input.place(in: wiring) else { continue }
      let contact = Contact(place, on: board, scheduler: loop) { _ in }
      if input == .bolt { isOpen = contact.isActive }
      if input == .entryBolt { entryIsOpen = contact.isActive }
      // The outside sensor may be seeing whoever runs this.
      let isStuck = ![.bolt, .entryBolt, .outside].contains(input) && contact.isActive == true
      let stuck = isStuck ? Problem("the switch on pin \(place.pin) \(Self.activeNow)") : nil
      problems[input.fault] = contact.problem ?? stuck ?? problems[input.fault]
    }
    for (_, fault, rule, wiring) in settings.latches {
      attempt(fault, cause: rule.driver == .relay ? .gpio : nil) {
        if rule.driver == .servo {
          _ = try PWMChannel(wiring.servo, files: board.files)
        } else {
          _ = try ChipSearch.gpio(wiring.gpioChip, on: board)
        }
      }
    }
    for device in wiring.reader.devices {
      attempt(device == wiring.reader.device ? .reader : .insideReader) {
        try ChipSearch.checkSerialPort(device, in: board.files)
        _ = try board.openSerial(device) { _ in }
      }
    }
  }

  private static let activeNow: String = "is active now"

  /// Also beside a daemon, which shows its last good reading for a while after a wire has come off.
  mutating func readSensors(_ settings: Settings, on board: KernelBoard, loop: EventLoop) {
    if settings.rules.light.sensor.isEnabled, problems[.light] == nil {
      let sensor = LightSensor(settings.wiring.light, on: board)
      light = value(of: sensor.read(), .light)
      lacksPullUp = !sensor.hasPullUp
    }
    if settings.rules.temperature.sensor.isEnabled, problems[.temperature] == nil {
      celsius = value(of: Self.read(Probe(settings.wiring.probe, files: board.files), on: loop), .temperature)
    }
  }

  private mutating func value(of reading: Reading, _ fault: Fault) -> Double? {
    if case .failed(let why) = reading { problems[fault] = why }
    return if case .good(let value) = reading { value } else { nil }
  }

  private mutating func attempt(_ fault: Fault, cause: Problem.Cause? = nil, _ body: () throws -> Void) {
    do { try body() } catch { problems[fault] = explain(error, cause: cause) }
  }

  /// On a worker, since a read can hang.
  private static func read(_ probe: Probe, on loop: EventLoop) -> Reading {
    var reading: Reading?
    let worker = loop.makeWorker(name: "probe")
    worker.run({ probe.read() }, then: { reading = $0 })
    for _ in 0..<100 where reading == nil { try? loop.run(for: .milliseconds(50)) }
    return withExtendedLifetime(worker) { reading ?? .failed(Probe.hangs) }
  }
}
