import DoorConfig
import DoorDevices
import DoorText
import PlainText

/// Follows each servo's channel to a pin of the header.
extension BootChecks {
  var servos: [(section: String, wiring: Wiring.Servo)] {
    settings.latches.filter { $0.rule.driver == .servo }.map { ($0.section, $0.wiring.servo) }
  }

  mutating func checkAudio() {
    guard model?.sharesPWMWithAudio == true, config.isOn(parameter: "audio") else { return }
    let line = "dtparam=audio=off"
    newLines.append(line)
    findings.append(.failure("audio", "uses the servo's PWM on this model", cure: cure(adding: line)))
  }

  /// One overlay serves both servos, so its first mistake is the only one.
  mutating func checkPWM() {
    let count = model?.pwmChannels ?? Header.pwmPins.count
    // Where a HAT's or an overlay's own chip leads cannot be told from here, and a wrong number is the latch's finding.
    let onHeader = servos.filter { servo in
      !ChipSearch.hasPWM(in: tree)
        || (try? ChipSearch.pwm(servo.wiring.chip, in: tree)).map { ChipSearch.isHeaderPWM($0, in: tree) } == true
    }
    if onHeader.count < servos.count { findings.append(.good("PWM", "is on")) }
    if let (section, servo) = onHeader.first(where: { $0.wiring.channel >= count }) {
      return fail(
        .pwm, "has no channel \(servo.channel) on this model",
        cure: .advise("Set \(section).pwm_channel = 0, for GPIO 12, or 1, for GPIO 13."))
    }
    let pins = onHeader.map(\.wiring.channel).sorted().map { Header.pwmPins[$0] }
    for (section, servo) in onHeader where !lacks(.pwm) { checkPWM(of: servo, in: section, allPins: pins) }
  }

  private mutating func checkPWM(of servo: Wiring.Servo, in section: String, allPins: [(gpio: Int, function: Int)]) {
    let chip = try? ChipSearch.pwm(servo.chip, in: tree)
    let wanted = Header.pwmPins[servo.channel]
    let parameters = zip(["", "2"], allPins).map { "pin\($0)=\($1.gpio),func\($0)=\($1.function)" }
    let line = "dtoverlay=\(allPins.count == 1 ? "pwm" : "pwm-2chan"),\(parameters.joined(separator: ","))"
    let overlays = config.overlays.filter { $0.isVariant(of: "pwm") }
    guard let overlay = overlays.last else {
      if chip != nil, model == nil { return findings.append(.good("PWM", "is on")) }
      let text = chip == nil ? "is off" : "channel \(servo.channel) reaches no pin"
      return turnOn(.pwm, by: line, taking: allPins.map(\.gpio), isConfigured: false, because: text)
    }
    let change = "Change dtoverlay=\(overlay.line.printable) to \(line), and reboot"
    // Of two such overlays the later one decides.
    let outputs = overlay.pwmOutputs.compactMap(channel)
    guard let gpio = outputs.first(where: { $0.channel == servo.channel })?.gpio else {
      if allPins.count > 1, outputs.allSatisfy({ output in allPins.contains { $0.gpio == output.gpio } }) {
        let added = allPins.map(\.gpio).filter { gpio in !outputs.contains { $0.gpio == gpio } }
        return turnOn(
          .pwm, by: line, taking: added, isConfigured: false, because: "channel \(servo.channel) reaches no pin")
      }
      let spare = allPins.count == 1 ? outputs.first : nil
      let other = spare.map { "; or set \(section).pwm_channel = \($0.channel), for \(Self.place(ofGPIO: $0.gpio))" }
      return fail(
        .pwm, "channel \(servo.channel) reaches no pin", cure: .advise("\(change)\(other ?? "").", "sudoedit \(path)"))
    }
    if let rival = config.claims.first(where: { $0.pin == gpio && $0.user != Bus.pwm.rawValue }) {
      fail(
        .pwm, "shares GPIO \(gpio) with \(rival.user)",
        cure: .advise("Move one of them, and reboot.", "sudoedit \(path)"))
    } else if chip == nil {
      turnOn(.pwm, by: line, taking: [], isConfigured: true)
    } else if servo.channel == 0 || section != "latch", gpio != wanted.gpio {
      let text =
        "dtoverlay=\(overlay.line.printable) does not use GPIO \(wanted.gpio), where the wiring guide puts the servo"
      findings.append(.warning("PWM", text, cure: .advise("\(change).", "sudoedit \(path)")))
    } else {
      findings.append(.good("PWM", "is on, at \(Self.place(ofGPIO: gpio))"))
    }
  }

  /// Nil for a pin that cannot carry PWM, or is given another function. Before the Pi 5, two pins share a channel.
  private func channel(of output: (gpio: Int, function: Int)) -> (gpio: Int, channel: Int)? {
    Header.pwmPins.firstIndex { $0 == output }.map { (output.gpio, model == .pi5 ? $0 : $0 % 2) }
  }
}
