import DoorText
import PlainText
import Timekeeping

/// Turns the records below a header into steps. It hands each on at once, unless the file must be read further first.
final class Table {
  private let layout: Layout
  private let options: TraceOptions
  private var record: CSVRecord
  private var times: TraceTime
  private var namedZone: NamedZone?
  /// They are looked up once, because every row needs them.
  private let halfOfDay: Int?
  private let zoneColumn: Int?
  private var light: Channel?
  private var temperature: Channel?
  private var unitsRow: [Heading] = []
  private var hasBegun: Bool = false
  private var previous: WallTime?
  /// Records that wait for a date which settles the order of day and month.
  private var held: [(line: Int, bytes: [UInt8])] = []
  private var heldBytes: Int = 0
  private var entities: EntityRows = EntityRows()
  private var entitiesUsed: (used: [String], unused: String)?

  /// A Pi Zero 2 has room for this.
  private static let mostHeldMegabytes: Int = 64

  init(_ layout: Layout, separator: UInt8, zone: Zone, named: NamedZone?, options: TraceOptions) {
    self.layout = layout
    self.options = options
    record = CSVRecord(separator: separator)
    times = TraceTime(zone: zone, order: options.dates)
    namedZone = named
    halfOfDay = layout.halfOfDay
    zoneColumn = options.zone == nil ? layout.zone : nil
  }

  var notes: [String] {
    let title = layout.headings.quotedTitle
    var clock = [layout.date, layout.time, halfOfDay, zoneColumn].compactMap { $0.map(title) }.listed("and")
    if times.usedZone, case .offset(let offset) = namedZone {
      clock += " as time at UTC\(offset < .zero ? "-" : "+")\(offset.magnitude.clockFace)"
    } else {
      clock += times.usedZone ? " as local time" : " as time"
    }
    if let order = times.order { clock += order == .dmy ? ", day first" : ", month first" }
    let readings = entitiesUsed?.used ?? [light, temperature].compactMap { $0?.description }
    let used = [clock] + readings + (layout.event.map { ["\(title($0)) as events"] } ?? [])
    let unused = [Layout.list(layout.unused, of: layout.headings), entitiesUsed?.unused ?? ""].filter { !$0.isEmpty }
    return ["Used \(used.joined(separator: "; "))."] + unused.map { "Left out \($0)." }
  }

  /// Returns false if a quote is still open.
  func read(_ bytes: [UInt8], line: Int, into take: (TraceStep) throws -> Void) throws -> Bool {
    guard record.load(bytes) else { return false }
    try TraceError.blaming(line: line) {
      guard try holdsData() else { return }
      guard let time = try readTime(), held.isEmpty else {
        try countAsHeld(bytes)
        held.append((line, bytes))
        if times.order != nil { try release(into: take) }
        return
      }
      guard let (id, state) = layout.entities else { return try hand(step(at: time, line: line), to: take) }
      try countAsHeld(bytes)
      try entities.add(record.text(state), of: record.text(id), at: time, line: line)
    }
    return true
  }

  func finish(into take: (TraceStep) throws -> Void) throws {
    if let first = held.first, record.load(first.bytes) {
      let date = record.text(layout.date ?? layout.time).quoted
      throw TraceError(
        line: first.line,
        cause:
          "no date in the file shows whether \(date) has the day or the month first; give --dates dmy or --dates mdy")
    }
    guard layout.entities != nil else { return }
    let (rows, used, unused) = try TraceError.blaming(line: 1) { try entities.rows(options: options) }
    entitiesUsed = (used, unused)
    for row in rows { try TraceError.blaming(line: row.line) { try hand(row, to: take) } }
  }

  /// Not an empty row, a comment, a logger's row of units, or the header of a second file that was joined on.
  private func holdsData() throws -> Bool {
    let time = record[layout.time]
    if time.isEmpty || record.bytes[time.lowerBound] &- 0x30 >= 10 {
      let texts = record.texts
      if texts.allSatisfy(\.isEmpty) || texts == layout.headings.map(\.text) { return false }
      if texts[0].hasPrefix("#"), layout.time == 0 || layout.date == 0 { return false }
      let values = [layout.light, layout.temperature].compactMap { $0.map(record.text) }
      let isWordsOnly = !texts.contains { $0.first?.isDigit == true } && values.contains { !$0.isEmpty }
      if !hasBegun, isWordsOnly {
        if unitsRow.isEmpty { unitsRow = texts.map(Heading.init) }
        return false
      }
    }
    if !hasBegun { try openChannels() }
    guard record.cells.count <= layout.headings.count || record.cells[layout.headings.count...].allSatisfy(\.isEmpty)
    else { throw InputError("the row has more cells than the header; put a value that has a comma in quotes") }
    return true
  }

  private func openChannels() throws {
    func channel(_ measure: Measure, _ column: Int?) throws -> Channel? {
      guard let column else { return nil }
      return try Channel(
        measure, heading: layout.headings[column], unitsRow: unitsRow.dropFirst(column).first,
        separator: record.separator, options: options, isInDoorsOwnFile: layout.isDoorsOwn)
    }
    light = try channel(.light, layout.light)
    temperature = try channel(.temperature, layout.temperature)
    let clock = [layout.time, layout.date].compactMap { $0 }
    let titles = clock.flatMap { column in [layout.headings, unitsRow].compactMap { $0.dropFirst(column).first?.text } }
    namedZone = options.zone ?? titles.lazy.compactMap(NamedZone.init(besideTime:)).first ?? namedZone
    if case .offset(let offset) = namedZone { times = TraceTime(zone: Zone { _ in offset }, order: options.dates) }
    hasBegun = true
  }

  private func readTime() throws -> WallTime? {
    let cell = record[layout.time]
    let date = layout.date != nil && record.bytes[cell].prefix(3).contains(UInt8(ascii: ":")) ? layout.date : nil
    let time: WallTime?
    if date == nil, halfOfDay == nil, zoneColumn == nil {
      time = try times.read(record.bytes, in: cell, after: previous)
    } else {
      if let name = zoneColumn.map(record.text), !name.isEmpty, NamedZone(offsetIn: name) == nil {
        throw NamedZone.question(about: name)
      }
      let cells = [date, layout.time, halfOfDay, zoneColumn].compactMap { $0.map { record.bytes[record[$0]] } }
      let joined = Array(cells.filter { !$0.isEmpty }.joined(separator: [0x20]))
      time = try times.read(joined, in: joined.indices, after: previous)
    }
    if times.usedZone, case .unclear(let name) = namedZone { throw NamedZone.question(about: name) }
    return time
  }

  private func step(at time: WallTime, line: Int) throws -> TraceStep {
    var step = TraceStep(line: line, time: time)
    if let column = layout.light { step.light = try light?.reading(in: record.bytes, at: record[column]) }
    if let column = layout.temperature {
      step.temperature = try temperature?.reading(in: record.bytes, at: record[column])
    }
    if let column = layout.event, !record[column].isEmpty, !Channel.isBlank(record.text(column)) {
      step.action = try TraceStep.Action(record.text(column))
    }
    return step
  }

  private func hand(_ step: TraceStep, to take: (TraceStep) throws -> Void) throws {
    let gap = step.time - (previous ?? step.time)
    guard gap >= .zero else { throw InputError("the row goes back in time; sort the rows, oldest first") }
    guard gap <= TraceStep.longestGap || step.beginsAfresh else {
      throw InputError("the row is more than ten years after the one before; check both years")
    }
    previous = step.time
    try take(step)
  }

  private func countAsHeld(_ bytes: [UInt8]) throws {
    // Short rows cost more than their bytes.
    heldBytes += max(bytes.count, 64)
    guard heldBytes > Self.mostHeldMegabytes << 20 else { return }
    let cure = held.isEmpty ? "download a shorter period or fewer entities" : "give --dates dmy or --dates mdy"
    throw InputError(
      "the file has to be read whole first, and is over \(Self.mostHeldMegabytes) MB or a million rows; \(cure)")
  }

  private func release(into take: (TraceStep) throws -> Void) throws {
    let waiting = held
    held = []
    heldBytes = 0
    for (line, bytes) in waiting { _ = try read(bytes, line: line, into: take) }
  }
}
