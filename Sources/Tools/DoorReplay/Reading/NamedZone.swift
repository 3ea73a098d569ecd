import PlainText
import Timekeeping

/// The time zone that a file or its owner names for times that have no offset of their own.
enum NamedZone: Equatable {
  case local
  case offset(Span)
  /// A name such as CST stands for several zones, and loggers keep it through the summer, so it is asked about.
  case unclear(String)

  /// From text that is an offset and nothing else.
  init?(offsetIn text: String) {
    let bytes = Array(text.uppercased().filter { !$0.isBlank }.utf8)
    var scanner = TimeScanner(bytes, in: bytes.indices)
    guard let offset = scanner.offset() ?? nil, scanner.isAtEnd else { return nil }
    self = .offset(offset)
  }

  /// From a heading such as `Time (EST)` or `Date Time, GMT-05:00`, or from its cell in a row of units.
  init?(besideTime title: String) {
    let upper = title.uppercased()
    if let name = upper.firstRange(of: "UTC") ?? upper.firstRange(of: "GMT") {
      self = Self(offsetIn: String(upper[name.lowerBound...].prefix { $0 != ")" && $0 != "]" })) ?? .unclear(title)
      return
    }
    let words = title.split { !$0.isLetter }
    let isZone = { (word: Substring) in (3...4).contains(word.count) && word.last == "T" && word == word.uppercased() }
    guard let name = words.first(where: isZone) else { return nil }
    self = .unclear(String(name))
  }

  /// From a line above the header, such as `Timezone: UTC`.
  init?(inPreamble line: String) {
    let lower = line.lowercased()
    guard let label = lower.firstRange(of: "timezone") ?? lower.firstRange(of: "time zone") else { return nil }
    let value = lower[label.upperBound...].split { ",;\t\"".contains($0) }.joined().drop { ":= ".contains($0) }
    self = Self(offsetIn: String(value)) ?? .unclear(line)
  }

  static func question(about name: String) -> InputError {
    InputError(
      "the file gives its time zone as \(name.quoted), which is no offset; give one as in --zone UTC-05:00, "
        + "or --zone local if it is this machine's")
  }
}
