/// From one build to the next: what can be written at once, and the parts that have to be tried first.
extension Build {
  private struct Recipe {
    let part: SetupPlan.Task
    /// With the pins of the reference wiring.
    let fitting: [Setting]
    let removing: [Setting]

    init(_ part: SetupPlan.Task, _ keys: KeyValuePairs<String, String>, removedBy word: String = "none") {
      self.part = part
      fitting = keys.map { Setting($0.key, $0.value) }
      removing = keys.map { Setting($0.key, word) }
    }
  }

  /// `untried` are the parts that need a trial even if the config has them already.
  func steps(from before: Build, untried: Set<SetupPlan.Task>, readerPort: String) -> (
    atOnce: [Setting], steps: [SetupPlan.Step]
  ) {
    var atOnce: [Setting] = []
    var steps: [SetupPlan.Step] = []
    if kind != .twoLatches, before.kind == .twoLatches {
      // Without the entry latch, selective would keep the other latch locked all day.
      atOnce += [Setting("entry_latch.driver", "none"), Setting("rfid.selective", "no")]
    }
    // A door that took a bolt for a catch would shut pets out, so this does not wait for the trial.
    if kind == .bolt, before.kind != .bolt { atOnce.append(Setting("latch.blocks", "both")) }
    if usesBluetooth != before.usesBluetooth {
      atOnce.append(Setting("bluetooth.enabled", usesBluetooth ? "yes" : "no"))
    }
    if readsThroughDoor != before.readsThroughDoor {
      atOnce.append(Setting("rfid.side", readsThroughDoor ? "both" : "outside"))
    }

    let barsBoth = kind == .bolt
    var latch = Self.settings(
      of: "latch", drive: (before.drive, drive), hasSwitch: (before.hasSwitch, hasSwitch), pin: 17)
    if relayLocks != before.relayLocks {
      latch.append(Setting("latch.relay_energised", relayLocks ? "locked" : "unlocked"))
    }
    if untried.contains(.latch) || !latch.isEmpty || barsBoth != (before.kind == .bolt) {
      steps.append(SetupPlan.Step(.latch, latch + [Setting("latch.blocks", barsBoth ? "both" : "exit")]))
    }
    if kind == .twoLatches {
      let entry = Self.settings(
        of: "entry_latch", drive: (before.kind == .twoLatches ? before.entryDrive : nil, entryDrive),
        hasSwitch: (before.entryHasSwitch, entryHasSwitch), pin: 20)
      if !entry.isEmpty { steps.append(SetupPlan.Step(.entryLatch, entry)) }
    }
    for recipe in Self.recipes(readerPort: readerPort) {
      let (had, has) = (before.parts.contains(recipe.part), parts.contains(recipe.part))
      if had, !has { atOnce += Self.removing(recipe.part) }
      if has, untried.contains(recipe.part) || !had {
        steps.append(SetupPlan.Step(recipe.part, had ? [] : recipe.fitting))
      }
    }
    return (atOnce, steps)
  }

  /// What takes a part out of the config.
  static func removing(_ part: SetupPlan.Task) -> [Setting] {
    let own = recipes(readerPort: "").filter { $0.part == part }.flatMap(\.removing)
    return part == .reader ? own + [Setting("rfid.selective", "no")] : own
  }

  /// Only what has changed, so that a pin which the owner chose stays.
  private static func settings(
    of section: String, drive: (before: Drive?, now: Drive), hasSwitch: (before: Bool, now: Bool), pin: Int
  ) -> [Setting] {
    var settings: [Setting] = []
    if drive.now != drive.before {
      settings.append(Setting("\(section).driver", drive.now == .servo ? "servo" : "relay"))
      if drive.now != .servo {
        settings.append(Setting("\(section).relay_mode", drive.now == .heldRelay ? "hold" : "pulse"))
      }
    }
    if hasSwitch.now != hasSwitch.before {
      settings.append(Setting("\(section).switch_gpio", hasSwitch.now ? String(pin) : "none"))
    }
    return settings
  }

  private static func recipes(readerPort: String) -> [Recipe] {
    [
      Recipe(.light, ["light.enabled": "yes"], removedBy: "no"),
      Recipe(.temperature, ["temperature.enabled": "yes"], removedBy: "no"),
      Recipe(.flap, ["flap.out_gpio": "23", "flap.in_gpio": "24"]), Recipe(.outside, ["outside.gpio": "26"]),
      Recipe(.button, ["button.gpio": "6"]), Recipe(.release, ["release.gpio": "5"]),
      Recipe(.led, ["led.red_gpio": "22", "led.green_gpio": "27", "led.blue_gpio": "25"]),
      Recipe(.reader, ["rfid.device": readerPort]), Recipe(.insideReader, ["rfid.inside_device": "/dev/ttyUSB0"]),
    ]
  }
}
