import DoorConfig
import DoorReplay
import Timekeeping

/// A broken promise, as the two files that `petdoorctl replay` takes.
public struct Find: CustomStringConvertible {
  public let seed: Int
  public let clause: Clause
  public let config: String
  /// It ends at the moment of the breach.
  public let trace: String
  public let steps: Int
  /// The clause and the first word of each step. Finds of one kind probably show the same fault.
  public let kind: Set<String>

  init(seed: Int, clause: Clause, life: Life, config: String) {
    self.seed = seed
    self.clause = clause
    self.config = config
    steps = life.entries.count
    kind = Set([clause.rawValue] + life.entries.map { String($0.step.event.prefix { $0 != " " }) })
    func row(_ time: Span, _ cells: String) -> String { "\(Zone.utc.iso(Machine.epoch + time)),\(cells)\n" }
    var (light, celsius) = (900, 20)
    var rows = "time,light,temperature,event,note\n" + row(.zero, "\(light),\(celsius),,")
    for event in Self.mentions(life.house) { rows += row(.zero, "\(light),\(celsius),\(event),this changes nothing") }
    for entry in life.entries {
      var event = entry.step.event
      if case .light(let isDark) = entry.step { (light, event) = (isDark ? 100 : 900, "") }
      if case .temperature(let new) = entry.step { (celsius, event) = (new, "") }
      rows += row(entry.time, "\(light),\(celsius),\(event),\(entry.step.note)")
    }
    trace = rows + row(life.length, "\(light),\(celsius),,the promise is broken")
  }

  /// `replay` counts the silence only of sensors that the trace has mentioned. The door ignores a tag of all zeros.
  private static func mentions(_ house: House) -> [String] {
    let parts = [
      (house.hasFlap, house.flapSilence, "flap shut"), (house.hasReader, house.tagSilence, "tag 0000000000"),
      (house.hasSensor, house.sensorSilence, "outside off"),
    ]
    return parts.compactMap { isFitted, limit, event in isFitted && limit != House.usualSilence ? event : nil }
  }

  /// The decisions that `replay` prints. It has no crashes, and no stops for good, so it can miss a fault in those.
  public func replayed() throws -> [String] {
    let file = try ConfigFile(Array(config.utf8), path: "petdoor.conf")
    var replay = Replay(file: file, zone: .utc, options: try TraceOptions())
    var rows: [String] = []
    for chunk in [Array(trace.utf8), []] { try replay.feed(chunk) { rows.append($0) } }
    return rows
  }

  public var description: String {
    let decisions = Result { try replayed().joined(separator: "\n") }
    return """
      Life \(seed), in \(steps) steps, breaks \(clause.rawValue)
      --- petdoor.conf
      \(config)--- trace.csv
      \(trace)--- petdoorctl replay decides
      \((try? decisions.get()) ?? "\(decisions)")

      """
  }
}
