import DoorCore
import Timekeeping

private typealias F = Formats

/// The two latches, which share most of their keys.
extension Section where Owner == Settings {
  private static let latchPins: String =
    "the servo's pin follows from pwm_channel and dtoverlay=pwm in config.txt; the others are switch_gpio and relay_gpio"

  static var latch: Section {
    Section(
      nil,
      [
        Key(
          "latch.driver", .file, \.rules.latch.driver, F.keyword(), "what moves the latch",
          detail: "A motorised door must have its own obstruction sensing."),
        Key(
          "latch.blocks", .file, \.rules.latch.blocks, F.keyword(),
          "exit is a one-way catch, which always lets a pet in"),
      ]
        + keys(
          ofLatch: "latch", rule: \.rules.latch, servo: \.wiring.servo, relay: \.wiring.relay, reed: \.wiring.boltSwitch
        )
        + [
          Key(
            "latch.on_stop", .file, \.rules.latch.onStop, F.keyword(), "what a stop or a power-off does",
            detail:
              "The release input always wins, and a manual lock with no duration is kept. Otherwise a two-way bolt is left unlocked while a pet may be outside, and a one-way catch locked under keep-in or with an indoor pet."
          )
        ],
      pinAdvice: latchPins)
  }

  static var entryLatch: Section {
    let driver = Key<Settings>(
      "entry_latch.driver", .file, \.entryDriver, F.keyword().or("none"), "setting this fits it",
      detail: "It needs latch.blocks = exit. A held relay must lock while it is energised, so that it fails open.")
    let shared = keys(
      ofLatch: "entry_latch", rule: \.entryRule, servo: \.wiring.entry.servo, relay: \.wiring.entry.relay,
      reed: \.wiring.entry.boltSwitch)
    return Section("A second catch, which bars only the way in.", [driver] + shared, pinAdvice: latchPins)
  }

  private static func keys(
    ofLatch section: String, rule: WritableKeyPath<Settings, LatchRule>, servo: WritableKeyPath<Settings, Wiring.Servo>,
    relay: WritableKeyPath<Settings, Wiring.Relay>, reed: WritableKeyPath<Settings, Wiring.BoltSwitch>
  ) -> [Key<Settings>] {
    [
      Key(
        "\(section).pwm_chip", .file, servo.appending(path: \.chip), F.integer(0...4095).or("auto"),
        "the number of the servo's PWM chip", detail: "With auto it is the header's chip, or the only one."),
      Key(
        "\(section).pwm_channel", .file, servo.appending(path: \.channel), F.integer(0...15),
        "the servo's channel; 0 is GPIO 12, and 1 GPIO 13"),
      Key(
        "\(section).locked_angle", .file, servo.appending(path: \.lockedAngle), F.angle,
        "in degrees; petdoorctl calibrate finds it"),
      Key(
        "\(section).unlocked_angle", .file, servo.appending(path: \.unlockedAngle), F.angle, "the same, for unlocked"),
      Key("\(section).min_pulse", .file, servo.appending(path: \.minPulse), F.pulse, "the pulse for 0 degrees"),
      Key("\(section).max_pulse", .file, servo.appending(path: \.maxPulse), F.pulse, "the pulse for 180 degrees"),
      Key(
        "\(section).travel_time", .file, rule.appending(path: \.travelTime),
        F.duration(.milliseconds(100) ... .minutes(2)),
        "how long a move takes; at most 10s for a servo"),
      Key("\(section).relay_gpio", .file, relay.appending(path: \.pin), F.pin, "the relay's pin"),
      Key(
        "\(section).relay_mode", .file, rule.appending(path: \.relayMode), F.keyword(),
        "a level, or one pulse for each move",
        detail: "Pulses need the reed switch."),
      Key(
        "\(section).relay_active", .file, relay.appending(path: \.active), F.keyword(),
        "the level that energises the relay"),
      Key(
        "\(section).relay_energised", .file, relay.appending(path: \.energised), F.keyword(),
        "where a held relay then is"),
      Key(
        "\(section).pulse_time", .file, rule.appending(path: \.pulseTime),
        F.duration(.milliseconds(50) ... .seconds(10)),
        "the length of a relay pulse"),
      Key(
        "\(section).switch_gpio", .file, reed.appending(path: \.pin), F.pin.or("none"),
        "the reed switch's pin; none trusts each move"),
      Key(
        "\(section).switch_open", .file, reed.appending(path: \.open), F.keyword(), "its level with the bolt drawn back"
      ),
      Key(
        "\(section).switch_bias", .file, reed.appending(path: \.bias), F.keyword(), "the Pi's own resistor on that pin"),
      Key(
        "\(section).retries", .file, rule.appending(path: \.retries), F.integer(0...10), "quick retries before a jam"),
    ]
  }
}
