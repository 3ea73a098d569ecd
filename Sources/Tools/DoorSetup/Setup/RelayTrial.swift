import DoorConfig
import DoorCore
import DoorDevices
import PlainText

/// Sees a latch with a relay at both its ends, and finds the levels that belong to them.
struct RelayTrial {
  /// Its latch is the one in that section of the config.
  let settings: Settings
  let section: String
  let bench: Workbench
  let reed: any CalibrationHardware

  func run() throws -> [Setting] {
    Terminal.say(
      "Its relay goes to \(BootChecks.place(ofGPIO: settings.wiring.relay.pin)). Keep fingers and pets clear.")
    return settings.rules.latch.isHeld ? try workRelay() : try watchMotor()
  }

  private func workRelay() throws -> [Setting] {
    let relay = settings.wiring.relay
    let line = try bench.explainingFailure {
      try bench.board.openOutput(
        relay.pin, chip: ChipSearch.gpio(settings.wiring.gpioChip, on: bench.board), level: false)
    }
    let ends = try [false, true].map { isHigh in
      try line.set(isHigh)
      try bench.loop.run(for: settings.rules.latch.travelTime)
      let isLocked = try Terminal.confirm("Is it locked now?", unlessTold: isHigh)
      return (isHigh: isHigh, isLocked: isLocked, reed: try reedLevel())
    }
    guard let locked = ends.first(where: \.isLocked), let unlocked = ends.first(where: { !$0.isLocked }) else {
      throw InputError("it did not move; check the relay's supply and its wires")
    }
    try line.set(unlocked.isHigh)
    let isEnergisedByHigh = (relay.energised == .locked ? locked : unlocked).isHigh
    return try [Setting("\(section).relay_active", isEnergisedByHigh ? "high" : "low")]
      + reedSettings(unlocked: unlocked.reed, locked: locked.reed)
  }

  /// The relay is not worked here: one pulse too many could set a door going.
  private func watchMotor() throws -> [Setting] {
    _ = try Terminal.ask("Shut the door with its own control, and press Enter.")
    let locked = try reedLevel()
    let seconds = try Terminal.ask("Now open it. How many seconds did that take?") {
      try Quantity.duration($0, in: .seconds(1) ... .seconds(90)).seconds
    }
    // A motor is slower in the cold.
    return try [Setting("\(section).travel_time", "\(seconds + max(seconds / 4, 2))s")]
      + reedSettings(unlocked: reedLevel(), locked: locked)
  }

  private func reedLevel() throws -> Wiring.Level? { settings.rules.latch.hasSwitch ? try reed.switchLevel() : nil }

  private func reedSettings(unlocked: Wiring.Level?, locked: Wiring.Level?) throws -> [Setting] {
    guard let unlocked else { return [] }
    guard unlocked != locked else {
      throw InputError("the reed switch is \(unlocked.rawValue) at both ends; check its magnet and its wires")
    }
    return [Setting("\(section).switch_open", unlocked.rawValue)]
  }
}
