import Timekeeping

/// Every key of petdoor.conf. After a change here or in the files beside it, run Scripts/generate.
extension Section where Owner == Settings {
  // Built when asked for, so that a running daemon does not keep them in memory.
  public static var all: [Section] { referenceDoor + additions }
  /// The parts that an empty file drives.
  public static var referenceDoor: [Section] { [light, temperature, latch, gpio, bluetooth] }
  /// The parts that are off until they are set.
  public static var additions: [Section] {
    [curfew, flap, rfid, outside, release, button, led, ibeacon, mqtt, notify, web]
  }

  private typealias F = Formats

  private static var light: Section {
    Section(
      "A photoresistor behind an SPI converter. Readings run from 0 (dark) to 1023.",
      [
        Key("light.enabled", .file, \.rules.light.sensor.isEnabled, F.flag, "lock when it is dark"),
        Key("light.device", .file, \.wiring.light.device, F.path, "the converter's SPI device"),
        Key("light.adc", .file, \.wiring.light.chip, F.keyword(), "the converter"),
        Key("light.channel", .file, \.wiring.light.channel, F.integer(0...7), "its input with the photoresistor"),
        Key(
          "light.threshold", .rule, \.rules.light.threshold, F.integer(0...1023), "the light level of dusk",
          detail: "It must be above the margin, or 0 for never dark."),
        Key(
          "light.margin", .rule, \.rules.light.margin, F.integer(0...511),
          "dark is this far below the threshold, light this far above",
          detail: "Threshold and margin together must be below 1023."),
        Key("light.dark_delay", .rule, \.rules.light.darkDelay, F.delay, "how long it must be dark before locking"),
        Key(
          "light.light_delay", .rule, \.rules.light.lightDelay, F.delay, "how long it must be light before unlocking"),
        Key(
          "light.max_dark", .rule, \.rules.light.maxDark, F.duration(.zero ... .days(365)),
          "longer darkness is a failure; 0 for polar winters"),
        Key("light.timeout", .rule, \.rules.light.sensor.timeout, F.timeout, "so long without a reading is a failure"),
        Key("light.on_failure", .rule, \.rules.light.sensor.onFailure, F.keyword(), "what a failure does"),
      ], pinAdvice: "the converter is on the SPI pins; choose its bus with device, and its input with channel")
  }

  private static var temperature: Section {
    Section(
      "A DS18B20 on 1-Wire.",
      [
        Key(
          "temperature.enabled", .file, \.rules.temperature.sensor.isEnabled, F.flag, "lock when too cold or too hot"),
        Key(
          "temperature.sensor", .file, \.wiring.probe.id, F.probeID.or("auto"),
          "the probe's id, such as 28-0316a2794aff"),
        Key(
          "temperature.resolution", .file, \.wiring.probe.resolution, F.integer(9...12, units: ["bit", "bits"]),
          "in bits",
          detail: "Each reading gets 750 ms whatever this is, because many clones need longer than they should."),
        Key("temperature.low", .rule, \.rules.temperature.low, F.temperature, "lock below this; also 2C or 35.6F"),
        Key("temperature.high", .rule, \.rules.temperature.high, F.temperature, "lock above this"),
        Key(
          "temperature.margin", .rule, \.rules.temperature.margin, F.temperatureDifference,
          "how far back inside the range unlocks"),
        Key("temperature.delay", .rule, \.rules.temperature.delay, F.delay, "how long a change must last"),
        Key(
          "temperature.timeout", .rule, \.rules.temperature.sensor.timeout, F.timeout,
          "so long without a reading is a failure"),
        Key("temperature.on_failure", .rule, \.rules.temperature.sensor.onFailure, F.keyword(), "what a failure does"),
        Key(
          "temperature.unit", .rule, \.unit, F.unit, "for text that people read",
          detail: "Bare numbers, JSON and traces stay in Celsius."),
      ], pinAdvice: "to move the probe, change dtoverlay=w1-gpio,gpiopin=N in /boot/firmware/config.txt, and reboot")
  }

  private static var latch: Section {
    Section(
      nil,
      [
        Key(
          "latch.driver", .file, \.rules.latch.driver, F.keyword(), "what moves the latch",
          detail: "A motorised door must have its own obstruction sensing."),
        Key(
          "latch.blocks", .file, \.rules.latch.blocks, F.keyword(),
          "exit is a one-way catch, which always lets a pet in"),
        Key(
          "latch.pwm_chip", .file, \.wiring.servo.chip, F.integer(0...4095).or("auto"),
          "the number of the servo's PWM chip", detail: "With auto it is the header's chip, or the only one."),
        Key("latch.pwm_channel", .file, \.wiring.servo.channel, F.integer(0...15), "the servo's channel; 0 is GPIO 12"),
        Key(
          "latch.locked_angle", .file, \.wiring.servo.lockedAngle, F.angle, "in degrees; petdoorctl calibrate finds it"),
        Key("latch.unlocked_angle", .file, \.wiring.servo.unlockedAngle, F.angle, "the same, for unlocked"),
        Key("latch.min_pulse", .file, \.wiring.servo.minPulse, F.pulse, "the pulse for 0 degrees"),
        Key("latch.max_pulse", .file, \.wiring.servo.maxPulse, F.pulse, "the pulse for 180 degrees"),
        Key(
          "latch.travel_time", .file, \.rules.latch.travelTime, F.duration(.milliseconds(100) ... .minutes(2)),
          "how long a move takes; at most 10s for a servo"),
        Key("latch.relay_gpio", .file, \.wiring.relay.pin, F.pin, "the relay's pin"),
        Key(
          "latch.relay_mode", .file, \.rules.latch.relayMode, F.keyword(), "a level, or one pulse for each move",
          detail: "Pulses need the reed switch."),
        Key("latch.relay_active", .file, \.wiring.relay.active, F.keyword(), "the level that energises the relay"),
        Key("latch.relay_energised", .file, \.wiring.relay.energised, F.keyword(), "where a held relay then is"),
        Key(
          "latch.pulse_time", .file, \.rules.latch.pulseTime, F.duration(.milliseconds(50) ... .seconds(10)),
          "the length of a relay pulse"),
        Key(
          "latch.switch_gpio", .file, \.wiring.boltSwitch.pin, F.pin.or("none"),
          "the reed switch's pin; none trusts each move"),
        Key("latch.switch_open", .file, \.wiring.boltSwitch.open, F.keyword(), "its level with the bolt drawn back"),
        Key("latch.switch_bias", .file, \.wiring.boltSwitch.bias, F.keyword(), "the Pi's own resistor on that pin"),
        Key("latch.retries", .file, \.rules.latch.retries, F.integer(0...10), "quick retries before a jam"),
        Key(
          "latch.on_stop", .file, \.rules.latch.onStop, F.keyword(), "what a stop or a power-off does",
          detail:
            "The release input always wins, and a manual lock with no duration is kept. Otherwise a two-way bolt is left unlocked while a pet may be outside, and a one-way catch locked under keep-in or with an indoor pet."
        ),
      ],
      pinAdvice:
        "the servo's pin follows from pwm_channel and dtoverlay=pwm in config.txt; the others are switch_gpio and relay_gpio"
    )
  }

  private static var gpio: Section {
    Section(
      nil,
      [
        Key(
          "gpio.chip", .file, \.wiring.gpioChip, F.text("a chip's name or label").or("auto"),
          "the GPIO chip's name or label", detail: "With auto it is the header's chip, or the only one.")
      ])
  }
}
