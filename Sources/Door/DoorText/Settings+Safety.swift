import DoorConfig
import DoorCore
import PlainText
import Timekeeping

/// How a build can shut a pet out, and the cheapest thing that would make it safer.
/// docs/reference/builds.md has the figures.
public struct SafetyAdvice: Equatable, Sendable {
  public let risk: String
  /// Nil for a build that nothing would improve.
  public let addition: String?
  /// It can be expected to shut a pet out on many nights a year.
  public let isSerious: Bool
}

extension Rules {
  /// For a build on which keeping these pets in would shut the others out.
  public func warning(forIndoorPets names: [String]) -> String? {
    guard !names.isEmpty else { return nil }
    let cure = "fit an [outside] sensor, a reader whose antenna is outside, or a one-way catch"
    if isBlindToPets {
      return
        "with \(names.listed("and")) kept indoors, this two-way bolt stays locked day and night, and has no way to "
        + "notice a pet that wants to come home; \(cure)"
    }
    guard latch.blocks == .both else { return nil }
    let tagged = pets.filter { waysIn(of: $0).contains(.tag) }.map(\.name)
    if !flap.isFitted, reader.side == .both, let name = names.first(where: tagged.contains) {
      return "\(name) can let itself out, since the reader cannot tell indoors from outside; fit [flap] switches"
    }
    guard waysIn(of: nil).isEmpty else { return nil }
    if flap.isFitted {
      guard tagged.isEmpty || reader.side == .both else { return nil }
      return
        "with \(names.listed("and")) kept in, a pet that the flap switches miscount is shut out by day too; \(cure)"
    }
    let untagged = pets.map(\.name).filter { !tagged.contains($0) }
    guard !untagged.isEmpty else { return nil }
    return
      "with \(names.listed("and")) kept in, the bolt stays locked day and night against \(untagged.listed("and")); "
      + "give every pet a tag, or fit an [outside] sensor"
  }

  /// The pets that may go out, and that this build keeps in all the same while these are indoor pets.
  public func othersKeptIn(with names: [String]) -> [String] {
    guard !names.isEmpty else { return [] }
    let causes = Dictionary(grouping: pets.filter { !names.contains($0.name) }, by: { whyNeverLetOut($0, past: names) })
    return causes.compactMap { cause, held in
      cause.map { "\($0), \(held.map(\.name).listed("and")) \(held.count == 1 ? "is" : "are") kept in too" }
    }.sorted()
  }

  /// What a curfew for this pet alone does to the others.
  public func warnings(forCurfewOf name: String) -> [String] {
    let blind = isBlindToPets ? ["this two-way bolt cannot notice a pet that wants to come home"] : []
    let indoor = pets.filter(\.isIndoor).map(\.name)
    return (othersKeptIn(with: [name] + indoor) + blind).map { "during \(name)'s curfew, \($0)" }
  }

  private func whyNeverLetOut(_ pet: Pet, past names: [String]) -> String? {
    if !reader.hasInside { return "without an inside reader" }
    if pet.tag == nil { return "with no tag to ask out" }
    return waysIn(of: pet).contains { isWayBack($0, past: names) } ? nil : "with no way to ask back in"
  }
}

extension Settings {
  public var safetyAdvice: SafetyAdvice {
    let sensor = "fit a motion sensor, mat or beam in front of the door ([outside])"
    let oneWayCatch = "fit a one-way catch (latch.blocks = exit)"
    if rules.entryLatch != nil {
      guard rules.reader.isSelective, !rules.flap.isFitted else {
        return SafetyAdvice(
          risk: "the entry latch opens whenever a pet may need it to", addition: nil, isSerious: false)
      }
      return SafetyAdvice(
        risk: "every pet can ask in with its tag, as long as it has it and the reader reads it",
        addition: "fit [flap] switches, which notice a tag that is not read", isSerious: false)
    }
    guard rules.latch.blocks == .both else {
      return SafetyAdvice(risk: "a one-way catch always lets a pet in", addition: nil, isSerious: false)
    }
    if rules.waysIn(of: nil).contains(.sensor) {
      let risk = "a pet can ask in at the outside sensor, as long as that, the Pi and the latch work"
      return SafetyAdvice(risk: risk, addition: oneWayCatch, isSerious: false)
    }
    // The outside sensor does not open a selective door.
    let forSelective = rules.flap.isFitted ? oneWayCatch : "fit [flap] switches, which notice a tag that is not read"
    let addition = rules.reader.isSelective ? forSelective : sensor
    let allHaveTags = !rules.pets.isEmpty && rules.pets.allSatisfy { rules.waysIn(of: $0).contains(.tag) }
    if allHaveTags, rules.reader.side == .outside || !rules.flap.isFitted {
      let risk = "every pet can ask in with its tag, as long as it has it and the reader reads it"
      return SafetyAdvice(risk: risk, addition: addition, isSerious: false)
    }
    let weakness =
      rules.flap.isFitted
      ? "a pet that the door has miscounted cannot ask in" : "the door cannot know where the pets are"
    return SafetyAdvice(
      risk: "the latch bars both ways and \(weakness), so it can shut one out", addition: addition, isSerious: true)
  }

  /// For the start of the journal, `--check-config` and the end of `calibrate`.
  public func warnings(in zone: Zone, at now: WallTime) -> [String] {
    let advice = safetyAdvice
    var all: [String] = []
    if advice.isSerious { all.append([advice.risk, advice.addition].compactMap { $0 }.joined(separator: "; ")) }
    let indoor = rules.pets.filter(\.isIndoor).map(\.name)
    if let warning = rules.warning(forIndoorPets: indoor) { all.append(warning) }
    all += rules.othersKeptIn(with: indoor)
    all += rules.pets.filter { !$0.curfew.isEmpty && !$0.isIndoor }.flatMap { rules.warnings(forCurfewOf: $0.name) }
    all += petsWithNoiseForTag.map {
      "\($0)'s tag is what a reader sends by mistake, so it counts as none; enrol the real one"
    }
    if rules.light.sensor.isEnabled, rules.light.threshold > 0, let neverDark { all.append(neverDark) }
    if notify.passesAlertsOn, !notify.alerts.contains(.shutOut) {
      all.append("notify.alerts leaves out shut-out, so nobody is told of a pet that cannot get in")
    }
    if let command = notify.command, ["/home/", "/root/"].contains(where: command.hasPrefix) {
      all.append("petdoor-notify sees no home directory; move notify.command to /usr/local/bin")
    }
    return all + [mqtt.portInHost].compactMap { $0 } + misreadings(in: zone, at: now) + pinWarnings
  }

  /// Values that are allowed, but would keep the door locked at the wrong times, and are surely not what was meant.
  public func misreadings(in zone: Zone, at now: WallTime) -> [String] {
    [limitInWrongUnit, placeFarFromZone(zone, at: now)].compactMap { $0 }
  }

  /// Someone who thinks in Fahrenheit may leave out the F. A high limit of 60 °C or more is only never reached.
  public var limitInWrongUnit: String? {
    let low = rules.temperature.low
    guard rules.temperature.sensor.isEnabled, low >= 25 else { return nil }
    let number = low.plain(decimals: 1)
    return "the door locks whenever it is below \(number) °C; a bare number is in °C, so for Fahrenheit write "
      + "temperature.low as \(number)F"
  }

  /// A longitude that has lost its minus sign puts sunset in the morning.
  public func placeFarFromZone(_ zone: Zone, at now: WallTime) -> String? {
    guard let longitude = rules.curfew.longitude else { return nil }
    let winterOffset = min(zone.offset(now), zone.offset(now + .days(182)))
    func hoursOff(_ degrees: Double) -> Double {
      abs((degrees / 15 - Double(winterOffset.seconds) / 3600).remainder(dividingBy: 24))
    }
    // The west of China is furthest from its own time zone, at a little over three hours.
    guard hoursOff(longitude) > 3.25 else { return nil }
    let signCure = "\(longitude > 0 ? "west" : "east") of Greenwich it is \((-longitude).plain(decimals: 4))"
    let isSwapped = rules.curfew.latitude.map { hoursOff($0) <= 1.5 && hoursOff($0) < hoursOff(-longitude) } == true
    let zoneCure = "set the time zone with sudo timedatectl set-timezone"
    return "curfew.longitude is \(Int(hoursOff(longitude).rounded())) hours from this machine's time zone, so a curfew "
      + "may fall in the wrong half of the day; "
      + (isSwapped
        ? "it may have changed places with curfew.latitude"
        : hoursOff(-longitude) <= 3.25 ? signCure : "check it, or \(zoneCure)")
  }

  /// Only doctor can see where the buses really are, so these are no errors.
  private var pinWarnings: [String] {
    guard wiring.gpioChip?.hasPrefix("pinctrl-") != false else { return [] }
    var buses: [(pins: [Int], part: String)] = []
    if rules.temperature.sensor.isEnabled { buses.append(([4], "the temperature probe")) }
    if rules.light.sensor.isEnabled, wiring.light.device.hasPrefix("/dev/spidev0.") {
      buses.append((Array(7...11), "the ADC's SPI"))
    }
    for (_, _, rule, wiring) in latches where rule.driver == .servo {
      buses.append((Array([12, 13, 18, 19].dropFirst(wiring.servo.channel).prefix(1)), "the servo"))
    }
    if wiring.reader.devices.contains(where: ["/dev/serial0", "/dev/ttyS0", "/dev/ttyAMA0"].contains) {
      buses.append(([14, 15], "the tag reader's port"))
    }
    return pins.compactMap { key, pin in
      guard pin <= 27 else { return "\(key) is GPIO \(pin), and a Pi's header has only GPIO 0 to 27" }
      return buses.first { $0.pins.contains(pin) }.map {
        "\(key) is GPIO \(pin), which the reference wiring uses for \($0.part)"
      }
    }
  }
}
