import DoorConfig
import DoorCore
import DoorDevices
import LinuxSystem

/// Whether the firmware has turned on the buses that the settings need.
struct BootChecks {
  enum Bus: String {
    case spi = "SPI"
    case oneWire = "1-Wire"
    case pwm = "PWM"
    case serial, audio
  }

  private struct Need {
    let bus: Bus
    let isMet: Bool
    let line: String
    let isConfigured: Bool
  }

  let path: String
  let config: BootConfig
  /// Nil if the file cannot be read, as on anything but a Pi.
  private let bytes: [UInt8]?
  private let settings: Settings
  private var needs: [Need] = []

  private static let paths: [String] = ["/boot/firmware/config.txt", "/boot/config.txt"]

  init(settings: Settings, files: any DeviceFiles) {
    self.settings = settings
    path = Self.paths.first(where: Files.exists) ?? Self.paths[0]
    bytes = try? Files.read(path, limit: 1 << 20)
    config = BootConfig(bytes ?? [], model: Machine.model)
    let (rules, wiring) = (settings.rules, settings.wiring)
    if rules.light.sensor.isEnabled {
      let isOn = Files.exists(wiring.light.device) || files.names(in: "/dev").contains { $0.hasPrefix("spidev0") }
      needs.append(Need(bus: .spi, isMet: isOn, line: "dtparam=spi=on", isConfigured: config.isOn(parameter: "spi")))
    }
    let sharesPWMWithAudio = !BootConfig.filters(for: Machine.model).isDisjoint(with: ["pi3", "pi02"])
    if rules.latch.driver == .servo, sharesPWMWithAudio, config.isOn(parameter: "audio") {
      needs.append(Need(bus: .audio, isMet: false, line: "dtparam=audio=off", isConfigured: false))
    }
    if rules.temperature.sensor.isEnabled {
      needs.append(
        Need(
          bus: .oneWire, isMet: !files.names(in: Probe.bus).isEmpty, line: "dtoverlay=w1-gpio,gpiopin=4",
          isConfigured: config.overlay("w1-gpio") != nil))
    }
    if rules.latch.driver == .servo {
      let pin = ["pin=12,func=4", "pin=13,func=4", "pin=18,func=2", "pin=19,func=2"][min(wiring.servo.channel, 3)]
      needs.append(
        Need(
          bus: .pwm, isMet: ChipSearch.hasPWM(in: files), line: "dtoverlay=pwm,\(pin)",
          isConfigured: config.overlay("pwm") != nil))
    }
    if wiring.reader.device == "/dev/serial0" {
      needs.append(
        Need(
          bus: .serial, isMet: Files.exists("/dev/serial0"), line: "enable_uart=1",
          isConfigured: config.values(of: "enable_uart").last == "1"))
    }
  }

  func lacks(_ bus: Bus) -> Bool { needs.contains { $0.bus == bus && !$0.isMet } }

  var findings: [Finding] { needs.map(finding) + clashes }

  var repair: Repair? {
    let lines = needs.filter { !$0.isMet && !$0.isConfigured }.map(\.line)
    guard let bytes, !lines.isEmpty else { return nil }
    return Repair(editing: path, from: bytes, to: config.adding(lines), note: "it applies after a reboot") {
      "Now: sudo reboot"
    }
  }

  private func finding(for need: Need) -> Finding {
    let subject = need.bus.rawValue
    if need.isMet { return need.bus == .pwm ? misplacedPWM ?? .good(subject, "is on") : .good(subject, "is on") }
    if need.isConfigured {
      return .failure(
        subject, "is off, though \(path) turns it on",
        cure: .advise("Reboot. If it stays off, look there for another overlay on the same pins.", "sudo reboot"))
    }
    let advice = "Add \(need.line) under [all] in \(path), and reboot"
    return .failure(
      subject, need.bus == .audio ? "uses the servo's PWM on this model" : "is off",
      cure: bytes == nil
        ? .advise("\(advice). That file is missing here; is this a Raspberry Pi?")
        : .advise("\(advice), or:", "sudo petdoorctl doctor --fix", "sudo reboot"))
  }

  /// The kernel may let a GPIO request take such a pin, which breaks the bus without a word.
  private var clashes: [Finding] {
    guard settings.wiring.gpioChip == nil else { return [] }
    let taken = config.takenPins
    return settings.pins.compactMap { key, pin in
      taken[pin].map { bus in
        .failure(
          "pins", "\(key) is GPIO \(pin), which \(path) gives to \(bus)",
          cure: .advise("Move that wire to a free pin, and change \(key)."))
      }
    }
  }

  private var misplacedPWM: Finding? {
    guard settings.wiring.servo.channel == 0, let line = config.overlay("pwm"),
      !line.split(whereSeparator: { $0 == "," || $0 == ":" }).contains("pin=12")
    else { return nil }
    return .warning(
      "PWM", "dtoverlay=\(line.printable) does not use GPIO 12, where the wiring guide puts the servo",
      cure: .advise("Change that line to dtoverlay=pwm,pin=12,func=4 and reboot.", "sudoedit \(path)"))
  }
}
