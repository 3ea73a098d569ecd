import DoorConfig
import DoorCore
import DoorProtocol
import DoorSimulator
import PlainText
import Timekeeping

/// Runs a trace through the door as it streams in, and words each decision as a row of CSV.
public struct Replay {
  public static let header: String = "time,latch,reason"

  public private(set) var tally: ReplayTally = ReplayTally()
  private let zone: Zone
  private var configuration: Configuration
  private var lines: LineReader = LineReader(longestLine: TraceReader.longestRow)
  private var reader: TraceReader
  private var door: VirtualDoor?
  /// The sensors that the trace has had an event for.
  private var recorded: Set<Fault> = []

  public init(file: ConfigFile, zone: Zone) {
    configuration = Configuration(file: file)
    self.zone = zone
    reader = TraceReader(zone: zone)
  }

  /// Takes the next bytes, or an empty chunk at the end. Throws `TraceError`.
  public mutating func feed(_ chunk: [UInt8], output: (String) -> Void) throws {
    var lines = lines
    defer { self.lines = lines }
    func take(_ line: [UInt8], _ number: Int) throws {
      if let row = try reader.read(line, number: number) { try play(row, output: output) }
    }
    do {
      guard chunk.isEmpty else { return try lines.read(chunk, into: take) }
      try lines.finish(into: take)
      try reader.finish()
    } catch let mistake as InputError {
      throw TraceError(line: lines.number, cause: mistake.description)
    }
  }

  private mutating func play(_ row: TraceReader.Row, output: (String) -> Void) throws {
    var events = row.readings
    if case .world(let event) = row.action { events.append(event) }
    let isNewSensor = events.last?.sensor.map { recorded.insert($0).inserted } ?? false
    if let now = door?.now {
      let end = now.uptime + (row.time - now.wall)
      while door?.runToNextChange(notAfter: end) == true { report(to: output) }
      if isNewSensor { applyRules() }
      door?.apply(events)
    } else {
      door = VirtualDoor(rules: rules, zone: zone, at: row.time, weather: events)
    }
    if case .command(let command) = row.action { try obey(command) }
    if row.action == .restart { door?.restart() }
    report(to: output)
    tally.rowPlayed(at: row.time)
  }

  /// A trace of the weather alone says nothing about the pets, so a sensor that it never mentions is not dead.
  private var rules: Rules {
    var rules = configuration.settings.rules
    if !recorded.contains(.flap) { rules.flap.maxSilence = .zero }
    if !recorded.contains(.reader) { rules.reader.maxSilence = .zero }
    if !recorded.contains(.outside) { rules.outside.maxSilence = .zero }
    return rules
  }

  private mutating func applyRules() {
    let rules = rules
    door?.reconfigure(rules)
  }

  private mutating func obey(_ command: Command) throws {
    switch command {
    case .manual, .keepIn, .endKeepIn, .indoor, .outdoor:
      let override = try door.flatMap { try Override(command, by: .owner, on: $0.door, at: $0.now) }
      door?.tell(override?.events ?? [])
    case .pet(let name, let place):
      guard configuration.settings.rules.flap.isFitted else { return }
      door?.tell(.correction(pet: try configuration.settings.rules.pet(called: name).name, place))
    case .set(let name, let value):
      _ = try configuration.set(name, to: value, light: door?.door.weather.light.value)
      applyRules()
    case .digit, .status, .get, .pets, .history, .watch, .sim, .pair, .phones, .forget, .help, .pause, .jog, .reload,
      .viaMQTT, .viaToken, .invite, .alerts, .report:
      throw InputError("\(command.verb.rawValue) cannot be replayed")
    }
  }

  private mutating func report(to output: (String) -> Void) {
    guard door?.happenings.isEmpty == false, let happenings = door?.happenings else { return }
    door?.happenings = []
    for case (let time, .notice(.decided(let decision))) in happenings {
      tally.decided(decision, at: time.wall)
      output("\(zone.iso(time.wall)),\(decision.position.rawValue),\(decision.reason.rawValue)")
    }
  }
}

extension WorldEvent {
  /// The sensor of the doorway that notices this.
  fileprivate var sensor: Fault? {
    switch self {
    case .goOut, .comeIn, .nudge, .propFlap: .flap
    case .tag: .reader
    case .tagInside: .insideReader
    case .outside: .outside
    case .light, .temperature, .jam, .release, .reader, .button: nil
    }
  }
}
