import DoorConfig

/// The firmware's config.txt, as one model of Pi reads it.
struct BootConfig {
  private let bytes: [UInt8]
  private var active: [String] = []

  /// `model` is the device tree's, such as "Raspberry Pi 4 Model B Rev 1.4".
  init(_ bytes: [UInt8], model: String?) {
    self.bytes = bytes
    let filters = Self.filters(for: model)
    // A model filter replaces the one before. Any other kind, such as [none], is taken not to match until [all].
    var (fitsModel, fitsRest) = (true, true)
    for line in bytes.textLines.map(\.trimmed) {
      guard line.hasPrefix("[") else {
        if fitsModel, fitsRest { active.append(line) }
        continue
      }
      let filter = line.dropFirst().prefix { $0 != "]" }.lowercased()
      if filter == "all" {
        (fitsModel, fitsRest) = (true, true)
      } else if filter.hasPrefix("pi") || filter.hasPrefix("cm") {
        fitsModel = filters.contains(filter)
      } else {
        fitsRest = false
      }
    }
  }

  /// The model filters that a 64-bit Pi answers to.
  static func filters(for model: String?) -> Set<String> {
    let words = Array((model ?? "").lowercased().words.dropFirst(2))
    let isModule = words.starts(with: ["compute", "module"])
    guard let number = words.dropFirst(isModule ? 2 : 0).first else { return [] }
    if number == "zero" { return ["pi0", "pi0w", "pi02"] }
    let own = ["pi\(number.prefix(1))"] + (isModule ? ["cm\(number)"] : ["pi\(number)"])
    return Set(own + (words.contains("plus") ? own.map { $0 + "+" } : []))
  }

  /// By the last value given, as in `dtparam=spi=on`. A bare name is on.
  func isOn(parameter name: String) -> Bool {
    let all = values(of: "dtparam").flatMap { $0.split(separator: ",") }.map { $0.split(separator: "=", maxSplits: 1) }
    return all.last { $0.first == name[...] }.map { $0.count == 1 || ["on", "yes", "true", "1"].contains($0[1]) }
      ?? false
  }

  /// The line that loads this overlay or a variant of it, such as pwm-2chan.
  func overlay(_ name: String) -> String? {
    let names = ["", "-2chan", "-pi5", "-pullup", "-pullup-pi5"].map { name + $0 }
    return values(of: "dtoverlay").last { names.contains(String($0.prefix { $0 != "," && $0 != ":" })) }
  }

  /// The header's pins that SPI, 1-Wire and PWM take, each with its bus.
  var takenPins: [Int: String] {
    func pin(_ name: String, of line: String, otherwise usual: Int) -> Int {
      let given = line.split { $0 == "," || $0 == ":" }.last { $0.hasPrefix("\(name)=") }
      return given.flatMap { Int($0.dropFirst(name.count + 1)) } ?? usual
    }
    var taken: [Int: String] = [:]
    // The chip selects are left out: an overlay can move them.
    if isOn(parameter: "spi") { for number in 9...11 { taken[number] = "SPI" } }
    if let line = overlay("w1-gpio") { taken[pin("gpiopin", of: line, otherwise: 4)] = "1-Wire" }
    if let line = overlay("pwm") {
      taken[pin("pin", of: line, otherwise: 18)] = "PWM"
      if line.hasPrefix("pwm-2chan") { taken[pin("pin2", of: line, otherwise: 19)] = "PWM" }
    }
    return taken
  }

  func values(of key: String) -> [String] {
    active.filter { $0.hasPrefix("\(key)=") }.map { String($0.dropFirst(key.count + 1).prefix { !$0.isWhitespace }) }
  }

  /// Under `[all]`, because the file may end inside another model's section.
  func adding(_ lines: [String]) -> [UInt8] {
    let end = bytes.contains(0x0D) ? "\r\n" : "\n"
    let gap = bytes.last.map { $0 == 0x0A ? [""] : ["", ""] } ?? []
    // The video overlay has an `audio` of its own, and takes the parameter unless an empty overlay ends its scope.
    let scope = lines.contains { $0.hasPrefix("dtparam=audio") } ? ["dtoverlay="] : []
    return bytes + (gap + ["[all]", "# For petdoord"] + scope + lines).flatMap { ($0 + end).utf8 }
  }
}
