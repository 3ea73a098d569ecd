import DoorText

/// One `dtoverlay` of config.txt, with the parameters given on its line and on `dtparam` lines after it.
struct Overlay {
  let line: String
  let name: String
  private var parameters: [String: String] = [:]

  init(_ line: String) {
    self.line = line
    name = String(line.prefix { $0 != "," && $0 != ":" })
    add(parameters: String(line.dropFirst(name.count + 1)))
  }

  mutating func add(parameters text: String) {
    for pair in text.split(separator: ",").map({ $0.split(separator: "=", maxSplits: 1) }) where pair.count == 2 {
      parameters[String(pair[0])] = String(pair[1])
    }
  }

  func isVariant(of base: String) -> Bool {
    ["", "-2chan", "-pi5", "-pullup", "-pullup-pi5"].contains { name == base + $0 }
  }

  /// Each pin that a `pwm` overlay names, with the function that it gives it.
  var pwmOutputs: [(gpio: Int, function: Int)] {
    guard isVariant(of: "pwm") else { return [] }
    let second = name == "pwm-2chan" ? [(number("pin2", or: 19), number("func2", or: 2))] : []
    return [(number("pin", or: 18), number("func", or: 2))] + second
  }

  /// The header's pins that it takes, and for what. Only the overlays that are common on a Pi are known.
  func claim(on model: PiModel?) -> (pins: [Int], user: String) {
    if isVariant(of: "pwm") { return (pwmOutputs.map(\.gpio), "PWM") }
    if isVariant(of: "w1-gpio") { return ([number("gpiopin", or: 4)], "1-Wire") }
    if let count = ["spi0-0cs", "spi0-1cs", "spi0-2cs"].firstIndex(of: name) {
      return ([9, 10, 11] + [number("cs0_pin", or: 8), number("cs1_pin", or: 7)].prefix(count), "SPI")
    }
    if let count = ["spi1-1cs", "spi1-2cs", "spi1-3cs"].firstIndex(of: name) {
      return ([19, 20, 21] + [18, 17, 16].prefix(count + 1), "SPI")
    }
    // A Pi 4 numbers its extra ports from 2 and a Pi 5 from 1, on the same pins.
    let first = model == .pi5 || name.hasSuffix("-pi5") ? 1 : 2
    if let port = (0..<4).first(where: { isVariant(of: "uart\($0 + first)") }) {
      return ([4 * port, 4 * port + 1], name)
    }
    let pins: [Int] =
      switch name {
      case "gpio-fan": [number("gpiopin", or: 12)]
      case "gpio-poweroff": [number("gpiopin", or: 26)]
      case "pps-gpio": [number("gpiopin", or: 18)]
      case "gpio-shutdown": [number("gpio_pin", or: 3)]
      case "gpio-ir", "gpio-ir-tx", "pwm-ir-tx": [number("gpio_pin", or: 18)]
      case "audremap": line.split(separator: ",").contains("pins_18_19") ? [18, 19] : [12, 13]
      default: []
      }
    return (pins, name)
  }

  private func number(_ parameter: String, or usual: Int) -> Int { parameters[parameter].flatMap { Int($0) } ?? usual }
}
