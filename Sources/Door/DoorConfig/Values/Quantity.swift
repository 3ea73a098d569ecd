import PlainText
import Timekeeping

/// Numbers with units, as people type them.
public enum Quantity {
  /// Splits off the leading number. A decimal comma and a Unicode minus are understood.
  static func split(_ text: String) -> (number: Double, rest: String)? {
    var rest = text.trimmed[...]
    var sign = 1.0
    if let first = rest.first, first.isDash || first == "+" {
      sign = first == "+" ? 1 : -1
      rest = rest.dropFirst().drop(while: \.isBlank)
    }
    var digits = rest.prefix { $0.isDigit || $0 == "." || $0 == "," }
    // A spreadsheet's exponent, as in 1.25E+01.
    let exponent = rest[digits.endIndex...].prefix(4)
    if ["e+", "e-"].contains(exponent.prefix(2).lowercased()), exponent.count == 4,
      exponent.suffix(2).allSatisfy(\.isDigit)
    {
      digits = rest[..<exponent.endIndex]
    }
    guard digits.count <= 24, let number = Double(String(digits.map { $0 == "," ? "." : $0 })) else { return nil }
    return (sign * number + 0, rest.dropFirst(digits.count).trimmed.lowercased())
  }

  public static func number(_ text: String, units: [String] = []) -> Double? {
    split(text).flatMap { $0.rest.isEmpty || units.contains($0.rest) ? $0.number : nil }
  }

  public static func integer(_ text: String, in range: ClosedRange<Int>, units: [String] = []) throws -> Int {
    // Three decimals are more likely a thousands separator, and "1,000" must not become 1.
    let decimals = text.drop { $0 != "." && $0 != "," }.dropFirst().prefix(while: \.isDigit)
    guard decimals.count != 3, let value = number(text, units: units).flatMap({ Int(exactly: $0) }),
      range.contains(value)
    else { throw InputError("\(text.quoted) is not a whole number from \(range.lowerBound) to \(range.upperBound)") }
    return value
  }

  public static let measurable: ClosedRange<Double> = -55...125

  /// In °C. A difference has no offset when it is given in °F.
  public static func temperature(_ text: String, in range: ClosedRange<Double> = measurable, isDifference: Bool = false)
    throws -> Double
  {
    var celsius: Double?
    if let (number, rest) = split(text) {
      let unit = rest.filter { !"°º˚".contains($0) && !$0.isBlank }
      if ["", "c", "℃", "degc", "celsius"].contains(unit) { celsius = number }
      if ["f", "℉", "degf", "fahrenheit"].contains(unit) { celsius = (number - (isDifference ? 0 : 32)) / 1.8 }
    }
    guard let rounded = celsius.map({ ($0 * 1e4).rounded() / 1e4 }), range.contains(rounded) else {
      throw InputError(
        "\(text.quoted) is not a temperature from \(range.lowerBound.plain()) to \(range.upperBound.plain()) C, "
          + "such as 2, 2C or 35.6F")
    }
    return rounded
  }

  private static let timeUnits: [(names: [String], size: Span)] = [
    (["ms", "msec", "millisecond", "milliseconds"], .milliseconds(1)),
    (["s", "sec", "secs", "second", "seconds"], .seconds(1)),
    (["m", "min", "mins", "minute", "minutes"], .minutes(1)),
    (["h", "hr", "hrs", "hour", "hours"], .hours(1)),
    (["d", "day", "days"], .days(1)),
    (["w", "week", "weeks"], .days(7)),
  ]

  /// A bare number is seconds.
  public static func duration(_ text: String, in range: ClosedRange<Span>) throws -> Span {
    guard let exact = number(text).map({ $0 * 1000 }) ?? milliseconds(withUnits: text), exact >= 0 else {
      throw InputError("\(text.quoted) is not a duration such as 90s, 2m or 1h30m")
    }
    guard let span = Int(exactly: exact.rounded()).map(Span.milliseconds), range.contains(span) else {
      throw InputError("\(text.quoted) is not from \(range.lowerBound.compact) to \(range.upperBound.compact)")
    }
    return span
  }

  /// For a command, in which a person could mean minutes, hours or days by a bare number.
  public static func duration(withUnit text: String, in range: ClosedRange<Span>) throws -> Span {
    try checkHasUnit(text)
    return try duration(text, in: range)
  }

  public static func checkHasUnit(_ duration: String) throws {
    guard let count = number(duration)?.plain(decimals: 2) else { return }
    throw InputError("\(duration.quoted) needs a unit, as in \(count)s, \(count)m, \(count)h or \(count)d")
  }

  private static func milliseconds(withUnits text: String) -> Double? {
    var rest = text
    var total = 0.0
    for _ in timeUnits {
      guard let (number, tail) = split(rest), number >= 0 else { return nil }
      let name = String(tail.prefix(while: \.isLetter))
      guard let unit = timeUnits.first(where: { $0.names.contains(name) }) else { return nil }
      total += number * Double(unit.size.milliseconds)
      rest = tail.dropFirst(name.count).trimmed
      if rest.isEmpty { return total }
    }
    return nil
  }

  /// `21:30`, `21.30`, `9:30pm`, `9 pm`, `noon`, `midnight`, and `24:00` for the end of a day.
  public static func timeOfDay(_ text: String) -> Span? {
    let lower = text.trimmed.lowercased()
    if let named = ["noon": Span.hours(12), "midnight": .zero][lower] { return named }
    let face = lower.prefix { $0.isDigit || $0 == ":" || $0 == "." }
    let half = lower.dropFirst(face.count).filter { !$0.isBlank && $0 != "." }
    let fields = face.split(omittingEmptySubsequences: false) { !$0.isDigit }
    let numbers = fields.compactMap { Int($0) }
    guard numbers.count == fields.count, (1...3).contains(numbers.count), fields[0].count <= 2,
      fields.dropFirst().allSatisfy({ $0.count == 2 }), numbers.dropFirst().allSatisfy({ $0 < 60 })
    else { return nil }
    let past = Span.seconds(zip(numbers.dropFirst(), [60, 1]).map(*).reduce(0, +))
    if half == "am" || half == "pm" {
      return (1...12).contains(numbers[0]) ? .hours(numbers[0] % 12 + (half == "pm" ? 12 : 0)) + past : nil
    }
    let time = .hours(numbers[0]) + past
    return half.isEmpty && numbers.count > 1 && time <= .days(1) ? time : nil
  }

  /// A tag as a reader reports it, or as it is printed on a collar tag.
  public static func tag(_ text: String) throws -> String {
    // Many tags print a second, shorter number after the first, as in 0010597059 161,45763.
    let words = text.words
    let hasSecondNumber = words.count == 2 && words[0].count == 10 && words[1].contains(",")
    let typed = hasSecondNumber ? String(words[0]) : text
    let tag = typed.uppercased().filter { !$0.isBlank && !$0.isDash && $0 != ":" && $0 != "." }
    guard tag.allSatisfy({ $0.isASCII && $0.isHexDigit }),
      Wiring.Reader.Format.allCases.contains(where: { $0.carries(tag) })
    else {
      throw InputError(
        "\(text.quoted) is not a tag: 10 hex digits for a collar tag, or the 10 digits printed on it with their "
          + "leading zeros, or 15 digits for a microchip")
    }
    return tag
  }
}
