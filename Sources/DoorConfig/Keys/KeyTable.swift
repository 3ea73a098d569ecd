import PlainText
import Timekeeping

extension Key {
  /// Built when asked for, so that a running daemon does not keep it in memory.
  public static var all: [Key] { [light, temperature, latch, doorway, contacts, bluetooth, mqtt].flatMap { $0 } }

  private typealias F = Formats
  private static var delay: ValueFormat<Span> { F.duration(.zero ... .days(1)) }
  private static var timeout: ValueFormat<Span> { F.duration(.seconds(1) ... .days(1)) }

  private static var light: [Key] {
    [
      Key("light.enabled", .file, \.rules.light.sensor.isEnabled, F.flag, "lock when it is dark"),
      Key("light.device", .file, \.wiring.light.device, F.path, "the ADC's SPI device"),
      Key("light.adc", .file, \.wiring.light.chip, F.keyword(), "the kind of ADC"),
      Key("light.channel", .file, \.wiring.light.channel, F.integer(0...7), "the ADC input with the photoresistor"),
      Key("light.threshold", .rule, \.rules.light.threshold, F.integer(0...1023), "the light level of dusk"),
      Key("light.margin", .rule, \.rules.light.margin, F.integer(0...511), "how far past the threshold counts"),
      Key("light.dark_delay", .rule, \.rules.light.darkDelay, delay, "how long it must be dark before locking"),
      Key("light.light_delay", .rule, \.rules.light.lightDelay, delay, "how long it must be light before unlocking"),
      Key(
        "light.max_dark", .rule, \.rules.light.maxDark, F.duration(.zero ... .days(365)),
        "longer darkness is a failure; 0 is no limit"),
      Key("light.timeout", .rule, \.rules.light.sensor.timeout, timeout, "how long without a reading is a failure"),
      Key("light.on_failure", .rule, \.rules.light.sensor.onFailure, F.keyword(), "what a failed sensor does"),
    ]
  }

  private static var temperature: [Key] {
    [
      Key("temperature.enabled", .file, \.rules.temperature.sensor.isEnabled, F.flag, "lock when too cold or hot"),
      Key("temperature.sensor", .file, \.wiring.probe.id, F.probeID.or("auto"), "the probe's 1-Wire id"),
      Key(
        "temperature.resolution", .file, \.wiring.probe.resolution, F.integer(9...12, units: ["bit", "bits"]), "bits"),
      Key("temperature.low", .rule, \.rules.temperature.low, F.temperature, "lock below this"),
      Key("temperature.high", .rule, \.rules.temperature.high, F.temperature, "lock above this"),
      Key(
        "temperature.margin", .rule, \.rules.temperature.margin, F.temperatureDifference,
        "how far back inside the range unlocks"),
      Key("temperature.delay", .rule, \.rules.temperature.delay, delay, "how long a change must last"),
      Key(
        "temperature.timeout", .rule, \.rules.temperature.sensor.timeout, timeout,
        "how long without a reading is a failure"),
      Key(
        "temperature.on_failure", .rule, \.rules.temperature.sensor.onFailure, F.keyword(), "what a failed sensor does"),
      Key("temperature.unit", .rule, \.unit, F.unit, "for text that people read"),
    ]
  }

  private static var latch: [Key] {
    [
      Key("latch.driver", .file, \.rules.latch.driver, F.keyword(), "what moves the latch"),
      Key("latch.blocks", .file, \.rules.latch.blocks, F.keyword(), "which ways a locked latch bars"),
      Key("latch.pwm_chip", .file, \.wiring.servo.chip, F.integer(0...4095).or("auto"), "the servo's PWM chip"),
      Key("latch.pwm_channel", .file, \.wiring.servo.channel, F.integer(0...15), "the servo's PWM channel"),
      Key("latch.locked_angle", .file, \.wiring.servo.lockedAngle, F.angle, "the servo's angle when locked"),
      Key("latch.unlocked_angle", .file, \.wiring.servo.unlockedAngle, F.angle, "the servo's angle when unlocked"),
      Key("latch.min_pulse", .file, \.wiring.servo.minPulse, F.pulse, "the pulse for 0 degrees"),
      Key("latch.max_pulse", .file, \.wiring.servo.maxPulse, F.pulse, "the pulse for 180 degrees"),
      Key(
        "latch.travel_time", .file, \.rules.latch.travelTime, F.duration(.milliseconds(100) ... .minutes(2)),
        "how long a move takes"),
      Key("latch.relay_gpio", .file, \.wiring.relay.pin, F.pin, "the relay's pin"),
      Key("latch.relay_mode", .file, \.rules.latch.relayMode, F.keyword(), "hold a level, or one pulse a move"),
      Key("latch.relay_active", .file, \.wiring.relay.active, F.keyword(), "the level that energises the relay"),
      Key(
        "latch.relay_energised", .file, \.wiring.relay.energised, F.keyword(), "the position that a held relay gives"),
      Key(
        "latch.pulse_time", .file, \.rules.latch.pulseTime, F.duration(.milliseconds(50) ... .seconds(10)),
        "the length of a relay pulse"),
      Key("latch.switch_gpio", .file, \.wiring.boltSwitch.pin, F.pin.or("none"), "the reed switch's pin"),
      Key("latch.switch_open", .file, \.wiring.boltSwitch.open, F.keyword(), "its level with the bolt drawn back"),
      Key("latch.switch_bias", .file, \.wiring.boltSwitch.bias, F.keyword(), "the Pi's own resistor on that pin"),
      Key("latch.retries", .file, \.rules.latch.retries, F.integer(0...10), "quick retries before a jam"),
      Key("latch.on_stop", .file, \.rules.latch.onStop, F.keyword(), "what stopping the service does"),
      Key("gpio.chip", .file, \.wiring.gpioChip, F.text("a chip's name or label").or("auto"), "the GPIO chip"),
    ]
  }

  private static var doorway: [Key] {
    let swing = F.duration(.milliseconds(10) ... .seconds(5))
    let openTime = F.duration(.seconds(1) ... .minutes(10))
    let silence = ValueFormat<Span>(parse: Quantity.longDuration, show: \.compact)
    return [
      Key("curfew.window", .rule, \.rules.curfew.windows, F.windows, "when to stay locked"),
      Key(
        "curfew.latitude", .rule, \.rules.curfew.latitude,
        F.coordinate(limit: 90, positive: "n", negative: "s").or("none"), "degrees north"),
      Key(
        "curfew.longitude", .rule, \.rules.curfew.longitude,
        F.coordinate(limit: 180, positive: "e", negative: "w").or("none"), "degrees east"),
      Key("flap.out_gpio", .file, \.wiring.flap.outPin, F.pin.or("none"), "the switch that an outward swing closes"),
      Key("flap.in_gpio", .file, \.wiring.flap.inPin, F.pin.or("none"), "the switch that an inward swing closes"),
      Key("flap.active", .file, \.wiring.flap.active, F.keyword(), "their level while the flap is swung"),
      Key(
        "flap.pets", .file, \.petCount, F.integer(1...ConfigFile.mostPets),
        "how many, when [pet] sections do not name them all"),
      Key(
        "flap.settle_time", .file, \.rules.flap.settleTime, F.duration(.milliseconds(100) ... .seconds(30)),
        "stillness that ends a passage"),
      Key("flap.nudge_time", .file, \.rules.flap.nudgeTime, swing, "a shorter swing is the wind"),
      Key("flap.passage_time", .file, \.rules.flap.passageTime, swing, "a swing this long is a pet"),
      Key("flap.open_alert", .file, \.rules.flap.openAlert, timeout, "a flap open this long is reported"),
      Key("flap.max_silence", .rule, \.rules.flap.maxSilence, silence, "so long unlocked with no movement is a fault"),
      Key("rfid.device", .file, \.wiring.reader.device, F.path.or("none"), "the reader's serial port"),
      Key("rfid.format", .file, \.wiring.reader.format, F.keyword(), "collar tags or microchips"),
      Key("rfid.side", .file, \.rules.reader.side, F.keyword(), "where a tag must be to be read"),
      Key("rfid.open_time", .rule, \.rules.reader.openTime, openTime, "how long a tag unlocks"),
      Key("rfid.selective", .rule, \.rules.reader.isSelective, F.flag, "stay locked except for known tags"),
      Key("rfid.max_silence", .rule, \.rules.reader.maxSilence, silence, "so long in use with no tag is a fault"),
      Key("outside.gpio", .file, \.wiring.outside.pin, F.pin.or("none"), "the pin of a sensor in front of the door"),
      Key("outside.active", .file, \.wiring.outside.active, F.keyword(), "its level while it sees something"),
      Key(
        "outside.open_time", .rule, \.rules.outside.openTime, openTime, "how long it unlocks after its last activity"),
      Key(
        "outside.max_silence", .rule, \.rules.outside.maxSilence, silence, "so long unlocked with no trip is a fault"),
    ]
  }

  private static var contacts: [Key] {
    [
      Key("release.gpio", .file, \.wiring.release.pin, F.pin.or("none"), "the emergency release's pin"),
      Key("release.active", .file, \.wiring.release.active, F.keyword(), "the level that releases"),
      Key("button.gpio", .file, \.wiring.button.pin, F.pin.or("none"), "the push button's pin"),
      Key("button.active", .file, \.wiring.button.active, F.keyword(), "its level while pressed"),
      Key("led.red_gpio", .file, \.wiring.led.redPin, F.pin.or("none"), "the status LED's red pin"),
      Key("led.green_gpio", .file, \.wiring.led.greenPin, F.pin.or("none"), "its green pin"),
      Key("led.blue_gpio", .file, \.wiring.led.bluePin, F.pin.or("none"), "its blue pin"),
      Key("led.active", .file, \.wiring.led.active, F.keyword(), "the level that lights it"),
    ]
  }

  private static var bluetooth: [Key] {
    [
      Key("bluetooth.enabled", .file, \.bluetooth.isEnabled, F.flag, "offer the Nordic UART service"),
      Key("bluetooth.adapter", .file, \.bluetooth.adapter, F.adapter.or("auto"), "the adapter's name or address"),
      Key("bluetooth.name", .file, \.bluetooth.name, F.text("a name", longest: 29), "the name that phones see"),
      Key("bluetooth.access", .file, \.bluetooth.access, F.keyword(), "who may use the door"),
      Key("bluetooth.bthome", .file, \.bluetooth.broadcastsBTHome, F.flag, "broadcast to anyone nearby as BTHome"),
      Key("ibeacon.uuid", .file, \.bluetooth.beacon.uuid, F.uuid.or("none"), "broadcast an iBeacon with this UUID"),
      Key("ibeacon.major", .file, \.bluetooth.beacon.major, F.integer(0...65535), "its major number"),
      Key("ibeacon.minor", .file, \.bluetooth.beacon.minor, F.integer(0...65535), "its minor number"),
      Key("ibeacon.power", .file, \.bluetooth.beacon.power, F.integer(-127...20, units: ["dbm"]), "dBm at 1 m"),
    ]
  }

  private static var mqtt: [Key] {
    [
      Key(
        "mqtt.host", .file, \.mqtt.host,
        F.text("a host name or address") { !$0.contains { $0.isBlank || $0 == "/" } }.or("none"), "the broker"),
      Key("mqtt.port", .file, \.mqtt.port, F.integer(1...65535).or("auto"), "auto is 1883, or 8883 with TLS"),
      Key("mqtt.user", .file, \.mqtt.user, F.text("a user name").or("none"), "the name to log in with"),
      Key("mqtt.password_file", .file, \.mqtt.passwordFile, F.path.or("none"), "a file that holds the password"),
      Key("mqtt.tls", .file, \.mqtt.usesTLS, F.flag, "encrypt, and check the broker's certificate"),
      Key("mqtt.ca_file", .file, \.mqtt.caFile, F.path.or("none"), "a certificate to trust instead of the system's"),
      Key("mqtt.allow_unlock", .file, \.mqtt.allowsUnlock, F.flag, "let MQTT lift a lock and change settings"),
      Key("mqtt.topic", .file, \.mqtt.topic, F.topic, "the root of this door's topics"),
      Key("mqtt.discovery_prefix", .file, \.mqtt.discoveryPrefix, F.topic, "where Home Assistant looks for devices"),
    ]
  }
}
