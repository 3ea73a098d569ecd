import PlainText

/// What a door can measure.
enum Measure: String, CaseIterable {
  case light, temperature
}

enum Unit: String {
  case celsius = "°C"
  case fahrenheit = "°F"
  case kelvin = "K"
  case count = "ADC counts"
  case lux
  case kilolux = "klux"
  /// Such as percent or W/m², which no rule turns into what the door's own sensor would read.
  case other

  init?(word: String) {
    switch word {
    case "c", "°c", "℃", "degc", "celsius", "tempc": self = .celsius
    case "f", "°f", "℉", "degf", "fahrenheit", "tempf": self = .fahrenheit
    case "k", "kelvin": self = .kelvin
    case "count", "counts", "adc", "raw": self = .count
    case "lux", "lx": self = .lux
    case "klux", "klx": self = .kilolux
    case "%", "percent", "w", "wm2", "fc", "lum", "v", "mv", "ohm": self = .other
    default: return nil
    }
  }

  var quantity: Measure? {
    switch self {
    case .celsius, .fahrenheit, .kelvin: .temperature
    case .count, .lux, .kilolux: .light
    case .other: nil
    }
  }
}

/// The title of a column, or the id of one of Home Assistant's entities.
struct Heading {
  let text: String
  /// In lower case, with what is in brackets.
  let words: [String]
  /// The words before any bracket, run together.
  let name: String

  private static let lightWords: Set<String> = [
    "light", "brightness", "illuminance", "illumination", "luminosity", "daylight", "ldr", "photoresistor", "lux",
    "lx", "klux", "helligkeit", "licht",
  ]
  private static let temperatureWords: Set<String> = [
    "temperature", "temp", "tempc", "tempf", "temperatur", "température", "temperatura", "temperatuur",
    "außentemperatur", "lufttemperatur", "celsius", "fahrenheit",
  ]
  /// These say nothing of where, or of what else.
  private static let idleWords: Set<String> = ["air", "sensor", "level", "deg", "degrees", "°", "m"]
  private static let outdoorWords: Set<String> = ["outdoor", "outdoors", "outside", "out", "external", "außen"]

  init(_ text: String) {
    self.text = text
    words = Self.words(in: text)
    name = Self.words(in: String(text.prefix { $0 != "(" && $0 != "[" })).joined()
  }

  /// `outTemp`, `out_temp` and `Out Temp` are all the same.
  private static func words(in text: String) -> [String] {
    var spaced = ""
    for character in text {
      let isDegree = "°º˚".contains(character)
      if isDegree || "℃℉%".contains(character) || (character.isUppercase && spaced.last?.isLowercase == true) {
        spaced += " "
      }
      spaced.append(isDegree ? "°" : character.isLetter || "℃℉%\u{FFFD}".contains(character) ? character : " ")
    }
    let words = spaced.lowercased().words
    // "Temperature in °C" does not mean indoors, but "Temp In (F)" does.
    guard let preposition = text.firstRange(of: " in "), !"([".contains(text[preposition.upperBound...].first ?? "(")
    else {
      return words
    }
    return words.indices.filter { words[$0] != "in" || words.dropFirst($0 + 1).first.flatMap(Unit.init(word:)) == nil }
      .map { words[$0] }
  }

  /// A lone letter counts only at the end or after "deg", so that "Temp F wing" names no unit.
  var unit: Unit? {
    if text.lowercased().firstRange(of: "w/m") != nil { return .other }
    let sure = words.indices.filter { index in
      words[index].count > 1 || !words[index].allSatisfy(\.isLetter) || index == words.count - 1
        || (index > 0 && ["°", "deg", "degrees"].contains(words[index - 1]))
        || ["(", "["].contains { text.lowercased().firstRange(of: $0 + words[index] + " ") != nil }
    }
    return sure.lazy.compactMap { Unit(word: words[$0]) }.first
  }

  /// It has a word for the measure, or in any language its unit.
  func mayHold(_ measure: Measure) -> Bool {
    !Self.words(for: measure).isDisjoint(with: words) || (unit?.quantity == measure && unit != .count)
  }

  /// A word that is not known here could mean indoors, the dew point or anything else.
  private func surelyHolds(_ measure: Measure) -> Bool {
    let known = Self.words(for: measure).union(Self.outdoorWords).union(Self.idleWords)
    return !Self.words(for: measure).isDisjoint(with: words)
      && words.allSatisfy { known.contains($0) || Unit(word: $0)?.quantity == measure }
  }

  private static func words(for measure: Measure) -> Set<String> { measure == .light ? lightWords : temperatureWords }
  private var isOutdoors: Bool { !Self.outdoorWords.isDisjoint(with: words) }

  /// The name without words that only say which time zone it is in.
  var nameOfTime: String {
    ["local", "utc", "gmt"].reduce(name) { $0.hasSuffix($1) ? String($0.dropLast($1.count)) : $0 }
  }

  /// Picks the one that holds this measure. Nil if none does.
  static func choose(_ measure: Measure, among headings: [Heading], options: TraceOptions) throws -> Int? {
    let flag = "--\(measure.rawValue)"
    if let wanted = options.columns[measure] {
      if wanted.lowercased() == "none" { return nil }
      let found = headings.indices.filter { headings[$0].text.folded == wanted.folded }
      guard found.count <= 1 else { throw InputError(Self.sharedTitle(headings.quotedTitle(found[0]))) }
      guard found.isEmpty else { return found[0] }
      throw InputError(
        "nothing is called \(wanted.quoted), as \(flag) says; \(wanted.hint(among: headings.map(\.text)))")
    }
    let possible = headings.indices.filter { headings[$0].mayHold(measure) && headings[$0].unit != .other }
    let sure = possible.filter { headings[$0].surelyHolds(measure) && (possible.count == 1 || headings[$0].isOutdoors) }
    if sure.count == 1 || possible.isEmpty { return sure.first }
    if possible.count > 1, possible.allSatisfy({ headings[$0].text == headings[possible[0]].text }) {
      throw InputError(Self.sharedTitle(headings.quotedTitle(possible[0])))
    }
    let titles = possible.prefix(8).map(headings.quotedTitle).listed("or")
    let isGarbled = titles.unicodeScalars.contains("\u{FFFD}")
    throw InputError(
      "the \(measure.rawValue) outside could be \(titles); say so with \(flag) HEADING, or give \(flag) none"
        + (isGarbled ? ". The file is not in UTF-8; saving it as CSV UTF-8 mends its letters" : ""))
  }

  private static func sharedTitle(_ title: String) -> String {
    "several columns are called \(title); give each its own heading in the file"
  }
}

extension [Heading] {
  /// Whole, so that it can be copied into a flag.
  func quotedTitle(_ index: Int) -> String { "\"\(self[index].text.prefix(100).printable)\"" }
}
