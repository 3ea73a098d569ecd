import DoorCore
import Timekeeping

private typealias F = Formats

/// The pets, their curfew, and the sensors that notice them.
extension Section where Owner == Settings {
  static var curfew: Section {
    Section(
      "Suspended while the clock is not known to be right.",
      [
        Key(
          "curfew.window", .rule, \.rules.curfew.windows, F.windows,
          "when to stay locked; also sat,sun sunset+30m to sunrise",
          detail:
            "The form is [DAYS] START to END, where the days name those on which it begins. An offset from the sun may be up to 6h. Repeat the key, or join windows with \"and\", for up to \(WindowSyntax.mostWindows).",
          example: "21:30 to 06:30"),
        Key(
          "curfew.latitude", .rule, \.rules.curfew.latitude,
          F.coordinate(limit: 90, positive: "n", negative: "s").or("none"), "degrees north, for a window by the sun",
          example: "52.52"),
        Key(
          "curfew.longitude", .rule, \.rules.curfew.longitude,
          F.coordinate(limit: 180, positive: "e", negative: "w").or("none"), "degrees east", example: "13.40"),
      ])
  }

  static var flap: Section {
    let swing = F.duration(.milliseconds(10) ... .seconds(5))
    return Section(
      "Two switches that tell which way a pet went. Give both or neither.",
      [
        Key(
          "flap.out_gpio", .file, \.wiring.flap.outPin, F.pin.or("none"), "the switch that an outward swing closes",
          example: "23"),
        Key(
          "flap.in_gpio", .file, \.wiring.flap.inPin, F.pin.or("none"), "the switch that an inward swing closes",
          example: "24"),
        Key("flap.active", .file, \.wiring.flap.active, F.keyword(), "their level while the flap is swung"),
        Key(
          "flap.pets", .file, \.petCount, F.integer(1...ConfigFile.mostPets),
          "how many, when [pet] sections do not name them all"),
        Key(
          "flap.settle_time", .file, \.rules.flap.settleTime, F.duration(.milliseconds(100) ... .seconds(30)),
          "the stillness that ends a passage"),
        Key(
          "flap.nudge_time", .file, \.rules.flap.nudgeTime, swing, "a shorter swing is the wind",
          detail: "An outward one this long counts as going out."),
        Key(
          "flap.passage_time", .file, \.rules.flap.passageTime, swing, "a swing this long is a pet",
          detail: "It must not be below nudge_time."),
        Key(
          "flap.open_alert", .file, \.rules.flap.openAlert, F.timeout, "a flap open this long is reported",
          detail: "Every pet then counts as outside."),
        Key(
          "flap.max_silence", .rule, \.rules.flap.maxSilence, F.longDuration,
          "so long unlocked with no movement is a fault; 0: never"),
      ])
  }

  static var rfid: Section {
    Section(
      "A reader for collar tags or microchips.",
      [
        Key(
          "rfid.device", .file, \.wiring.reader.device, F.path.or("none"), "its serial port; on a Pi 5, /dev/ttyAMA0",
          example: "/dev/serial0"),
        Key(
          "rfid.inside_device", .file, \.wiring.reader.insideDevice, F.path.or("none"),
          "the port of a reader whose antenna is indoors",
          detail: "It lets out the pets that may go out. It works with or without device, and has the same format.",
          example: "/dev/ttyUSB0"),
        Key("rfid.format", .file, \.wiring.reader.format, F.keyword(), "collar tags or microchips"),
        Key(
          "rfid.side", .file, \.rules.reader.side, F.keyword(), "where a tag must be to be read",
          detail: "With both, for a coil that reads through the door, a tag opens only for a pet that may be outside."),
        Key("rfid.open_time", .rule, \.rules.reader.openTime, F.openTime, "how long a known tag unlocks"),
        Key(
          "rfid.single_read_time", .rule, \.rules.reader.singleReadTime, F.openTime,
          "the same, for a reader that reports a tag only once",
          detail: "That is a microchip reader or an ID-20LA. The longer of this and open_time applies."),
        Key("rfid.selective", .rule, \.rules.reader.isSelective, F.flag, "stay locked except for known tags"),
        Key(
          "rfid.max_silence", .rule, \.rules.reader.maxSilence, F.longDuration,
          "so long in use with no tag is a fault; 0: never"),
      ], pinAdvice: "the reader is on a serial port; choose it with device")
  }

  static var outside: Section {
    Section(
      "A motion sensor, mat or beam in front of the door, which unlocks a two-way bolt for any animal.",
      [
        Key("outside.gpio", .file, \.wiring.outside.pin, F.pin.or("none"), "its pin", example: "26"),
        Key("outside.active", .file, \.wiring.outside.active, F.keyword(), "its level while it sees something"),
        Key(
          "outside.open_time", .rule, \.rules.outside.openTime, F.openTime,
          "how long it unlocks after it was last active"),
        Key(
          "outside.max_silence", .rule, \.rules.outside.maxSilence, F.longDuration,
          "so long unlocked with nothing seen is a fault; 0: never"),
      ])
  }
}

extension Section where Owner == Pet {
  public static var pet: Section {
    Section(
      "One section for each pet, up to \(ConfigFile.mostPets).",
      [
        Key(
          "pet.tag", .file, \.tag, F.tag.or("none"), "as petdoorctl pets shows it, or as printed on it",
          detail: "That is 10 hex or decimal digits for a collar tag, and 15 digits for a microchip.",
          example: "0F00A1B2C3"),
        Key("pet.indoor", .file, \.isIndoor, F.flag, "keep the door locked while this pet may be home"),
        Key(
          "pet.curfew", .file, \.curfew, F.windows, "when it is an indoor pet; written like curfew.window",
          detail: "Without an inside reader, the other pets are kept in meanwhile too.", example: "18:00 to 07:00"),
        Key("pet.out_alert", .file, \.outAlert, F.longDuration, "an outing this long raises an alert; 0: never"),
      ])
  }
}
