import DoorProtocol
import PlainText

/// Which columns of a file hold what.
struct Layout {
  let headings: [Heading]
  let time: Int
  /// Where the time of day has a column to itself.
  let date: Int?
  let light: Int?
  let temperature: Int?
  let event: Int?
  /// Home Assistant's download has one column of states, and one that says whose each is.
  let entities: (id: Int, state: Int)?

  /// Some loggers give each row's zone, or its AM or PM, a column of its own.
  var zone: Int? { headings.firstIndex { ["timezone", "tz", "utcoffset"].contains($0.name) } }
  var halfOfDay: Int? { headings.firstIndex { $0.name == "ampm" } }

  /// The likeliest first.
  private static let timeNames: [String] = [
    "time", "timestamp", "datetime", "dateandtime", "lastchanged", "createdat", "observationtime", "localtime",
    "timeofday", "unixtime", "epoch", "zeit", "uhrzeit", "zeitstempel",
  ]
  private static let dateNames: [String] = ["date", "localdate", "datum"]

  /// Nil if this row is no header.
  init?(_ titles: [String], options: TraceOptions) throws {
    let headings = titles.map(Heading.init)
    guard let time = Self.timeColumn(among: headings, options: options) else { return nil }
    self.headings = headings
    self.time = time
    date = Self.column(Self.dateNames, among: headings).flatMap { $0 == time ? nil : $0 }
    let names = headings.map(\.name)
    if let id = names.firstIndex(of: "entityid"), let state = names.firstIndex(of: "state") {
      entities = (id, state)
      light = nil
      temperature = nil
      event = nil
      return
    }
    entities = nil
    event = names.firstIndex { $0 == "event" || $0 == "events" }
    let isAboutWeather = headings.contains { heading in
      Measure.allCases.contains { heading.mayHold($0) || heading.text.folded == options.columns[$0]?.folded }
    }
    guard isAboutWeather || event != nil else { return nil }
    light = try Heading.choose(.light, among: headings, options: options)
    temperature = try Heading.choose(.temperature, among: headings, options: options)
    guard light != nil || temperature != nil || event != nil else { throw Self.nothingToUse(among: headings) }
    for name in ["time", "event"] where names.count(where: { $0 == name }) > 1 {
      throw InputError("the header has two columns called \(name)")
    }
    // Taking a misspelt column for an extra one would replay the wrong weather.
    for (name, column) in [("light", light), ("temperature", temperature), ("event", event)] where column == nil {
      guard Measure(rawValue: name).flatMap({ options.columns[$0] }) == nil,
        let near = names.first(where: { $0 != name && $0.first == name.first && $0.nearest(in: [name]) != nil })
      else { continue }
      throw InputError("the header has no column called \(name); did you mean that by \(near.quoted)?")
    }
  }

  /// Whether a row that is no header could have been meant as one.
  static func hasTime(_ titles: [String], options: TraceOptions) -> Bool {
    titles.count > 1 && timeColumn(among: titles.map(Heading.init), options: options) != nil
  }

  /// The door's own traces name no units, and are in °C and ADC counts. Any other file has to say.
  var isDoorsOwn: Bool {
    let own = Set(TraceRow.header.split(separator: ",").map(String.init))
    let titles = Set(headings.map(\.text)).subtracting([""])
    return titles.isSuperset(of: own) || titles == own.subtracting(["event"])
  }

  static func nothingToUse(among headings: [Heading]) -> InputError {
    InputError(
      "none of \(list(Array(headings.indices), of: headings)) is the light or the temperature outside; "
        + "name one with --light or --temperature")
  }

  static func list(_ columns: [Int], of headings: [Heading]) -> String {
    let more = columns.count > 40 ? ["\(columns.count - 40) more"] : []
    return (columns.prefix(40).map(headings.quotedTitle) + more).listed("and")
  }

  var unused: [Int] {
    let used = [time, date, zone, halfOfDay, light, temperature, event, entities?.id, entities?.state]
    return headings.indices.filter { !used.contains($0) && !headings[$0].text.isEmpty }
  }

  private static func timeColumn(among headings: [Heading], options: TraceOptions) -> Int? {
    if let wanted = options.timeColumn { return headings.firstIndex { $0.text.folded == wanted.folded } }
    return column(timeNames + dateNames, among: headings) ?? headings.firstIndex { $0.words.first == "timestamp" }
  }

  private static func column(_ names: [String], among headings: [Heading]) -> Int? {
    names.lazy.compactMap { name in headings.firstIndex { $0.nameOfTime == name } }.first
  }
}
