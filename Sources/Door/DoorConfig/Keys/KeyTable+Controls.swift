import DoorCore
import Timekeeping

private typealias F = Formats

/// The controls that are at the door itself, and its light.
extension Section where Owner == Settings {
  static var release: Section {
    Section(
      "An input that unlocks the door, whatever else applies.",
      [
        Key("release.gpio", .file, \.wiring.release.pin, F.pin.or("none"), "its pin", example: "5"),
        Key("release.active", .file, \.wiring.release.active, F.keyword(), "the level that releases"),
      ])
  }

  static var button: Section {
    Section(
      "One press unlocks for \(Manual.buttonUnlock.spoken), and a second ends that.",
      [
        Key("button.gpio", .file, \.wiring.button.pin, F.pin.or("none"), "its pin", example: "6"),
        Key("button.active", .file, \.wiring.button.active, F.keyword(), "its level while pressed"),
      ])
  }

  static var led: Section {
    Section(
      "A three-colour status light.",
      [
        Key("led.red_gpio", .file, \.wiring.led.redPin, F.pin.or("none"), "its red pin", example: "22"),
        Key("led.green_gpio", .file, \.wiring.led.greenPin, F.pin.or("none"), "its green pin", example: "27"),
        Key("led.blue_gpio", .file, \.wiring.led.bluePin, F.pin.or("none"), "its blue pin", example: "25"),
        Key("led.active", .file, \.wiring.led.active, F.keyword(), "the level that lights it"),
      ])
  }
}
