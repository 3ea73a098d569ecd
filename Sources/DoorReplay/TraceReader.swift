import DoorConfig
import DoorProtocol
import PlainText
import Timekeeping

/// A row of a trace that cannot be used.
public struct TraceError: Error, Equatable {
  public let line: Int
  public let cause: String
}

/// Reads a trace row by row, as a spreadsheet may have saved it.
public struct TraceReader {
  public enum Action: Equatable {
    case world(WorldEvent)
    case command(Command)
    case restart
  }

  public struct Row: Equatable {
    public let time: WallTime
    public let readings: [WorldEvent]
    public let action: Action?
  }

  private struct Layout {
    let separator: UInt8
    let width: Int
    let time: Int
    let light: Int?
    let temperature: Int?
    let event: Int?
    let temperatureUnit: String
  }

  public static let longestRow: Int = 16 * 1024
  private static let longestPreamble: Int = 100
  /// A mistyped year would otherwise be replayed, curfew by curfew, for centuries.
  private static let longestGap: Span = .days(3653)

  private let zone: Zone
  private var layout: Layout?
  private var previous: WallTime?
  /// A record whose quoted cell goes on in the next line.
  private var unfinished: (line: Int, bytes: [UInt8])?

  public init(zone: Zone) { self.zone = zone }

  /// Nil for a title, the header or an empty row.
  public mutating func read(_ line: [UInt8], number: Int) throws -> Row? {
    let (start, record) = unfinished.map { ($0.line, $0.bytes + [0x20] + line) } ?? (number, line)
    unfinished = nil
    do {
      guard let layout else {
        layout = try Self.header(in: line)
        if layout == nil, number > Self.longestPreamble { try finish() }
        return nil
      }
      guard let cells = cells(of: record, separator: layout.separator) else {
        guard record.count <= Self.longestRow else { throw InputError("a quote is never closed") }
        unfinished = (start, record)
        return nil
      }
      return cells.allSatisfy({ $0.isEmpty }) || cells[0].first == UInt8(ascii: "#") && layout.time == 0
        ? nil : try row(from: cells, layout)
    } catch let mistake as InputError {
      throw TraceError(line: start, cause: mistake.description)
    }
  }

  public func finish() throws {
    if let unfinished { throw TraceError(line: unfinished.line, cause: "a quote is never closed") }
    guard layout != nil else { throw TraceError(line: 1, cause: "there is no header; it should be \(TraceRow.header)") }
  }

  private static func header(in line: [UInt8]) throws -> Layout? {
    for separator in ",;\t|".utf8 {
      let titles = (cells(of: line, separator: separator) ?? []).map { LineReader.text(of: $0).lowercased() }
      let names = titles.map { String($0.prefix { $0 != "(" && $0 != "[" }).trimmed }
      let known = ["time", "light", "temperature", "event"]
      let columns = known.map(names.firstIndex)
      guard let time = columns[0], columns.dropFirst().contains(where: { $0 != nil }) else { continue }
      for (name, column) in zip(known, columns) {
        if names.lastIndex(of: name) != column { throw InputError("the header has two columns called \(name)") }
        // Taking a misspelt column for an extra one would replay the wrong weather without a word.
        if column == nil,
          let near = names.first(where: {
            !known.contains($0)
              && ($0.count > 3 && name.hasPrefix($0) || $0.hasPrefix(name)
                || $0.nearest(in: [name]) != nil && $0.first == name.first)
          })
        {
          throw InputError("the header has no column called \(name); did you mean that by \(near.quoted)?")
        }
      }
      let isFahrenheit = columns[2].map { titles[$0].dropFirst(names[$0].count).contains("f") } ?? false
      return Layout(
        separator: separator, width: names.count, time: time, light: columns[1], temperature: columns[2],
        event: columns[3],
        temperatureUnit: isFahrenheit ? "F" : "")
    }
    return nil
  }

  private mutating func row(from cells: [ArraySlice<UInt8>], _ layout: Layout) throws -> Row {
    func cell(_ column: Int?) -> ArraySlice<UInt8>? {
      column.flatMap { $0 < cells.count && !cells[$0].isEmpty ? cells[$0] : nil }
    }
    guard cells.dropFirst(layout.width).allSatisfy({ $0.isEmpty }) else {
      throw InputError("the row has more cells than the header; put a value that has a comma in quotes")
    }
    let time = try TraceTime.parse(cell(layout.time) ?? [], in: zone, after: previous)
    guard time >= previous ?? time else {
      throw InputError("\(zone.iso(time)) goes back in time; sort the rows, oldest first")
    }
    guard time - (previous ?? time) <= Self.longestGap else {
      throw InputError("\(zone.iso(time)) is more than ten years after the row before; check both years")
    }
    previous = time
    var readings: [WorldEvent] = []
    if let light = cell(layout.light) {
      let plain = Self.plainNumber(light).flatMap { light.count <= 4 && $0 <= 1023 ? UInt(exactly: $0) : nil }
      readings.append(try plain.map { .light(Int($0)) } ?? Self.reading("light", light, unit: ""))
    }
    if let heat = cell(layout.temperature) {
      let plain = Self.plainNumber(heat).flatMap {
        layout.temperatureUnit.isEmpty && Quantity.measurable.contains($0) ? $0 : nil
      }
      readings.append(
        try plain.map(WorldEvent.temperature) ?? Self.reading("temperature", heat, unit: layout.temperatureUnit))
    }
    return Row(
      time: time, readings: readings, action: try cell(layout.event).map { try Self.action(LineReader.text(of: $0)) })
  }

  private static func reading(_ name: String, _ cell: ArraySlice<UInt8>, unit: String) throws -> WorldEvent {
    let text = LineReader.text(of: cell)
    do {
      return try WorldEvent("\(name) \(text)\(text.last?.isNumber == true ? unit : "")")
    } catch {
      throw InputError("\(name): \(error), or fail")
    }
  }

  /// The usual spelling of a number, read without making a string of it.
  private static func plainNumber(_ cell: ArraySlice<UInt8>) -> Double? {
    let digits = cell.first == UInt8(ascii: "-") ? cell.dropFirst() : cell
    guard digits.count <= 12, let last = digits.last, last &- 0x30 < 10 else { return nil }
    var value = 0
    var scale = 0
    for byte in digits {
      if byte == UInt8(ascii: "."), scale == 0 {
        scale = 1
      } else {
        guard byte &- 0x30 < 10 else { return nil }
        value = value * 10 + Int(byte - 0x30)
        scale = scale * 10
      }
    }
    return Double(digits.count == cell.count ? value : -value) / Double(max(scale, 1))
  }

  private static func action(_ text: String) throws -> Action {
    let verb = text.lowercased().words.first ?? ""
    if text.lowercased() == "restart" { return .restart }
    if WorldEvent.verbs.contains(verb) { return .world(try WorldEvent(text)) }
    let commands = [Verb.keepIn, .lock, .unlock, .auto, .set, .reset, .pet].map(\.rawValue)
    guard commands.contains(verb) else {
      throw InputError("unknown event \(text.quoted); \(verb.hint(among: WorldEvent.verbs + commands + ["restart"]))")
    }
    return .command(try Command(text))
  }
}
