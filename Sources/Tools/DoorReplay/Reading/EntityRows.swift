import DoorText
import PlainText
import Timekeeping

/// Home Assistant's download, which lists one entity after the other and so has to be read whole.
struct EntityRows {
  private struct State {
    let line: Int
    let time: WallTime
    let text: String
  }

  private var entities: [Heading] = []
  private var states: [String: [State]] = [:]

  private static let mostEntities: Int = 1000

  mutating func add(_ state: String, of id: String, at time: WallTime, line: Int) throws {
    if states[id] == nil {
      guard entities.count < Self.mostEntities else {
        throw InputError("there are more than \(Self.mostEntities) entities; download only the sensors")
      }
      entities.append(Heading(id))
    }
    states[id, default: []].append(State(line: line, time: time, text: state))
  }

  /// The readings in order of time, with where they came from and what was left out.
  func rows(options: TraceOptions) throws -> (rows: [TraceStep], used: [String], unused: String) {
    // A lamp is an entity called light too.
    let sensors = entities.filter { $0.text.hasPrefix("sensor.") }
    var rows: [TraceStep] = []
    var used: [(id: String, channel: Channel)] = []
    for measure in Measure.allCases {
      let choices = options.columns[measure] == nil ? sensors : entities
      guard let entity = try Heading.choose(measure, among: choices, options: options).map({ choices[$0] }) else {
        continue
      }
      let channel = try Channel(measure, heading: entity, options: options)
      used.append((entity.text, channel))
      for state in states[entity.text] ?? [] {
        let bytes = Array(state.text.utf8)
        let reading = try TraceError.blaming(line: state.line) { try channel.reading(in: bytes, at: bytes.indices) }
        let isLight = measure == .light
        rows.append(
          TraceStep(
            line: state.line, time: state.time, light: isLight ? reading : nil, temperature: isLight ? nil : reading))
      }
    }
    guard !used.isEmpty || entities.isEmpty else { throw Layout.nothingToUse(among: entities) }
    let unused = entities.indices.filter { index in !used.contains { $0.id == entities[index].text } }
    return (Self.merged(rows), used.map(\.channel.description), Layout.list(unused, of: entities))
  }

  /// Readings of one moment are one row, so that the first decision sees them all.
  private static func merged(_ rows: [TraceStep]) -> [TraceStep] {
    var merged: [TraceStep] = []
    for var row in rows.sorted(by: { ($0.time, $0.line) < ($1.time, $1.line) }) {
      if let last = merged.last, last.time == row.time {
        merged.removeLast()
        row.light = row.light ?? last.light
        row.temperature = row.temperature ?? last.temperature
      }
      merged.append(row)
    }
    return merged
  }
}
