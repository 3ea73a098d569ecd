import DoorConfig
import DoorCore
import DoorText
import PlainText

/// What an owner has fitted, and the questions that find it out.
struct Build: Equatable {
  enum Kind { case oneWayCatch, twoLatches, bolt }
  enum Drive { case servo, heldRelay, pulsedRelay }

  var kind: Kind
  var drive: Drive
  var entryDrive: Drive
  var relayLocks: Bool
  var hasSwitch: Bool
  var entryHasSwitch: Bool
  var readsThroughDoor: Bool
  var usesBluetooth: Bool
  /// Each is named by the step that tries it.
  var parts: Set<SetupPlan.Task>

  private static let questions: [(part: SetupPlan.Task, text: String)] = [
    (.light, "A light sensor, to lock at dusk?"), (.temperature, "A thermometer, to lock in frost and heat?"),
    (.flap, "Two switches on the flap, to know who is home?"),
    (.reader, "A reader for collar tags or microchips, to let your pets in?"),
    (.outside, "A motion sensor, mat or beam outside, to open for any animal?"),
  ]
  private static let rareQuestions: [(part: SetupPlan.Task, text: String)] = [
    (.insideReader, "A second reader indoors, to let some pets out?"), (.button, "A button that unlocks?"),
    (.release, "A release input, as from a smoke alarm?"), (.led, "A three-colour status light?"),
  ]

  init(_ settings: Settings) {
    func drive(of rule: LatchRule) -> Drive { rule.isPulsed ? .pulsedRelay : rule.isHeld ? .heldRelay : .servo }
    let (rules, wiring) = (settings.rules, settings.wiring)
    kind = rules.entryLatch != nil ? .twoLatches : rules.latch.blocks == .exit ? .oneWayCatch : .bolt
    self.drive = drive(of: rules.latch)
    entryDrive = rules.entryLatch.map(drive) ?? .servo
    relayLocks = wiring.relay.energised == .locked
    hasSwitch = rules.latch.hasSwitch
    entryHasSwitch = wiring.entry.boltSwitch.pin != nil
    readsThroughDoor = rules.reader.side == .both
    usesBluetooth = settings.bluetooth.isEnabled
    let fitted: [SetupPlan.Task: Bool] = [
      .light: rules.light.sensor.isEnabled, .temperature: rules.temperature.sensor.isEnabled,
      .flap: rules.flap.isFitted, .reader: rules.reader.isFitted, .insideReader: rules.reader.hasInside,
      .outside: rules.outside.isFitted, .button: wiring.button.pin != nil, .release: wiring.release.pin != nil,
      .led: [wiring.led.redPin, wiring.led.greenPin, wiring.led.bluePin] != [nil, nil, nil],
    ]
    parts = Set(fitted.filter(\.value).keys)
  }

  /// Enter keeps each answer as it is. A new door counts as having a bolt, because that is the safe mistake.
  mutating func ask() throws {
    Terminal.heading("What is fitted")
    kind = try Terminal.choose(
      "What kind of latch has the door?",
      [
        (.oneWayCatch, "A one-way catch: it stops a pet going out, but never coming in"),
        (.twoLatches, "Two catches: one for the way out, and one for the way in"),
        (.bolt, "A bolt, or a sliding door, which bars both ways"),
      ], unlessTold: kind)
    drive = try Self.askForDrive(of: kind == .twoLatches ? "the catch for the way out" : "it", unlessTold: drive)
    if drive == .heldRelay {
      relayLocks = try Terminal.confirm("Is the door locked while the relay is energised?", unlessTold: relayLocks)
    }
    hasSwitch = try Self.askForSwitch(with: drive, unlessTold: hasSwitch)
    if kind == .twoLatches {
      entryDrive = try Self.askForDrive(of: "the catch for the way in", unlessTold: entryDrive)
      while entryDrive == .heldRelay,
        try !Terminal.confirm("Does it bar the way in while the relay is energised?", unlessTold: true)
      {
        Terminal.say("That kind cannot be used for the way in, because a power cut would shut the pets out.")
        entryDrive = try Self.askForDrive(of: "the catch for the way in", unlessTold: .servo)
      }
      entryHasSwitch = try Self.askForSwitch(with: entryDrive, unlessTold: entryHasSwitch)
    }
    Terminal.say("", "Which of these has the door?")
    try ask(Self.questions)
    if parts.contains(.reader) {
      readsThroughDoor = try Terminal.confirm(
        "Does the reader also read a pet that is indoors, as a coil around the flap does?", unlessTold: readsThroughDoor
      )
    }
    let hasRarePart = Self.rareQuestions.contains { parts.contains($0.part) }
    if try hasRarePart
      || Terminal.confirm("An inside reader, a button, a release input or a status light?", unlessTold: false)
    {
      try ask(Self.rareQuestions)
    }
    usesBluetooth = try Terminal.confirm(
      "Use Bluetooth, for the Arduino's app or for when Wi-Fi is down?", unlessTold: usesBluetooth)
  }

  private mutating func ask(_ questions: [(part: SetupPlan.Task, text: String)]) throws {
    for (part, text) in questions {
      if try Terminal.confirm(text, unlessTold: parts.contains(part)) { parts.insert(part) } else { parts.remove(part) }
    }
  }

  private static func askForDrive(of latch: String, unlessTold usual: Drive) throws -> Drive {
    try Terminal.choose(
      "What moves \(latch)?",
      [
        (.servo, "A servo"), (.heldRelay, "A relay, with a solenoid or a magnet"),
        (.pulsedRelay, "A motor of its own, which one pulse of a relay opens or shuts"),
      ], unlessTold: usual)
  }

  /// Each pulse reverses a motor, so that kind cannot do without.
  private static func askForSwitch(with drive: Drive, unlessTold usual: Bool) throws -> Bool {
    try drive == .pulsedRelay || Terminal.confirm("Has it a reed switch, to confirm each move?", unlessTold: usual)
  }

  /// What this build can and cannot do, a sentence each.
  func abilities(of settings: Settings) -> [String] {
    let causes =
      (parts.contains(.light) ? ["at dusk"] : []) + (parts.contains(.temperature) ? ["in frost", "in heat"] : [])
    var lines = ["It locks \((causes + ["whenever you say"]).listed("and"))."]
    switch kind {
    case .oneWayCatch:
      lines.append("A pet can always come in, even in a power cut. So can a stranger, which then cannot leave.")
    case .twoLatches:
      lines.append(
        parts.contains(.reader)
          ? "It can keep strangers out, and opens the way in whenever a pet of yours may need it."
          : "Without a reader it cannot tell your pets from strangers, so it bars the way in only when you say so.")
    case .bolt:
      let canAsk = parts.contains(.reader) || parts.contains(.outside)
      lines.append(
        canAsk
          ? "It opens for a pet that asks to come in. It can shut a pet out if that goes unnoticed, or in a power cut."
          : "It cannot notice a pet that wants to come in, so it will shut one out on some nights.")
      if !canAsk, let addition = settings.safetyAdvice.addition { lines.append("To make it safer, \(addition).") }
    }
    let canName = parts.contains(.reader) || parts.contains(.insideReader)
    lines.append(
      !parts.contains(.flap)
        ? "It cannot know who is home, or tell you of a pet that stays out."
        : canName ? "It knows who is home." : "It knows how many pets are out, but with several it has to guess who.")
    if drive == .heldRelay, !relayLocks, kind == .bolt {
      lines.append("Every power cut locks it, with any pet outside. Fit a lock that opens without power.")
    }
    if !hasSwitch { lines.append("It cannot tell when the latch has jammed.") }
    return lines
  }
}
