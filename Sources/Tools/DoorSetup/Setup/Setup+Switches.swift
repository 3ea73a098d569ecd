import DoorConfig
import DoorDevices
import DoorProtocol
import PlainText

/// Tries the parts that are on GPIO pins.
extension Setup {
  private struct Script {
    let title: String
    let section: String
    let contact: KeyPath<Wiring, Wiring.Contact>
    let atRest: String
    let action: (text: String, event: WorldEvent)
    let undoing: (text: String, event: WorldEvent)
  }

  func tryFlap() throws {
    try tryPart("The flap switches") { settings in
      let wiring = bench.wire(as: settings)
      let pins = [wiring.flap.outPin, wiring.flap.inPin].compactMap { $0 }
      try offerToUnlock()
      _ = try Terminal.ask("They go to \(Self.places(pins)). Let the flap hang still, and press Enter.")
      let finder = try SwitchFinder(pins: pins, chip: wiring.gpioChip, on: bench)
      let letGo: (String, WorldEvent) = ("Let it go.", .propFlap(false))
      let outward = try finder.find(when: ("Push the flap outward, and hold it.", .propFlap(true)), undoneBy: letGo)
      // A flap that is let go swings through to the other side, and that must not be taken for the next push.
      _ = try Terminal.ask("When the flap hangs still again, press Enter.")
      let inward = try finder.find(when: ("Push the flap inward, and hold it.", .comeIn), undoneBy: letGo)
      guard outward.pin != inward.pin else {
        throw InputError("both pushes closed the same switch, on GPIO \(inward.pin)")
      }
      guard outward.active == inward.active else {
        throw InputError("wire both switches alike: both to ground, or both to 3.3 V")
      }
      Terminal.say("Both switches work.")
      return [
        Setting("flap.out_gpio", "\(outward.pin)"), Setting("flap.in_gpio", "\(inward.pin)"),
        Setting("flap.active", outward.active.rawValue),
      ]
    }
  }

  func trySwitch(_ part: SetupPlan.Task) throws {
    let script = Self.script(for: part)
    try tryPart(script.title) { settings in
      let wiring = bench.wire(as: settings)
      let pins = [wiring[keyPath: script.contact].pin].compactMap { $0 }
      _ = try Terminal.ask("It goes to \(Self.places(pins)). \(script.atRest), and press Enter.")
      let found = try SwitchFinder(pins: pins, chip: wiring.gpioChip, on: bench)
        .find(when: script.action, undoneBy: script.undoing)
      // A motion sensor stays high for a while, and one that was still high at the start looks like a beam at rest.
      if part == .outside, found.active == .low,
        try Terminal.confirm("Is it a motion sensor, rather than a mat or a beam?", unlessTold: true)
      {
        throw InputError("it was still active when this began; keep clear of it for a few minutes")
      }
      Terminal.say("It works.")
      return [Setting("\(script.section).active", found.active.rawValue)]
    }
  }

  func tryStatusLight() throws {
    try tryPart("The status light") { settings in
      let wiring = bench.wire(as: settings)
      let pins = [wiring.led.redPin, wiring.led.greenPin, wiring.led.bluePin]
      Terminal.say("Red, green and blue go to \(Self.places(pins.compactMap { $0 })).")
      for level in Wiring.Level.allCases {
        let lines = try showRed(on: pins, chip: wiring.gpioChip, litBy: level)
        let isRed = try withExtendedLifetime(lines) { try Terminal.confirm("Is it red now?", unlessTold: true) }
        if isRed { return [Setting("led.active", level.rawValue)] }
      }
      throw InputError("check that each colour is on its own pin")
    }
  }

  private func offerToUnlock() throws {
    guard door.isInUse, let client = try door.client else { return }
    let status = try client.status()
    guard status.latch != .unlocked || (status.entry?.latch ?? .unlocked) != .unlocked,
      try Terminal.confirm(
        "The flap must swing for this. Unlock for 5 minutes, in which any pet can leave?", unlessTold: true)
    else { return }
    try client.expect("unlock 5m")
  }

  /// The first pin is the red one.
  private func showRed(on pins: [Int?], chip: String?, litBy level: Wiring.Level) throws -> [any OutputLine] {
    try bench.explainingFailure {
      let path = try ChipSearch.gpio(chip, on: bench.board)
      return try pins.enumerated().compactMap { index, pin in
        try pin.map { try bench.board.openOutput($0, chip: path, level: (index == 0) == (level == .high)) }
      }
    }
  }

  private static func script(for part: SetupPlan.Task) -> Script {
    switch part {
    case .outside:
      Script(
        title: "The outside sensor", section: "outside", contact: \.outside,
        atRest: "Keep clear of it for half a minute", action: ("Move in front of it, as a pet would.", .outside(true)),
        undoing: ("Step away from it.", .outside(false)))
    case .release:
      Script(
        title: "The release input", section: "release", contact: \.release, atRest: "Leave it at rest",
        action: ("Set it off.", .release(true)), undoing: ("Reset it.", .release(false)))
    default:
      Script(
        title: "The button", section: "button", contact: \.button, atRest: "Leave it alone",
        action: ("Press the button, and hold it.", .button), undoing: ("Let it go.", .propFlap(false)))
    }
  }

  private static func places(_ pins: [Int]) -> String { pins.map(BootChecks.place(ofGPIO:)).listed("and") }
}
