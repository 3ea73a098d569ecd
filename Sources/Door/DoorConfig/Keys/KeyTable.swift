import Timekeeping

/// Every key of petdoor.conf. After a change here or in the files beside it, run Scripts/generate.
extension Section where Owner == Settings {
  // Built when asked for, so that a running daemon does not keep them in memory.
  public static var all: [Section] { referenceDoor + additions }
  /// The parts that an empty file drives.
  public static var referenceDoor: [Section] { [light, temperature, latch, gpio, bluetooth] }
  /// The parts that are off until they are set.
  public static var additions: [Section] {
    [entryLatch, curfew, flap, rfid, outside, release, button, led, ibeacon, mqtt, notify, web]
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
