import DoorText
import PlainText

/// The firmware's config.txt, as one model of Pi reads it.
struct BootConfig {
  private let bytes: [UInt8]
  private let model: PiModel?
  private var active: [String] = []
  private(set) var overlays: [Overlay] = []

  /// `model` is the device tree's, such as "Raspberry Pi 4 Model B Rev 1.4". `include` reads a file beside this one.
  init(_ bytes: [UInt8], model: String?, include: (String) -> [UInt8]? = { _ in nil }) {
    self.bytes = bytes
    self.model = PiModel(model)
    let filters = Self.filters(for: model)
    // A model filter replaces the one before. Any other kind, such as [none], is taken not to match until [all].
    var fitsModel = true
    var fitsRest = true
    var rest = bytes.textLines[...]
    var included = Set<String>()
    while let line = rest.popFirst()?.trimmed {
      guard line.hasPrefix("[") else {
        guard fitsModel, fitsRest else { continue }
        active.append(line)
        let words = line.words
        if words.count >= 2, words[0] == "include", included.insert(words[1]).inserted {
          rest = (include(words[1])?.textLines ?? []) + rest
        }
        continue
      }
      let filter = line.dropFirst().prefix { $0 != "]" }.lowercased()
      if filter == "all" {
        fitsModel = true
        fitsRest = true
      } else if filter.hasPrefix("pi") || filter.hasPrefix("cm") {
        fitsModel = filters.contains(filter)
      } else {
        fitsRest = false
      }
    }
    for line in active {
      if let text = Self.value(of: "dtoverlay", in: line) { overlays.append(Overlay(text)) }
      if let text = Self.value(of: "dtparam", in: line), !overlays.isEmpty {
        overlays[overlays.count - 1].add(parameters: text)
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
  func overlay(_ name: String) -> String? { overlays.last { $0.isVariant(of: name) }?.line }

  var hasHeaderUART: Bool {
    guard model == .pi5 else { return values(of: "enable_uart").last == "1" }
    return isOn(parameter: "uart0") || isOn(parameter: "uart0_console") || overlay("uart0") != nil
  }

  /// The header's pins that this file gives to something.
  var claims: [(pin: Int, user: String)] {
    var all = overlays.map { $0.claim(on: model) }
    // The chip selects are left out: an overlay can move them.
    if isOn(parameter: "spi") { all.append(([9, 10, 11], "SPI")) }
    if isOn(parameter: "i2c_arm") || isOn(parameter: "i2c") { all.append(([2, 3], "I²C")) }
    if isOn(parameter: "i2s") { all.append(([18, 19, 20, 21], "I²S")) }
    if hasHeaderUART { all.append(([14, 15], "the serial port")) }
    return all.flatMap { claim in claim.pins.map { ($0, claim.user) } }
  }

  var takenPins: [Int: String] { Dictionary(claims.map { ($0.pin, $0.user) }) { first, _ in first } }

  /// The lines that bear on the door's devices, without their comments.
  var deviceLines: [String] {
    active.flatMap { line in
      ["dtoverlay", "dtparam", "enable_uart"].compactMap { key in Self.value(of: key, in: line).map { "\(key)=\($0)" } }
    }
  }

  func values(of key: String) -> [String] { active.compactMap { Self.value(of: key, in: $0) } }

  private static func value(of key: String, in line: String) -> String? {
    line.hasPrefix("\(key)=") ? String(line.dropFirst(key.count + 1).prefix { !$0.isWhitespace }) : nil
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
