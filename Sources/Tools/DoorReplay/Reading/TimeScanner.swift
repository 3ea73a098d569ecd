import Timekeeping

/// Reads the parts of a date and time, as programs and spreadsheets write them.
struct TimeScanner {
  /// It may be one that does not exist.
  enum Date: Equatable {
    case plain(year: Int, month: Int, day: Int)
    /// Which of the two is the day depends on the country.
    case either(first: Int, second: Int, year: Int)
  }

  private let bytes: [UInt8]
  private var index: Int
  private let end: Int

  private static let months: [[UInt8]] = "jan feb mar apr may jun jul aug sep oct nov dec".utf8.split(separator: 0x20)
    .map(Array.init)

  init(_ bytes: [UInt8], in cell: Range<Int>) {
    self.bytes = bytes
    index = cell.lowerBound
    end = cell.upperBound
  }

  var isAtEnd: Bool { index == end }

  /// Seconds or milliseconds since 1970.
  mutating func unixTime() -> WallTime? {
    let start = index
    let length = end - start
    if length == 10 || length == 13, let count = number(digits: length...length) {
      return WallTime(sinceEpoch: .milliseconds(length == 10 ? count * 1000 : count))
    }
    index = start
    return nil
  }

  mutating func date() -> Date? {
    if let month = monthName() {
      skipSpaces()
      guard let day = number(digits: 1...2) else { return nil }
      return named(day: day, month: month)
    }
    let start = index
    guard let first = number(digits: 1...4) else { return nil }
    if index - start == 4 {
      let width = skipDateMark() ? 1...2 : 2...2
      guard let month = number(digits: width), width.count == 1 || skipDateMark(), let day = number(digits: width)
      else { return nil }
      return .plain(year: first, month: month, day: day)
    }
    let hasDots = peek == UInt8(ascii: ".")
    guard skipDateMark() || skip(" ") else { return nil }
    if let month = monthName() { return named(day: first, month: month) }
    guard let second = number(digits: 1...2), skipDateMark(), let year = number(digits: 2...4) else { return nil }
    // With dots the day always comes first.
    guard hasDots, year >= 1000 else { return .either(first: first, second: second, year: year) }
    return .plain(year: year, month: second, day: first)
  }

  /// After a date.
  mutating func timeOfDay() -> Span? {
    // A spreadsheet writes midnight as the bare date.
    if isAtEnd { return .zero }
    guard skip("T") || skip("t") || skip(",") || skipSpaces() else { return nil }
    skipSpaces()
    guard var hour = number(digits: 1...2) else { return nil }
    let hasColons = skip(":")
    guard let minute = number(digits: 2...2) else { return nil }
    guard let second = skip(":") ? number(digits: 2...2) : hasColons ? 0 : number(digits: 2...2) ?? 0 else {
      return nil
    }
    var thousandths = 0
    if skip(".") || skip(",") {
      var scale = 100
      while let digit = number(digits: 1...1) {
        thousandths = thousandths + digit * scale
        scale = scale / 10
      }
    }
    skipSpaces()
    let isAfternoon = skip("P") || skip("p")
    if isAfternoon || skip("A") || skip("a") {
      for letter in ".mM.".unicodeScalars { _ = skip(letter) }
      guard (1...12).contains(hour) else { return nil }
      hour = hour % 12 + (isAfternoon ? 12 : 0)
      skipSpaces()
    }
    let time = Span.seconds(hour * 3600 + minute * 60 + second) + .milliseconds(thousandths)
    return minute < 60 && second <= 60 && time <= .days(1) ? time : nil
  }

  /// The inner nil is local time.
  mutating func offset() -> Span?? {
    if isAtEnd { return .some(nil) }
    if skip("Z") || skip("z") { return .zero }
    if skip("UTC".utf8) || skip("GMT".utf8), isAtEnd { return .zero }
    let sign = skip("+") ? 1 : skip("-") ? -1 : 0
    guard sign != 0, let hours = number(digits: 1...2), hours < 24 else { return nil }
    guard let minutes = skip(":") || !isAtEnd ? number(digits: 2...2) : 0, minutes < 60 else { return nil }
    return .minutes(sign * (hours * 60 + minutes))
  }

  private var peek: UInt8 { index < end ? bytes[index] : 0 }

  private mutating func named(day: Int, month: Int) -> Date? {
    _ = skip(",") || skipDateMark()
    skipSpaces()
    return number(digits: 4...4).map { .plain(year: $0, month: month, day: day) }
  }

  /// In English, whole or cut to three letters.
  private mutating func monthName() -> Int? {
    let start = index
    while (peek | 0x20) &- 0x61 < 26 { index += 1 }
    guard index > start else { return nil }
    let found = Self.months.firstIndex(of: bytes[start..<index].prefix(3).map { $0 | 0x20 })
    if found == nil { index = start }
    return found.map { $0 + 1 }
  }

  /// Each row calls this seven times, and inlining lets the compiler unroll it for the width.
  @inline(__always)
  private mutating func number(digits: ClosedRange<Int>) -> Int? {
    var value = 0
    var next = index
    for _ in 0..<digits.upperBound {
      guard next < end, bytes[next] &- 0x30 < 10 else { break }
      value = value * 10 + Int(bytes[next] - 0x30)
      next += 1
    }
    guard next - index >= digits.lowerBound else { return nil }
    index = next
    return value
  }

  private mutating func skip(_ character: Unicode.Scalar) -> Bool {
    guard peek == UInt8(truncatingIfNeeded: character.value) else { return false }
    index += 1
    return true
  }

  private mutating func skip(_ text: String.UTF8View) -> Bool {
    guard bytes[index..<end].starts(with: text) else { return false }
    index += text.count
    return true
  }

  private mutating func skipDateMark() -> Bool { skip("-") || skip("/") || skip(".") }

  /// Also the no-break spaces that are put before AM and PM.
  @discardableResult
  private mutating func skipSpaces() -> Bool {
    let start = index
    while skip(" ")
      || (peek >= 0x80 && (skip("\u{202F}".utf8) || skip("\u{A0}".utf8) || skip("\u{A0}" as Unicode.Scalar)))
    {}
    return index > start
  }
}
