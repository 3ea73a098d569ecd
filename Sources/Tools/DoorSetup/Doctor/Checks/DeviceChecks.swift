import DoorConfig
import DoorCore
import DoorText
import LinuxSystem
import PlainText

/// A finding for each device in use, with the cure for what the survey found.
struct DeviceChecks {
  let settings: Settings
  let survey: DeviceSurvey
  /// Nil for a simulated door.
  let boot: BootChecks?
  let permissions: Finding.Level?

  var findings: [Finding] {
    let rules = settings.rules
    let wiring = settings.wiring
    func reed(_ rule: LatchRule?, isOpen: Bool?) -> String? {
      guard rule?.hasSwitch == true else { return "no switch confirms its moves" }
      return isOpen.map { "the reed switch says \($0 ? "unlocked" : "locked")" }
    }
    func bus(_ rule: LatchRule?) -> BootChecks.Bus? { rule?.driver == .servo ? .pwm : nil }
    let parts: [(isUsed: Bool, fault: Fault, bus: BootChecks.Bus?, good: String?)] = [
      (rules.light.sensor.isEnabled, .light, .spi, survey.light.map { "reads \($0.plain())" }),
      (
        rules.temperature.sensor.isEnabled, .temperature, .oneWire,
        survey.celsius.map { "reads \(settings.unit.show($0))" }
      ),
      (true, .latch, bus(rules.latch), reed(rules.latch, isOpen: survey.isOpen)),
      (rules.entryLatch != nil, .entryLatch, bus(rules.entryLatch), reed(rules.entryLatch, isOpen: survey.entryIsOpen)),
      (rules.flap.isFitted, .flap, nil, "its switches can be read"),
      (rules.reader.isFitted, .reader, .serial, "its port can be opened; only a tag shows that it reads"),
      (rules.reader.hasInside, .insideReader, .serial, "its port can be opened; petdoorctl watch shows what it reads"),
      (rules.outside.isFitted, .outside, nil, "can be read; petdoorctl watch shows what trips it"),
      (wiring.release.pin != nil, .release, nil, "is not active"),
      (wiring.button.pin != nil, .button, nil, "can be read"),
      (false, .led, nil, nil), (false, .storage, nil, nil), (false, .control, nil, nil), (false, .power, nil, nil),
    ]
    return parts.filter { $0.isUsed || survey.problems[$0.fault] != nil }.map { part in
      if let bus = part.bus, boot?.lacks(bus) == true {
        return .skipped(part.fault.rawValue, until: "\(bus.rawValue) works")
      }
      return finding(for: part.fault, good: part.good)
    }
  }

  private func finding(for fault: Fault, good: String?) -> Finding {
    let subject = fault.rawValue
    if let problem = survey.problems[fault] {
      // The check of the permissions has the cure for these.
      if problem.cause == .permission, permissions == .failure {
        return .skipped(subject, until: "permissions are mended")
      }
      if problem.cause == .permission, permissions == .skipped {
        return .skipped(subject, until: "this is run with sudo")
      }
      return .failure(subject, problem.description, cure: cure(for: fault, problem.cause))
    }
    if fault == .light, let level = survey.light, level == 0 || level == 1023 {
      return .warning(
        subject, "reads \(level.plain()), the end of its range, as it also does with a loose wire",
        cure: .advise(
          "Shade and light the photoresistor. If that changes nothing, check it, its 10 kΩ resistor and the ADC, whose DOUT needs 10 kΩ to 3.3 V too."
        ))
    }
    if fault == .light, survey.lacksPullUp, let good {
      return .warning(
        subject, "\(good), but an ADC that came loose would read as night",
        cure: .advise("Fit 10 kΩ from the ADC's DOUT to 3.3 V."))
    }
    return good.map { .good(subject, $0) } ?? .skipped(subject, until: "petdoord has a reading")
  }

  private func cure(for fault: Fault, _ cause: Problem.Cause?) -> Finding.Cure {
    switch cause {
    case .permission:
      .advise("The service's unit may shut this device out; see DeviceAllow in:", "systemctl cat petdoord")
    case .setting: .advise("Do that in the config file.")
    case .gpio:
      .advise("Check gpio.chip and the pins in [\(fault.rawValue)]. To see what holds each pin:", "sudo gpioinfo")
    case nil: cure(for: fault)
    }
  }

  private func cure(for fault: Fault) -> Finding.Cure {
    switch fault {
    case .light where boot != nil && !Files.exists(settings.wiring.light.device):
      let devices = Files.names(in: "/dev").filter { $0.hasPrefix("spidev") }.map { "/dev/\($0)" }
      return .advise("SPI is on, so set light.device to \(devices.joined(separator: " or ")).")
    case .light:
      return .advise(
        "Check the ADC's 3.3 V, ground, CLK, DOUT, DIN and CS wires, that nothing covers the photoresistor, and light.adc and light.channel."
      )
    case .temperature:
      return .advise("The probe needs 3.3 V, ground, data to its 1-Wire pin, and 4.7 kΩ from data to 3.3 V.")
    case .latch, .entryLatch:
      let driver = settings.latches.first { $0.fault == fault }?.rule.driver ?? .servo
      return .advise(
        "Check that the bolt slides, that its \(driver.rawValue) has power, and that the magnet reaches the reed switch. Then:",
        "sudo petdoorctl calibrate")
    case .reader: return .advise("Check rfid.device, rfid.format and the reader's wires.")
    case .insideReader:
      return .advise(
        "Check rfid.inside_device, rfid.format and the wires, and that no tag is in range of both antennas.")
    case .outside: return .advise("Check the sensor's power, its wire to outside.gpio, its view, and outside.active.")
    case .flap:
      return .advise("Check that each switch is closed only while the flap swings its way; or reverse flap.active.")
    case .release, .button:
      return .advise("If nothing is working the switch, check its wires, or reverse \(fault.rawValue).active.")
    case .storage: return .advise("The card may be full or failing:", "df -h /var/lib/petdoor", "sudo dmesg | tail")
    case .power:
      return .advise("Use the Pi's official supply and a short cable, and give the servo a supply of its own.")
    case .bluetooth, .clock, .config, .led, .control: return .run("sudo systemctl restart petdoord")
    }
  }
}
