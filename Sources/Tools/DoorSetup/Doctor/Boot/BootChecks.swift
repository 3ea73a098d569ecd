import DoorConfig
import DoorDevices
import DoorText
import PlainText

/// Whether the firmware has turned on the buses that the settings need, and brought them to the header.
struct BootChecks {
  enum Bus: String {
    case spi = "SPI"
    case oneWire = "1-Wire"
    case pwm = "PWM"
    case serial
  }

  let tree: SystemTree
  let settings: Settings
  let model: PiModel?
  let path: String
  let config: BootConfig
  /// The settings' pins are the header's, and not an expander's.
  let usesHeaderPins: Bool
  /// Nil if the file cannot be read, as on anything but a Pi.
  let bytes: [UInt8]?
  var findings: [Finding] = []
  /// What `--fix` would add to config.txt, and what it would do first.
  var newLines: [String] = []
  var firstRepair: Repair?
  private var broken: Set<Bus> = []

  private static let paths: [String] = ["/boot/firmware/config.txt", "/boot/config.txt"]

  init(settings: Settings, tree: SystemTree = SystemTree(), usesHeaderPins: Bool = true) {
    self.settings = settings
    self.tree = tree
    self.usesHeaderPins = usesHeaderPins
    model = PiModel(tree.model)
    path = Self.paths.first(where: tree.exists) ?? Self.paths[0]
    bytes = tree.bytes(of: path)
    config = BootConfig(bytes ?? [], model: tree.model) { [path] in tree.bytes(of: Self.sibling($0, of: path)) }
    if settings.rules.light.sensor.isEnabled { checkSPI() }
    if !servos.isEmpty { checkAudio() }
    if settings.rules.temperature.sensor.isEnabled { checkOneWire() }
    checkPWM()
    checkReaders()
    if usesHeaderPins { checkPins() }
  }

  static func sibling(_ name: String, of path: String) -> String { path.dropLast("config.txt".count) + name }

  func lacks(_ bus: Bus) -> Bool { broken.contains(bus) }

  var repairs: [Repair] {
    guard let bytes, !newLines.isEmpty else { return firstRepair.map { [$0] } ?? [] }
    return [firstRepair, repair(of: path, from: bytes, to: config.adding(newLines))].compactMap { $0 }
  }

  func repair(of file: String, from old: [UInt8], to new: [UInt8]) -> Repair {
    Repair(editing: tree.root + file, from: old, to: new, note: "it applies after a reboot") { "Now: sudo reboot" }
  }

  mutating func fail(_ bus: Bus, subject: String? = nil, _ text: String, cure: Finding.Cure) {
    broken.insert(bus)
    findings.append(.failure(subject ?? bus.rawValue, text, cure: cure))
  }

  /// Plans the line that turns a bus on, unless that would take a pin from something else.
  mutating func turnOn(
    _ bus: Bus, by line: String, taking pins: [Int], isConfigured: Bool, because text: String = "is off"
  ) {
    if isConfigured {
      return fail(
        bus, "is off, though \(path) turns it on",
        cure: .advise("Reboot. If it stays off, look there for another overlay on the same pins.", "sudo reboot"))
    }
    let planned = BootConfig(config.adding(newLines), model: tree.model).claims
    let own = usesHeaderPins ? settings.pins.map { (pin: $0.pin, user: $0.key) } : []
    if let rival = (own + config.claims + planned).first(where: { pins.contains($0.pin) }) {
      return fail(
        bus, "\(text), and needs GPIO \(rival.pin), which is used by \(rival.user)",
        cure: .advise("Move that to a free pin, and run this again."))
    }
    newLines.append(line)
    fail(bus, text, cure: cure(adding: line))
  }

  func cure(adding line: String) -> Finding.Cure {
    let advice = "Add \(line) under [all] in \(path), and reboot"
    return bytes == nil
      ? .advise("\(advice). That file is missing here; is this a Raspberry Pi?")
      : .advise("\(advice), or:", "sudo petdoorctl doctor --fix", "sudo reboot")
  }

  private mutating func checkSPI() {
    let device = settings.wiring.light.device
    let numbers = device.dropFirst("/dev/spidev".count).split(separator: ".").compactMap { Int($0) }
    let (bus, select) = numbers.count == 2 ? (numbers[0], numbers[1]) : (0, 0)
    if !tree.exists(device), let overlay = config.overlay("mcp3008") {
      return fail(
        .spi, "dtoverlay=\(overlay.printable) gives the ADC to the kernel's own driver",
        cure: .advise("Remove that line, and reboot.", "sudoedit \(path)"))
    }
    // With the bus on, a wrong chip select is the light sensor's finding.
    let isOn = tree.exists(device) || tree.names(in: "/dev").contains { $0.hasPrefix("spidev\(bus).") }
    if model == .pi5, bus == 10 {
      fail(
        .spi, "\(device) is the boot memory's bus, not the header's",
        cure: .advise("Set light.device = /dev/spidev0.0."))
    } else if isOn {
      findings.append(.good("SPI", "is on"))
    } else if bus == 1 {
      let overlay = Overlay("spi1-\(min(select, 2) + 1)cs")
      turnOn(
        .spi, by: "dtoverlay=\(overlay.line)", taking: overlay.claim(on: model).pins,
        isConfigured: config.overlays.contains { $0.name.hasPrefix("spi1-") })
    } else if bus > 1 {
      let advice = "Set light.device = /dev/spidev0.0, as in the wiring guide, or add that bus's overlay to \(path)."
      fail(.spi, "bus \(bus) is off", cure: .advise(advice))
    } else {
      turnOn(.spi, by: "dtparam=spi=on", taking: Array(7...11), isConfigured: config.isOn(parameter: "spi"))
    }
  }

  private mutating func checkOneWire() {
    let pins = config.claims.filter { $0.user == Bus.oneWire.rawValue }.map(\.pin)
    guard !tree.names(in: Probe.bus).isEmpty else {
      return turnOn(.oneWire, by: "dtoverlay=w1-gpio,gpiopin=4", taking: [4], isConfigured: !pins.isEmpty)
    }
    findings.append(.good("1-Wire", "is on" + pins.map { ", at \(Self.place(ofGPIO: $0))" }.joined()))
  }

  static func place(ofGPIO gpio: Int) -> String {
    "GPIO \(gpio)" + (Header.position(ofGPIO: gpio).map { " (pin \($0))" } ?? "")
  }
}
