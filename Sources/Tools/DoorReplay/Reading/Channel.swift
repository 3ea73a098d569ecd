import DoorConfig
import DoorProtocol
import Glibc
import PlainText

/// Turns the cells of one column into what the door's own sensor would have read.
final class Channel {
  let measure: Measure
  let title: String
  /// Nil if neither the file nor the owner has named it.
  private let unit: Unit?
  /// Where cells are not parted by commas, a comma may be the decimal mark.
  private let pointMayMarkThousands: Bool
  private var hasReadings: Bool = false
  private var cellsNameUnits: Bool = false

  /// What stations and spreadsheets write for a reading that they do not have.
  private static let blanks: Set<String> = ["n/a", "#n/a", "na", "nan", "null", "none", "unavailable", "unknown"]

  init(
    _ measure: Measure, heading: Heading, unitsRow: Heading? = nil, separator: UInt8 = UInt8(ascii: ","),
    options: TraceOptions, isInDoorsOwnFile: Bool = false
  ) throws {
    self.measure = measure
    title = [heading].quotedTitle(0)
    pointMayMarkThousands = measure == .light && separator != UInt8(ascii: ",")
    let inFile = [heading.unit, unitsRow?.unit].compactMap { $0 }.first { $0.quantity == measure || $0 == .other }
    let named = options.units[measure] ?? inFile
    if let inFile, inFile != .other, inFile != named {
      throw InputError("\(title) is in \(inFile.rawValue), which is not what --units says")
    }
    guard named != .other else {
      throw InputError(
        "\(title) is in a unit that cannot be converted; give --\(measure.rawValue) none, or its --units")
    }
    unit = named ?? (isInDoorsOwnFile ? (measure == .temperature ? .celsius : .count) : nil)
  }

  var description: String {
    guard hasReadings else { return "nothing from \(title), which has no readings" }
    guard let unit, !cellsNameUnits else { return "\(title) as \(measure.rawValue) in the unit that its cells name" }
    let converted = unit == .lux || unit == .kilolux ? ", converted to ADC counts" : ""
    return "\(title) as \(measure.rawValue) in \(unit.rawValue)\(converted)"
  }

  static func isBlank(_ text: String) -> Bool {
    blanks.contains(text.lowercased()) || text.allSatisfy { $0.isDash || $0 == "." || $0 == "," }
  }

  /// Nil if the cell holds no reading.
  func reading(in bytes: [UInt8], at cell: Range<Int>) throws -> WorldEvent? {
    if cell.isEmpty { return nil }
    let hasThreeDecimals = cell.count > 4 && bytes[cell.upperBound - 4] == UInt8(ascii: ".")
    let found =
      if !hasThreeDecimals, let number = Self.plainNumber(in: bytes, at: cell) {
        try reading(number, in: unit)
      } else {
        try reading(String(cell: bytes[cell]))
      }
    if found != nil { hasReadings = true }
    return found
  }

  private func reading(_ text: String) throws -> WorldEvent? {
    if text.lowercased() == "fail" { return measure == .light ? .light(nil) : .temperature(nil) }
    if Self.isBlank(text) { return nil }
    if measure == .temperature, text.last?.isNumber == false {
      cellsNameUnits = true
      do {
        return .temperature(try Quantity.temperature(text))
      } catch {
        throw InputError("\(title): \(error), or fail")
      }
    }
    let digits = measure == .light ? try withoutThousandsMarks(text) : text
    if let number = Quantity.number(digits) { return try reading(number, in: unit) }
    guard measure == .light, let lux = Quantity.number(digits, units: ["lux", "lx"]) else {
      throw InputError("\(title): \(text.quoted) is not a number, or fail")
    }
    cellsNameUnits = true
    return try reading(lux, in: .lux)
  }

  /// Daylight is thousands of lux. In a number with both marks, the first is the one for thousands.
  private func withoutThousandsMarks(_ text: String) throws -> String {
    let marks = text.filter { $0 == "," || $0 == "." }
    guard let mark = marks.first, let place = text.firstIndex(of: mark),
      text[place...].dropFirst().prefix(while: \.isDigit).count == 3, text[..<place].count <= 3, text.first != "0"
    else { return text }
    if marks.count > 1 { return text.filter { $0 != mark } }
    guard mark == "," || pointMayMarkThousands else { return text }
    let name = mark == "," ? "comma" : "point"
    throw InputError("\(title): the \(name) in \(text.quoted) could mark thousands or decimals; save it without")
  }

  private func reading(_ number: Double, in named: Unit?) throws -> WorldEvent {
    guard let unit = named else {
      let choices = measure == .light ? "--units lux or --units count" : "--units F or --units C"
      throw InputError("\(title) names no unit; give \(choices)")
    }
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
