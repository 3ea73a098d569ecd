import DoorConfig
import DoorText
import Foundation
import PlainText
import Testing

struct ConfigFileTests {
  func problems(_ text: String) -> [String] {
    do { _ = try parse(text) } catch { return (error as! ConfigError).problems }
    return []
  }

  @Test func theSampleIsTheDefaultsAndShowsEveryKey() throws {
    let text = try String(contentsOfFile: projectRoot + "/etc/petdoor.conf", encoding: .utf8)
    #expect(try parse(text).settings == Settings())
    let uncommented = text.split(separator: "\n").map { $0.wholeMatch(of: #/# (\w+ = .*|\[pet .*)/#)?.1 ?? $0 }
    #expect(Set(try parse(uncommented.joined(separator: "\n")).lines.keys).isSuperset(of: Key.all.map(\.name)))
    let defaults = uncommented.prefix { !$0.hasPrefix("# The rest is off") }.joined(separator: "\n")
    #expect(try parse(defaults).settings == Settings())
  }

  @Test(arguments: ["[pet Mia]\nout_alert = 12", "[flap]\nmax_silence = 12"])
  func aBareNumberIsNotTakenForSecondsWhereHoursAreUsual(text: String) {
    #expect(problems(text).first?.hasSuffix("needs a unit, as in 12h or 12d") == true)
  }

  @Test func everyKeyReadsBackWhatItShows() throws {
    for key in Key.all {
      #expect(try parse("[\(key.section)]\n\(key.shortName) = \(key.show(Settings()))").settings == Settings())
    }
  }

  @Test(arguments: [
    ("[LIGHT]\r\nDark-Delay: 2 min\r\n", "light.dark_delay", "2m"),
    ("[light]\rdark_delay\t=\t90\r", "light.dark_delay", "1m30s"),
    ("[ light ] # x\nmax_dark = 1h30m ; long", "light.max_dark", "1h30m"),
    ("[light]\ntimeout = 1,5 h", "light.timeout", "1h30m"),
    ("[light]\nthreshold\u{A0}=\u{A0}\"650\"", "light.threshold", "650"),
    ("[light]\nenabled = OFF", "light.enabled", "no"),
    ("[light]\nadc = MCP3208", "light.adc", "mcp3208"), ("[temperature]\nlow = −2,5 °C", "temperature.low", "-2.5"),
    ("[temperature]\nlow = 35.6F", "temperature.low", "2"),
    ("[temperature]\nmargin = 1.8 °F", "temperature.margin", "1"),
    ("[temperature]\nunit = f\nlow = 5", "temperature.low", "5"),
    ("[latch]\nmax_pulse = 2.2 ms", "latch.max_pulse", "2200us"),
    ("[latch]\nswitch_gpio = GPIO27", "latch.switch_gpio", "27"),
    ("[bluetooth]\nname = “Tür #1”  # x", "bluetooth.name", "Tür #1"),
    ("[bluetooth]\nname = a#b;c", "bluetooth.name", "a#b;c"), ("[rfid]\nformat = FDX_B", "rfid.format", "fdx-b"),
    ("[curfew]\nwindow: 9:30pm to 12 am", "curfew.window", "21:30 to 00:00"),
    ("[curfew]\nlongitude = 79,95° W", "curfew.longitude", "-79.95"),
    (
      "[curfew]\nwindow = Fri–Mon 22:00-6:00\nwindow = noon until 13.15", "curfew.window",
      "mon,fri,sat,sun 22:00 to 06:00 and 12:00 to 13:15"
    ),
    (
      "[curfew]\nlatitude=1\nlongitude=1\nwindow = Sat, Sunday sunset - 1h 30 min to sunrise", "curfew.window",
      "sat,sun sunset-1h30m to sunrise"
    ),
  ])
  func readsWhatPeopleType(text: String, key: String, shown: String) throws {
    #expect(try Key.named(key).show(parse(text).settings) == shown)
  }

  @Test(arguments: [String.Encoding.utf8, .utf16, .utf16BigEndian, .utf16LittleEndian, .isoLatin1])
  func readsWhatEditorsSave(encoding: String.Encoding) throws {
    let text = "# Température\r\n[temperature]\r\nlow = 4 °C\r\n[pet Zoë]\r\n"
    let bytes = (encoding == .utf8 ? [0xEF, 0xBB, 0xBF] : []) + Array(text.data(using: encoding)!)
    let rules = try ConfigFile(bytes, path: "x").settings.rules
    #expect(rules.temperature.low == 4 && rules.pets.map(\.name) == ["Zoë"])
  }

  @Test func reportsEveryErrorWithItsLineAndTheNearestName() {
    #expect(
      problems("[ligth]\ntreshold = 5\nmargin = 2000\nmargin = 3\n[temperature]\nlow = 40\nname = x\nnonsense") == [
        "door.conf:1: unknown section \"ligth\"; did you mean light?",
        "door.conf:2: unknown key \"treshold\" in [light]; did you mean threshold?",
        "door.conf:3: light.margin: \"2000\" is not a whole number from 0 to 511",
        "door.conf:4: light.margin is given twice, first on line 3; keep one",
        "door.conf:6: temperature.low (40) must be below temperature.high (33)",
        "door.conf:7: unknown key \"name\" in [temperature]; it belongs under [bluetooth]",
        "door.conf:8: \"nonsense\" is not key = value, a [section] or a # comment",
      ])
  }

  @Test(arguments: [
    ("threshold = 1", "under [light]"), ("[light]\nthreshold = 1,000", "whole number"),
    ("[light]\nthreshold =", "whole number"),
    ("[light]\nthreshold = 1000", "never end"), ("[light]\ndark_delay = 1h30", "not a duration"),
    ("[light]\ndark_delay = -1", "not a duration"),
    ("[light]\ndark_delay = 99999999999999999999999d", "not from"), ("[temperature]\nlow = nan", "not a temperature"),
    ("[temperature]\nlow = 32.5", "could not unlock"), ("[light]\nadc = mcp3002\nchannel = 2", "0 or 1"),
    ("[button]\ngpio = 17", "GPIO 17 is both"), ("[flap]\nin_gpio = 3", "both needed"),
    ("[rfid]\nselective = yes", "needs a reader"), ("[temperature]\ngpio = 26", "dtoverlay=w1-gpio,gpiopin=N"),
    ("[temperature]\npin = 26", "to move the probe"), ("[light]\ngpio = 5", "SPI pins"),
    ("[latch]\nservo_pin = 18", "pwm_channel"), ("[rfid]\ngpio = 15", "serial port"),
    ("[flap]\ngpio = 23", "did you mean out_gpio or in_gpio?"), ("[button]\npin = 6", "did you mean gpio?"),
    ("[latch]\nout_gpio = 23", "belongs under [flap]"),
    ("[curfew]\nwindow = sunset to sunrise", "latitude"), ("[curfew]\nwindow = 25:00 to 06:00", "not a window"),
    ("[curfew]\nwindow = 06:00 to 06:00", "begins when it ends"), ("[pet]", "needs a name"),
    ("[latch]\ndriver = relay\nrelay_mode = pulse\nswitch_gpio = none", "must be known"),
    ("[pet A]\n[pet a]", "already a pet"),
    (withMia + "[pet Tom]\ntag = \(miaTag)", "already Mia's"), (withMia + "[rfid]\nformat = fdx-b", "cannot read tag"),
    ("[bluetooth]\nname = a\u{1B}b", "is not a name"), ("[bluetooth]\nname = \"open", "quotes"),
    (String(repeating: "#", count: 65537), "64 KiB"),
  ])
  func refusesWithTheCause(text: String, cause: String) {
    #expect(problems(text).count == 1 && problems(text)[0].contains(cause), "\(problems(text))")
  }

  @Test(arguments: [String.Encoding.utf16BigEndian, .utf16LittleEndian])
  func aConfigThatAReleaseReadAsUTF16OpensDespiteABrokenCharacter(encoding: String.Encoding) throws {
    let halfACharacter: [UInt8] = [0xD8, 0xD8]
    let bytes = Array("[pet 🐈ਊ]\r\n# ".data(using: encoding)!) + halfACharacter + Array("\nx".data(using: encoding)!)
    #expect(bytes.upgradedToUTF8.textLines == ["[pet 🐈ਊ]", "# \u{FFFD}", "x"])
  }

  @Test func aConfigThatAReleaseReadAsLatin1KeepsItsNames() throws {
    let bytes = Array("[pet Zoë]\n".utf8) + Array("[pet Jürgen] # 20 °C".data(using: .isoLatin1)!)
    #expect(try ConfigFile(bytes, path: "").settings.rules.pets.map(\.name) == ["Zoë", "Jürgen"])
  }
}
