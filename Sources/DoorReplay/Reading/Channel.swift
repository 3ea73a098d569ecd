import DoorConfig
import DoorProtocol
import Glibc
import PlainText

/// Turns the cells of one column into what the door's own sensor would have read.
struct Channel {
  let measure: Measure
  let title: String
  private let unit: Unit
  /// Neither the file nor the owner has named the unit.
  private let isAssumed: Bool

  /// What stations and spreadsheets write for a reading that they do not have.
  private static let blanks: Set<String> = ["n/a", "#n/a", "na", "nan", "null", "none", "unavailable", "unknown"]
  /// No weather is hotter, so more than this is another unit.
  private static let hottest: Double = 60

  init(_ measure: Measure, heading: Heading, unitsRow: Heading? = nil, options: TraceOptions, shown: TemperatureUnit)
    throws
  {
    self.measure = measure
    title = [heading].quotedTitle(0)
    let named = [options.units[measure], heading.unit, unitsRow?.unit].lazy.compactMap { $0 }
      .first { $0.quantity == measure || $0 == .other }
    guard named != .other else {
      throw InputError(
        "\(title) is in a unit that cannot be converted; give --\(measure.rawValue) none, or its --units")
    }
    let isLux = heading.words.contains { $0.hasPrefix("illumina") }
    unit = named ?? (measure == .temperature ? .celsius : isLux ? .lux : .count)
    // A trace's own headings stand for °C and ADC counts.
    isAssumed = named == nil && heading.name != measure.rawValue
    if isAssumed, measure == .temperature, shown == .fahrenheit {
      throw InputError("\(title) names no unit, and this door shows °F; give --units F or --units C")
    }
  }

  var description: String {
    let converted = unit == .lux || unit == .kilolux ? ", converted to ADC counts" : ""
    let assumed = isAssumed ? " (it names no unit; --units sets one)" : ""
    return "\(title) as \(measure.rawValue) in \(unit.rawValue)\(converted)\(assumed)"
  }

  static func isBlank(_ text: String) -> Bool {
    blanks.contains(text.lowercased()) || text.allSatisfy { $0.isDash || $0 == "." || $0 == "," }
  }

  /// Nil if the cell holds no reading.
  func reading(in bytes: [UInt8], at cell: Range<Int>) throws -> WorldEvent? {
    if cell.isEmpty { return nil }
    if let number = Self.plainNumber(in: bytes, at: cell) { return try reading(number, in: unit) }
    let text = LineReader.text(of: bytes[cell])
    if text.lowercased() == "fail" { return measure == .light ? .light(nil) : .temperature(nil) }
    if Self.isBlank(text) { return nil }
    if measure == .temperature, text.last?.isNumber == false {
      do {
        return .temperature(try Quantity.temperature(text))
      } catch {
        throw InputError("\(title): \(error), or fail")
      }
    }
    let plain = Quantity.number(text)
    guard let number = plain ?? (measure == .light ? Quantity.number(text, units: ["lux", "lx"]) : nil) else {
      throw InputError("\(title): \(text.quoted) is not a number, or fail")
    }
    if measure == .light, text.drop(while: { $0 != "," }).dropFirst().prefix(while: \.isDigit).count == 3 {
      throw InputError("\(title): the comma in \(text.quoted) could mark thousands or decimals; save it without")
    }
    return try reading(number, in: plain == nil ? .lux : unit)
  }

  private func reading(_ number: Double, in unit: Unit) throws -> WorldEvent {
    switch unit {
    case .count, .other:
      guard (0...1023).contains(number) else {
        throw InputError("\(title): \(number.plain()) is not a count from 0 to 1023; if it is in lux, give --units lux")
      }
      return .light(Int(number + 0.5))
    case .lux, .kilolux:
      guard number >= 0 else { throw InputError("\(title): \(number.plain()) \(unit.rawValue) is less than no light") }
      return .light(Self.count(atLux: unit == .lux ? number : number * 1000))
    case .celsius, .fahrenheit, .kelvin:
      let exact = unit == .celsius ? number : unit == .kelvin ? number - 273.15 : (number - 32) / 1.8
      let celsius = unit == .celsius ? exact : (exact * 1e4).rounded() / 1e4
      if isAssumed, celsius > Self.hottest {
        throw InputError("\(title) names no unit, and \(number.plain()) is too hot for °C; if it is °F, give --units F")
      }
      guard Quantity.measurable.contains(celsius) else {
        throw InputError("\(title): \(number.plain()) \(unit.rawValue) is not a temperature from -55 to 125 °C")
      }
      return .temperature(celsius)
    }
  }

  /// The wiring guide's divider, with a photoresistor of 15 kΩ at 10 lx and a gamma of 0.7.
  private static func count(atLux lux: Double) -> Int {
    let kiloOhms = 15 * pow(max(lux, 0.001) / 10, -0.7)
    return Int(1023 * 10 / (10 + kiloOhms) + 0.5)
  }

  /// The usual spelling of a number, read without making a string of it.
  private static func plainNumber(in bytes: [UInt8], at cell: Range<Int>) -> Double? {
    let isNegative = bytes[cell.lowerBound] == UInt8(ascii: "-")
    guard cell.count <= 12, bytes[cell.upperBound - 1] &- 0x30 < 10 else { return nil }
    var value = 0
    var scale = 0
    for index in cell.dropFirst(isNegative ? 1 : 0) {
      let byte = bytes[index]
      if byte == UInt8(ascii: "."), scale == 0 {
        scale = 1
      } else {
        guard byte &- 0x30 < 10 else { return nil }
        value = value * 10 + Int(byte - 0x30)
        scale = scale * 10
      }
    }
    return Double(isNegative ? -value : value) / Double(max(scale, 1))
  }
}
