import DoorProtocol
import DoorText
import PlainText
import Timekeeping

/// Finds the header and the records of a trace, as a spreadsheet or a logger may have saved it.
public struct TraceReader {
  public static let longestRow: Int = 16 * 1024
  private static let longestPreamble: Int = 100

  private let zone: Zone
  private let options: TraceOptions
  private var table: Table?
  /// The last row that had a time column, and nothing to replay.
  private var nearHeader: (line: Int, titles: [String])?
  private var lineAbove: [UInt8] = []
  private var zoneInPreamble: NamedZone?
  /// A record whose quoted cell goes on in the next line.
  private var unfinished: (line: Int, bytes: [UInt8])?

  public init(zone: Zone, options: TraceOptions) {
    self.zone = zone
    self.options = options
  }

  /// Which columns were used, in which units, and which were left out.
  public var notes: [String] { table?.notes ?? [] }

  public mutating func read(_ line: [UInt8], number: Int, into take: (TraceStep) throws -> Void) throws {
    guard let table else { return try TraceError.blaming(line: number) { try lookForHeader(in: line, number: number) } }
    var (start, record) = (number, line)
    if let unfinished {
      (start, record) = (unfinished.line, unfinished.bytes + [0x20] + line)
      self.unfinished = nil
    }
    if try table.read(record, line: start, into: take) { return }
    unfinished = (start, record)
    if record.count > Self.longestRow { try finish(into: take) }
  }

  public func finish(into take: (TraceStep) throws -> Void) throws {
    if let unfinished { throw TraceError(line: unfinished.line, cause: "a quote is never closed") }
    if let table { return try table.finish(into: take) }
    guard let nearHeader else {
      let usual =
        "there is no header with a column for the time, such as \(TraceRow.header); name one with --time HEADING"
      throw TraceError(
        line: 1, cause: options.timeColumn.map { "no column is called \($0.quoted), as --time says" } ?? usual)
    }
    throw TraceError(
      line: nearHeader.line, cause: Layout.nothingToUse(among: nearHeader.titles.map(Heading.init)).description)
  }

  private mutating func lookForHeader(in line: [UInt8], number: Int) throws {
    guard !line.contains(0) else { throw InputError("the file is in UTF-16, or is not text; save it as CSV UTF-8") }
    let rows = ",;\t|".utf8.compactMap { separator -> CSVRecord? in
      var record = CSVRecord(separator: separator)
      return record.load(line) ? record : nil
    }
    // A heading may have another of the separators in it.
    for record in rows.sorted(by: { $0.cells.count > $1.cells.count }) where record.cells.count > 1 {
      if let offset = offset(in: record) { zoneInPreamble = .offset(offset) }
      if let layout = try Layout(titles(in: record), options: options) {
        table = Table(layout, separator: record.separator, zone: zone, named: zoneInPreamble, options: options)
        return
      }
      if Layout.hasTime(record.texts, options: options) { nearHeader = (number, record.texts) }
    }
    zoneInPreamble = zoneInPreamble ?? NamedZone(inPreamble: String(cell: line[...]))
    lineAbove = line
    if number > Self.longestPreamble { try finish { _ in } }
  }

  /// Open-Meteo's times have no offset of their own. A small table above them has one for the whole file.
  private func offset(in record: CSVRecord) -> Span? {
    var above = CSVRecord(separator: record.separator)
    guard above.load(lineAbove), let column = above.texts.firstIndex(of: "utc_offset_seconds"),
      let seconds = Int(record.text(column)), (-86400...86400).contains(seconds)
    else { return nil }
    return .seconds(seconds)
  }

  /// Some stations tell their several "Temp" apart in the row above, where a word also covers the empty cells after it.
  private func titles(in record: CSVRecord) -> [String] {
    let titles = record.texts
    let weather = titles.filter { title in Measure.allCases.contains(where: Heading(title).mayHold) }
    var above = CSVRecord(separator: record.separator)
    guard Set(weather).count < weather.count, above.load(lineAbove), above.text(0).isEmpty else { return titles }
    var group = ""
    return titles.indices.map { column in
      if !above[column].isEmpty { group = above.text(column) }
      return "\(group) \(titles[column])".trimmed
    }
  }
}
