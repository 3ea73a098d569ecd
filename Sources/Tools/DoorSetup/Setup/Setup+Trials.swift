import DoorConfig
import DoorCore
import DoorDevices
import PlainText

/// Tries the latches and the weather's sensors, and deals with any part that fails its trial.
extension Setup {
  enum Remedy { case again, elsewhere, leaveOut }

  /// Repeats `trial` until it finds the part's settings, or the owner leaves the part out.
  func tryPart(_ title: String, trial: (Settings) throws -> [Setting]) throws {
    Terminal.heading(title)
    while true {
      do {
        return try fit(with: trial(planned))
      } catch let mistake as InputError {
        Terminal.say(mistake.description.asSentence)
      } catch let mistake as ConfigError {
        Terminal.say(mistake.cause.asSentence)
      }
      let step = plan.steps[0]
      var options: [(Remedy, String)] = [(.again, "Try again")]
      if step.settings.contains(where: \.isPlace) { options.append((.elsewhere, "It is connected somewhere else")) }
      if ![.latch, .entryLatch].contains(step.task) { options.append((.leaveOut, "Leave it out for now")) }
      switch try Terminal.choose(
        "What now? Ctrl-C stops, so that you can switch off and check the wires.", options, unlessTold: .again)
      {
      case .again: continue
      case .elsewhere: plan.steps[0].settings = try askForPlaces(of: step.settings)
      case .leaveOut: return try leaveOut(step.task)
      }
    }
  }

  func askForPlaces(of settings: [Setting], after earlier: [Setting] = []) throws -> [Setting] {
    while true {
      let moved = try settings.map { setting in
        guard setting.isPlace else { return setting }
        let key = try Key.named(setting.key)
        return try Terminal.ask("\(key.name), \(key.help) [\(setting.value)]:") { typed in
          guard !typed.isEmpty else { return setting }
          guard typed.folded != "none" else { throw InputError("give the place where it is connected") }
          try key.check(typed)
          return Setting(setting.key, typed)
        }
      }
      do {
        _ = try config.settings(with: earlier + moved)
        return moved
      } catch let mistake as ConfigError {
        Terminal.say(mistake.cause.asSentence)
      }
    }
  }

  func tryLatch(isEntry: Bool) throws {
    let section = isEntry ? "entry_latch" : "latch"
    let hasTwo = try isEntry || plan.steps.contains { $0.task == .entryLatch } || planned.rules.entryLatch != nil
    try tryPart(isEntry ? "The catch for the way in" : hasTwo ? "The catch for the way out" : "The latch") { settings in
      let file = try config.load().file
      let knowsAngles = file.lines["\(section).locked_angle"] != nil || (door.isInUse && !isEntry)
      let own = isEntry ? settings.ofEntryLatch ?? settings : settings
      let hardware = try hardware(for: settings, isEntry: isEntry)
      guard own.rules.latch.driver == .servo else {
        return try RelayTrial(settings: own, section: section, bench: bench, reed: hardware).run()
      }
      var interview = Interview(settings: own, section: section, knowsAngles: knowsAngles, hardware: hardware)
      try interview.askAboutLatch()
      return interview.answers
    }
  }

  func tryLight() throws {
    try tryPart("The light sensor") { settings in
      let hardware = DirectHardware(settings: settings, on: bench)
      if case .failed(let problem) = LightSensor(bench.wire(as: settings).light, on: bench.board).read() {
        throw InputError("there is no reading: \(problem)")
      }
      var interview = Interview(settings: settings, section: "latch", knowsAngles: true, hardware: hardware)
      try interview.askAboutLight()
      return interview.answers
    }
  }

  func tryThermometer() throws {
    try tryPart("The thermometer") { settings in
      switch Probe(bench.wire(as: settings).probe, files: bench.board.files).read() {
      case .failed(let problem): throw InputError("there is no reading: \(problem)")
      case .good(let celsius):
        Terminal.say(
          "It reads \(TemperatureUnit.celsius.show(celsius)), which is \(TemperatureUnit.fahrenheit.show(celsius)).")
      }
      let isFahrenheit = try Terminal.confirm("Show temperatures in °F?", unlessTold: settings.unit == .fahrenheit)
      let unit: TemperatureUnit = isFahrenheit ? .fahrenheit : .celsius
      let rule = settings.rules.temperature
      Terminal.say(
        "The door locks below \(unit.show(rule.low)) and above \(unit.show(rule.high)). The page can change that.")
      return unit == settings.unit ? [] : [Setting("temperature.unit", unit.rawValue)]
    }
  }

  /// A running door holds the pins of a latch that it has, so that one is moved through the door.
  private func hardware(for settings: Settings, isEntry: Bool) throws -> any CalibrationHardware {
    let (section, fault): (String, Fault) = isEntry ? ("entry_latch", .entryLatch) : ("latch", .latch)
    let held = try config.settings.latches.first { $0.section == section }?.rule
    guard let held, !door.isSimulated, let client = try door.client else {
      return DirectHardware(settings: settings, ofEntryLatch: isEntry, on: bench)
    }
    let wanted = isEntry ? settings.rules.entryLatch : settings.rules.latch
    guard held.driver == .servo, wanted?.driver == .servo, held.hasSwitch || wanted?.hasSwitch == false else {
      throw Pause(
        advice: "The door is holding that latch. Run sudo systemctl stop petdoord, and then setup again.")
    }
    try client.expect("pause")
    Terminal.say("The door's rules are paused until this step ends.")
    return DaemonHardware(client: client, fault: fault, section: section)
  }

  private func leaveOut(_ part: SetupPlan.Task) throws {
    if try Build(config.settings).parts.contains(part) { try write(Build.removing(part)) }
    Terminal.say("It is left out. Without it:")
    let settings = try config.settings(with: plan.steps.dropFirst().flatMap(\.settings))
    for line in Build(settings).abilities(of: settings) { Terminal.say("- \(line)") }
  }
}

extension Setting {
  /// It says where a part is connected.
  var isPlace: Bool { (key.hasSuffix("gpio") || key.hasSuffix("device")) && value != "none" }
}

extension ConfigError {
  /// The first mistake, without the file and the line, which mean nothing for a change that was not written.
  var cause: String {
    let first = problems.first ?? ""
    return String(first.firstRange(of: ": ").map { first[$0.upperBound...] } ?? first[...])
  }
}
