import DoorCore
import PlainText
import Timekeeping

/// Settings that are each in range but cannot hold together.
struct Contradiction {
  let keys: [String]
  let text: String
}

extension [Contradiction] {
  fileprivate mutating func refuse(if isWrong: Bool, _ keys: String..., because text: @autoclosure () -> String) {
    if isWrong { append(Contradiction(keys: keys, text: text())) }
  }

  fileprivate mutating func refuse(_ keys: String..., for problem: String?) {
    if let problem { append(Contradiction(keys: keys, text: problem)) }
  }
}

extension Settings {
  var contradictions: [Contradiction] {
    var found: [Contradiction] = []
    let light = rules.light
    let heat = rules.temperature
    found.refuse(
      if: heat.low >= heat.high, "temperature.low", "temperature.high",
      because: "temperature.low (\(heat.low.plain())) must be below temperature.high (\(heat.high.plain()))")
    found.refuse(
      if: heat.low < heat.high && heat.coldEnds > heat.high, "temperature.margin", "temperature.low",
      "temperature.high",
      because: "temperature.margin (\(heat.margin.plain())) must fit between low and high, or the door could not unlock"
    )
    found.refuse(
      if: light.lightAbove >= 1023, "light.threshold", "light.margin",
      because: "light.threshold + light.margin (\(light.lightAbove)) must be below 1023, or the night would never end")
    found.refuse(
      if: wiring.light.chip == .mcp3002 && wiring.light.channel > 1, "light.channel", "light.adc",
      because: "light.channel must be 0 or 1 on an mcp3002")
    found.refuse(
      "curfew.window", "curfew.latitude", "curfew.longitude", for: rules.curfew.problem(with: rules.curfew.windows))
    found.refuse(
      if: (wiring.flap.outPin == nil) != (wiring.flap.inPin == nil), "flap.out_gpio", "flap.in_gpio",
      because: "flap.out_gpio and flap.in_gpio are both needed to tell the direction")
    found.refuse(
      if: rules.flap.nudgeTime > rules.flap.passageTime, "flap.nudge_time", "flap.passage_time",
      because: "flap.nudge_time must not be above flap.passage_time")
    found.refuse(
      if: rules.reader.isSelective && !rules.reader.isFitted, "rfid.selective",
      because: "rfid.selective needs a reader: set rfid.device")
    found.refuse(
      if: rules.reader.isFitted && wiring.reader.device == wiring.reader.insideDevice, "rfid.device",
      "rfid.inside_device",
      because:
        "rfid.device and rfid.inside_device must differ; for one coil that reads through the door, set rfid.side = both"
    )
    found.refuse(
      if: mqtt.passwordFile != nil && mqtt.user == nil, "mqtt.password_file",
      because: "mqtt.password_file needs mqtt.user")
    found.refuse(if: mqtt.caFile != nil && !mqtt.usesTLS, "mqtt.ca_file", because: "mqtt.ca_file needs mqtt.tls = yes")
    found.refuse(
      if: mqtt.topic == mqtt.discoveryPrefix, "mqtt.topic", "mqtt.discovery_prefix",
      because: "mqtt.topic and mqtt.discovery_prefix must differ")
    found.refuse(
      if: notify.url != nil && notify.urlFile != nil, "notify.url", "notify.url_file",
      because: "give notify.url or notify.url_file, not both")
    found.refuse(
      if: notify.hasButtons && (notify.format != .ntfy || (notify.url == nil && notify.urlFile == nil)),
      "notify.buttons",
      because: "notify.buttons needs the url of an ntfy topic, and notify.format = ntfy")
    found.refuse(
      if: notify.heartbeatURL != nil && notify.heartbeatURLFile != nil, "notify.heartbeat_url",
      "notify.heartbeat_url_file",
      because: "give notify.heartbeat_url or notify.heartbeat_url_file, not both")
    found.refuse(
      if: (web.certFile == nil) != (web.keyFile == nil), "web.cert_file", "web.key_file",
      because: "web.cert_file and web.key_file are both needed for HTTPS")
    found.refuse(
      if: web.certFile != nil && web.usesTLS == false, "web.cert_file", "web.tls",
      because: "web.tls = no leaves web.cert_file unused; remove one of them")
    for pet in namedPets {
      found.refuse(ConfigFile.key("curfew", ofPet: pet.name), for: rules.curfew.problem(with: pet.curfew))
    }
    return found + latchContradictions + sharedPins + unusableTags
  }

  private var latchContradictions: [Contradiction] {
    var found: [Contradiction] = []
    for (name, _, rule, wiring) in latches {
      let servo = wiring.servo
      found.refuse(
        if: servo.minPulse >= servo.maxPulse, "\(name).min_pulse", "\(name).max_pulse",
        because: "\(name).min_pulse must be below \(name).max_pulse")
      found.refuse(
        if: servo.lockedAngle == servo.unlockedAngle, "\(name).locked_angle", "\(name).unlocked_angle",
        because: "\(name).locked_angle and \(name).unlocked_angle must differ")
      found.refuse(
        if: rule.driver == .servo && rule.travelTime > .seconds(10), "\(name).travel_time",
        because: "\(name).travel_time must be at most 10s for a servo, which strains while it is driven")
      found.refuse(
        if: rule.isPulsed && !rule.hasSwitch, "\(name).relay_mode", "\(name).switch_gpio",
        because: "\(name).relay_mode = pulse needs \(name).switch_gpio: each pulse reverses the door, so its position "
          + "must be known")
    }
    guard let entry = rules.entryLatch else { return found }
    found.refuse(
      if: rules.latch.blocks == .both, "entry_latch.driver", "latch.blocks",
      because: "an entry latch needs latch.blocks = exit, since a two-way bolt bars the way in by itself")
    let (one, other) = (wiring.servo, wiring.entry.servo)
    let mayShareChip = one.chip == other.chip || one.chip == nil || other.chip == nil
    found.refuse(
      if: rules.latch.driver == .servo && entry.driver == .servo && one.channel == other.channel && mayShareChip,
      "entry_latch.pwm_channel", "latch.pwm_channel", "entry_latch.driver",
      because: "both servos are on PWM channel \(one.channel); give each its own pwm_channel")
    found.refuse(
      if: entry.isHeld && wiring.entry.relay.energised == .unlocked, "entry_latch.relay_energised",
      because: "entry_latch.relay_energised must be locked, or a power cut would shut the pets out")
    return found + pinsOfServos
  }

  /// With one latch this is only a warning, because files have been accepted with it.
  private var pinsOfServos: [Contradiction] {
    guard wiring.gpioChip == nil else { return [] }
    return latches.filter { $0.rule.driver == .servo && $0.wiring.servo.chip == nil }.flatMap { latch in
      pins.filter { $0.pin == [0: 12, 1: 13][latch.wiring.servo.channel] }.map { key, pin in
        Contradiction(
          keys: [key], text: "GPIO \(pin) is both \(key) and the servo of [\(latch.section)]; give each its own pin")
      }
    }
  }

  /// Why no reading can count as dark. Files have been accepted with this, so there it is only a warning.
  public var neverDark: String? {
    let light = rules.light
    guard light.darkBelow <= 0 else { return nil }
    return
      "light.threshold (\(light.threshold)) must be above light.margin (\(light.margin)), or it could never be dark"
  }

  /// Each GPIO line in use, with the key that names it.
  public var pins: [(key: String, pin: Int)] {
    let ofLatches: [(String, Int?)] = latches.flatMap { name, _, rule, wiring in
      [
        ("\(name).switch_gpio", wiring.boltSwitch.pin),
        ("\(name).relay_gpio", rule.driver == .relay ? wiring.relay.pin : nil),
      ]
    }
    let others: [(String, Int?)] = [
      ("flap.out_gpio", wiring.flap.outPin), ("flap.in_gpio", wiring.flap.inPin),
      ("outside.gpio", wiring.outside.pin), ("release.gpio", wiring.release.pin), ("button.gpio", wiring.button.pin),
      ("led.red_gpio", wiring.led.redPin), ("led.green_gpio", wiring.led.greenPin),
      ("led.blue_gpio", wiring.led.bluePin),
    ]
    return (ofLatches + others).compactMap { key, pin in pin.map { (key, $0) } }
  }

  private var sharedPins: [Contradiction] {
    let pins = pins
    return pins.enumerated().compactMap { index, use in
      pins[..<index].first { $0.pin == use.pin }.map { other in
        Contradiction(
          keys: [use.key, other.key], text: "GPIO \(use.pin) is both \(other.key) and \(use.key); give each its own pin"
        )
      }
    }
  }

  /// The door counts on a tag to let its pet in, so one that cannot work is an error.
  var unusableTags: [Contradiction] {
    namedPets.enumerated().compactMap { index, pet in
      guard let tag = pet.tag else { return nil }
      let keys = [ConfigFile.key("tag", ofPet: pet.name)]
      if let other = namedPets[..<index].first(where: { $0.tag.map { Tag.isSame($0, tag) } == true }) {
        return Contradiction(keys: keys, text: "tag \(tag) is already \(other.name)'s; each pet needs its own")
      }
      guard !wiring.reader.devices.isEmpty, !wiring.reader.format.carries(tag) else { return nil }
      return Contradiction(
        keys: keys,
        text:
          "rfid.format = \(wiring.reader.format.rawValue) cannot read tag \(tag); collar tags are em4100, microchips fdx-b"
      )
    }
  }
}
