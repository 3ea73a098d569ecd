import DoorCore
import PlainText
import Timekeeping

/// The kinds of value that keys have.
enum Formats {
  static var flag: ValueFormat<Bool> {
    ValueFormat(
      parse: { text in
        if ["yes", "true", "on", "1"].contains(text.folded) { return true }
        if ["no", "false", "off", "0"].contains(text.folded) { return false }
        throw InputError("\(text.quoted) is not yes or no")
      }, show: { $0 ? "yes" : "no" })
  }

  static func keyword<Word: RawRepresentable<String> & CaseIterable>() -> ValueFormat<Word> {
    ValueFormat(
      parse: { text in
        let typed = text.folded.filter { $0 != "_" && $0 != "°" }
        if let word = Word.allCases.first(where: { $0.rawValue.folded.filter { $0 != "_" } == typed }) { return word }
        throw InputError("\(text.quoted) is not one of \(Word.allCases.map(\.rawValue).joined(separator: ", "))")
      }, show: \.rawValue, accepted: .words(Word.allCases.map(\.rawValue)))
  }

  static var unit: ValueFormat<TemperatureUnit> {
    let letters: ValueFormat<TemperatureUnit> = keyword()
    return ValueFormat(
      parse: { try ["celsius": .celsius, "fahrenheit": .fahrenheit][$0.folded] ?? letters.parse($0) },
      show: letters.show, accepted: letters.accepted)
  }

  static func integer(_ range: ClosedRange<Int>, units: [String] = []) -> ValueFormat<Int> {
    ValueFormat(
      parse: { try Quantity.integer($0, in: range, units: units) }, show: { String($0) },
      accepted: .range("\(range.lowerBound) to \(range.upperBound)"))
  }

  static var pin: ValueFormat<Int> {
    ValueFormat(
      parse: { try Quantity.integer($0.folded.hasPrefix("gpio") ? String($0.dropFirst(4)) : $0, in: 0...511) },
      show: { String($0) })
  }

  static var angle: ValueFormat<Int> { integer(0...180, units: ["°", "deg", "degrees"]) }

  static var pulse: ValueFormat<Int> {
    ValueFormat(
      parse: { text in
        let fromMilliseconds = Quantity.split(text).flatMap {
          $0.rest == "ms" ? ($0.number * 1000).plain(decimals: 0) : nil
        }
        return try Quantity.integer(fromMilliseconds ?? text, in: 300...3000, units: ["us", "µs", "μs"])
      }, show: { "\($0)us" }, accepted: .range("300us to 3000us"))
  }

  static func duration(_ range: ClosedRange<Span>) -> ValueFormat<Span> {
    ValueFormat(
      parse: { try Quantity.duration($0, in: range) }, show: \.compact,
      accepted: .range("\(range.lowerBound.compact) to \(range.upperBound.compact)"))
  }

  static var delay: ValueFormat<Span> { duration(.zero ... .days(1)) }
  static var timeout: ValueFormat<Span> { duration(.seconds(1) ... .days(1)) }
  static var openTime: ValueFormat<Span> { duration(.seconds(1) ... .minutes(10)) }

  /// For a key that is usually hours or days, where a bare number would surely not be meant as seconds.
  static var longDuration: ValueFormat<Span> {
    let plain = duration(.zero ... .days(365))
    return ValueFormat(
      parse: { text in
        guard let number = Int(text), number > 0 else { return try plain.parse(text) }
        throw InputError("\(text.quoted) needs a unit, as in \(number)h or \(number)d")
      }, show: plain.show, accepted: plain.accepted)
  }

  static var tag: ValueFormat<String> { ValueFormat(parse: Quantity.tag, show: { $0 }) }

  static var temperature: ValueFormat<Double> {
    degrees(Quantity.measurable, isDifference: false)
  }

  static var temperatureDifference: ValueFormat<Double> {
    degrees(0...20, isDifference: true)
  }

  private static func degrees(_ range: ClosedRange<Double>, isDifference: Bool) -> ValueFormat<Double> {
    ValueFormat(
      parse: { try Quantity.temperature($0, in: range, isDifference: isDifference) }, show: { $0.plain() },
      accepted: .range("\(range.lowerBound.plain()) to \(range.upperBound.plain())"))
  }

  /// Degrees, signed or with a compass letter.
  static func coordinate(limit: Double, positive: String, negative: String) -> ValueFormat<Double> {
    ValueFormat(
      parse: { text in
        if let (number, rest) = Quantity.split(text), abs(number) <= limit {
          let letter = rest.filter { $0 != "°" && !$0.isBlank }
          if letter.isEmpty || (letter == positive && number >= 0) { return number }
          if letter == negative, number >= 0 { return -number }
        }
        throw InputError("\(text.quoted) is not a number of degrees from -\(limit.plain()) to \(limit.plain())")
      }, show: { $0.plain(decimals: 6) })
  }

  static func text(
    _ description: String, longest: Int = 255, where isValid: @escaping (String) -> Bool = { _ in true }
  ) -> ValueFormat<String> {
    ValueFormat(
      parse: { text in
        guard text.utf8.count <= longest else { throw InputError("\(text.quoted) is longer than \(longest) bytes") }
        guard !text.isEmpty, !text.hasControlCharacters, isValid(text) else {
          throw InputError("\(text.quoted) is not \(description)")
        }
        return text
      }, show: { $0 })
  }

  static var path: ValueFormat<String> { text("a full path, beginning with /") { $0.hasPrefix("/") } }

  /// For a key that a secret may be typed into by mistake, so that no message quotes it.
  static var secretPath: ValueFormat<String> {
    ValueFormat(
      parse: { text in
        guard let checked = try? path.parse(text) else {
          throw InputError("it must be a full path, beginning with /, of at most 255 bytes")
        }
        return checked
      }, show: { $0 })
  }

  /// Its arguments may be secrets.
  static var command: ValueFormat<String> {
    ValueFormat(parse: secretPath.parse, show: { $0.words.count > 1 ? "\($0.words[0]) …" : $0 })
  }

  static var url: ValueFormat<WebAddress> { ValueFormat(parse: WebAddress.init, show: \.shown) }

  static var listen: ValueFormat<ListenAddress> {
    ValueFormat(parse: ListenAddress.init, show: { "\($0.hostInURL):\($0.port)" })
  }

  static var alerts: ValueFormat<[Alert]> {
    let groups = ["problems": NotifySettings.problems, "all": Alert.allCases]
    return ValueFormat(
      parse: { text in
        let names = text.split { $0.isBlank || $0 == "," }.map(String.init)
        guard !names.isEmpty else { throw InputError("give problems, all, or the names of alerts") }
        let chosen = try names.flatMap { name in
          if let group = groups[name.folded] { return group }
          if let alert = Alert.allCases.first(where: { $0.rawValue.folded == name.folded }) { return [alert] }
          throw InputError(
            "\(name.quoted) is not an alert; \(name.hint(among: groups.keys.sorted() + Alert.allCases.map(\.rawValue)))"
          )
        }
        return Alert.allCases.filter(chosen.contains)
      }, show: { alerts in groups.first { $0.value == alerts }?.key ?? alerts.map(\.rawValue).joined(separator: ", ") })
  }

  static var topic: ValueFormat<String> {
    var format = text("a topic of letters, digits, _, - and /", longest: 64) { topic in
      topic.split(separator: "/", omittingEmptySubsequences: false).allSatisfy { level in
        !level.isEmpty && level.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "_" || $0 == "-") }
      }
    }
    format.accepted = .range("up to 64 letters, digits, _, - and /")
    return format
  }

  static var probeID: ValueFormat<String> {
    let id = text("an id such as 28-0316a2794aff") { id in
      id.split(separator: "-").map(\.count) == [2, 12] && id.allSatisfy { $0 == "-" || ($0.isASCII && $0.isHexDigit) }
    }
    return ValueFormat(parse: { try id.parse($0.lowercased()) }, show: id.show)
  }

  static var adapter: ValueFormat<String> {
    let name = text("an adapter such as hci0, or its address") { name in
      (name.hasPrefix("hci") && UInt8(name.dropFirst(3)) != nil)
        || name.split(separator: ":").compactMap { UInt8($0, radix: 16) }.count == 6
    }
    return ValueFormat(parse: { try name.parse($0.lowercased()) }, show: name.show)
  }

  static var uuid: ValueFormat<[UInt8]> {
    ValueFormat(
      parse: { text in
        let digits = text.filter { !$0.isDash }
        let values = digits.compactMap { $0.isASCII ? $0.hexDigitValue : nil }
        guard digits.count == 32, values.count == 32 else {
          throw InputError("\(text.quoted) is not a UUID of 32 hex digits")
        }
        return stride(from: 0, to: 32, by: 2).map { UInt8(values[$0] << 4 | values[$0 + 1]) }
      },
      show: { bytes in
        bytes.enumerated().map { ([4, 6, 8, 10].contains($0) ? "-" : "") + $1.zeroPadded(to: 2, radix: 16) }.joined()
      })
  }

  static var windows: ValueFormat<[Curfew.Window]> {
    ValueFormat(parse: WindowSyntax.parse, show: WindowSyntax.show, join: +)
  }
}
