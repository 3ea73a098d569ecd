import DoorDevices
import DoorText
import PlainText

/// Follows the servo's channel to a pin of the header.
extension BootChecks {
  mutating func checkAudio() {
    guard model?.sharesPWMWithAudio == true, config.isOn(parameter: "audio") else { return }
    let line = "dtparam=audio=off"
    newLines.append(line)
    findings.append(.failure("audio", "uses the servo's PWM on this model", cure: cure(adding: line)))
  }

  mutating func checkPWM() {
    let servo = settings.wiring.servo
    let count = model?.pwmChannels ?? Header.pwmPins.count
    let chip = try? ChipSearch.pwm(servo.chip, in: tree)
    // Where a HAT's or an overlay's own chip leads cannot be told from here, and a wrong number is the latch's finding.
    if ChipSearch.hasPWM(in: tree), chip.map({ ChipSearch.isHeaderPWM($0, in: tree) }) != true {
      return findings.append(.good("PWM", "is on"))
    }
    guard servo.channel < count else {
      return fail(
        .pwm, "has no channel \(servo.channel) on this model",
        cure: .advise("Set latch.pwm_channel = 0, for GPIO 12, or 1, for GPIO 13."))
    }
    let wanted = Header.pwmPins[servo.channel]
    let line = "dtoverlay=pwm,pin=\(wanted.gpio),func=\(wanted.function)"
    let overlays = config.overlays.filter { $0.isVariant(of: "pwm") }
    guard let overlay = overlays.last else {
      if chip != nil, model == nil { return findings.append(.good("PWM", "is on")) }
      let text = chip == nil ? "is off" : "channel \(servo.channel) reaches no pin"
      return turnOn(.pwm, by: line, taking: [wanted.gpio], isConfigured: false, because: text)
    }
    let change = "Change dtoverlay=\(overlay.line.printable) to \(line), and reboot"
    // Of two such overlays the later one decides.
    let outputs = overlay.pwmOutputs.compactMap(channel)
    guard let gpio = outputs.first(where: { $0.channel == servo.channel })?.gpio else {
      let other = outputs.first.map { "; or set latch.pwm_channel = \($0.channel), for \(Self.place(ofGPIO: $0.gpio))" }
      return fail(
        .pwm, "channel \(servo.channel) reaches no pin", cure: .advise("\(change)\(other ?? "").", "sudoedit \(path)"))
    }
    if let rival = config.claims.first(where: { $0.pin == gpio && $0.user != Bus.pwm.rawValue }) {
      fail(
        .pwm, "shares GPIO \(gpio) with \(rival.user)",
        cure: .advise("Move one of them, and reboot.", "sudoedit \(path)"))
    } else if chip == nil {
      turnOn(.pwm, by: line, taking: [], isConfigured: true)
    } else if servo.channel == 0, gpio != wanted.gpio {
      let text = "dtoverlay=\(overlay.line.printable) does not use GPIO 12, where the wiring guide puts the servo"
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
