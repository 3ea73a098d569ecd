import PlainText
import Timekeeping

/// ISO 8601 times, also as spreadsheets rewrite them. It works on bytes because a year has half a million.
struct TraceTime {
  private var rest: ArraySlice<UInt8>

  /// A local time that summer time repeats is the first one that does not go back before `previous`.
  static func parse(_ cell: ArraySlice<UInt8>, in zone: Zone, after previous: WallTime?) throws -> WallTime {
    var scanner = TraceTime(rest: cell)
    guard let day = scanner.date(), let time = scanner.timeOfDay(), let offset = scanner.offset(), scanner.rest.isEmpty
    else {
      throw InputError(
        "\(LineReader.text(of: cell).quoted) is not a time such as 2026-03-01T17:00:00Z or 2026-03-01 17:00 (the year comes first)"
      )
    }
    return offset.map { WallTime(sinceEpoch: .days(day.number) + time - $0) }
      ?? zone.moment(on: day, at: time, notBefore: previous)
  }

  private mutating func date() -> Day? {
    // With dots the day always comes first. With slashes it depends on the country, so that is refused.
    if rest.prefix(3).contains(UInt8(ascii: ".")) {
      guard let day = number(digits: 1...2), skip("."), let month = number(digits: 1...2), skip("."),
        let year = number(digits: 4...4)
      else { return nil }
      return Day(year: year, month: month, day: day)
    }
    guard let year = number(digits: 4...4) else { return nil }
    let width = skip("-") || skip("/") || skip(".") ? 1...2 : 2...2
    guard let month = number(digits: width), width.count == 1 || skip("-") || skip("/") || skip("."),
      let day = number(digits: width)
    else { return nil }
    return Day(year: year, month: month, day: day)
  }

  private mutating func timeOfDay() -> Span? {
    // A spreadsheet writes midnight as the bare date.
    if rest.isEmpty { return .zero }
    guard skip("T") || skip("t") || skip(" ") else { return nil }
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
    if let first = rest.first, first | 0x20 == 0x61 || first | 0x20 == 0x70 {
      rest.removeFirst()
      guard skip("M") || skip("m"), (1...12).contains(hour) else { return nil }
      hour = hour % 12 + (first | 0x20 == 0x70 ? 12 : 0)
      skipSpaces()
    }
    let time = Span.seconds(hour * 3600 + minute * 60 + second) + .milliseconds(thousandths)
    return minute < 60 && second <= 60 && time <= .days(1) ? time : nil
  }

  /// The inner nil is local time.
  private mutating func offset() -> Span?? {
    if rest.isEmpty { return .some(nil) }
    if skip("Z") || skip("z") { return .zero }
    if rest.starts(with: "UTC".utf8) || rest.starts(with: "GMT".utf8) { rest.removeFirst(3) }
    if rest.isEmpty { return .zero }
    let sign = skip("+") ? 1 : skip("-") ? -1 : 0
    guard sign != 0, let hours = number(digits: 1...2), hours < 24 else { return nil }
    guard let minutes = skip(":") || !rest.isEmpty ? number(digits: 2...2) : 0, minutes < 60 else { return nil }
    return .minutes(sign * (hours * 60 + minutes))
  }

  private mutating func number(digits: ClosedRange<Int>) -> Int? {
    var value = 0
    var index = rest.startIndex
    while index < rest.endIndex, index - rest.startIndex < digits.upperBound, rest[index] &- 0x30 < 10 {
      value = value * 10 + Int(rest[index] - 0x30)
      index += 1
    }
    guard index - rest.startIndex >= digits.lowerBound else { return nil }
    rest = rest[index...]
    return value
  }

  private mutating func skip(_ character: Unicode.Scalar) -> Bool {
    guard rest.first == UInt8(ascii: character) else { return false }
    rest = rest.dropFirst()
    return true
  }

  private mutating func skipSpaces() { while skip(" ") {} }
}
