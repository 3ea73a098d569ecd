import DoorBackup
import DoorConfig
import DoorCore
import DoorDevices
import DoorProtocol
import DoorReplay
import DoorSetup
import DoorSimulator
import DoorStore
import DoorText
import PlainText
import Timekeeping

/// Each parser, followed by the code that would use what it accepted. A trap is a find.
public enum FuzzTarget: String, CaseIterable, Sendable {
  case config, uart, control, trace, probe, tags, state, backup, place

  /// Returns whether the input was accepted.
  @discardableResult
  public func run(_ bytes: [UInt8]) -> Bool {
    do {
      switch self {
      case .config: try Self.config(bytes)
      case .uart: return Self.uart(bytes)
      case .control: return Self.control(bytes)
      case .trace: try Self.trace(bytes)
      case .probe:
        let celsius = try Probe.parse(String(decoding: bytes, as: UTF8.self)).celsius
        precondition(Quantity.measurable.contains(celsius))
      case .tags: return Self.tags(bytes)
      case .state: try Self.state(bytes)
      case .backup: try Self.backup(bytes)
      case .place: try Self.place(bytes)
      }
      return true
    } catch {
      return false
    }
  }

  static let start = WallTime(sinceEpoch: .days(20500))
  static let file = try! ConfigFile(FuzzTarget.config.seeds[0], path: "seed")

  private static func config(_ bytes: [UInt8]) throws {
    var editor = try ConfigEditor(bytes)
    editor.set("margin", in: "light", to: "30")
    let settings = try ConfigFile(bytes, path: "fuzz").settings
    var door = VirtualDoor(rules: settings.rules, zone: .utc, at: start)
    door.apply([.light(0), .goOut])
    door.run(for: .minutes(5))
    describe(door.door, at: door.now)
    precondition(!settings.summary.isEmpty)
  }

  private static func uart(_ bytes: [UInt8]) -> Bool {
    var (input, now, accepted) = (UARTInput(), Uptime.zero, false)
    // 0xFF stands for a pause between writes.
    for write in bytes.split(separator: 0xFF) + [[]] {
      now = now + .milliseconds(write.count % 2 == 0 ? 300 : 10)
      for case .words(let line, _) in input.receive(Array(write), at: now) {
        accepted = obey(line) || accepted
        for frame in Frames(size: 20, endsLines: true).frames(for: Field("error", line)) {
          precondition(
            frame.count <= 20 && frame.contains(0x3A) && !frame.contains(0x3B)
              && frame.firstIndex(of: 0x0A) == frame.count - 1)
        }
      }
    }
    return accepted
  }

  private static func control(_ bytes: [UInt8]) -> Bool {
    var (buffer, configuration, accepted) = (LineBuffer(), Configuration(file: file), false)
    buffer.append(bytes)
    while let line = buffer.next() {
      if let answer = ControlLine(line) { precondition(answer.bytes.firstIndex(of: 0x0A) == answer.bytes.count - 1) }
      let text = String(decoding: line, as: UTF8.self)
      accepted = obey(text) || accepted
      if case .roster(let command) = try? Command(text) { try? change(&configuration, by: command) }
    }
    return accepted
  }

  private static func change(_ configuration: inout Configuration, by command: RosterCommand) throws {
    let rules = configuration.settings.rules
    switch command {
    case .add(let name, let tag): try configuration.addPet(name, tag: tag == RosterCommand.newestTag ? nil : tag)
    case .remove(let name): try configuration.remove(rules.pet(called: name))
    case .rename(let words):
      let (pet, newName) = try rules.renaming(words)
      try configuration.rename(pet, to: newName)
    }
    let pets = configuration.settings.rules.pets
    precondition(Set(pets.map { $0.name.lowercased() }).count == pets.count)
    // The pets must be the same after a restart.
    var dropped: [String] = []
    let stored = try! JSON.decode([PetChange].self, from: JSON.text(configuration.petChanges))
    let restarted = Configuration(file: file, overrides: [:], petChanges: stored, dropped: &dropped)
    precondition(restarted.settings.rules.pets == pets && dropped.isEmpty)
  }

  /// What `setup` takes for a place must make a config that the door takes.
  private static func place(_ bytes: [UInt8]) throws {
    let place = try TypedPlace(String(decoding: bytes, as: UTF8.self))
    var editor = try ConfigEditor([])
    editor.set("latitude", in: "curfew", to: place.latitude)
    editor.set("longitude", in: "curfew", to: place.longitude)
    precondition((try? ConfigFile(editor.bytes, path: "fuzz")) != nil)
  }

  private static func obey(_ line: String) -> Bool {
    guard let command = try? Command(line) else { return false }
    var (configuration, dropped) = (Configuration(file: file), [String]())
    if case .set(let key, let value) = command, (try? configuration.set(key, to: value, light: 500)) != nil {
      // What was set must read back the same after a restart.
      precondition(Configuration(file: file, overrides: configuration.overrides, dropped: &dropped) == configuration)
    }
    let now = Moment(uptime: .zero, wall: start, clockIsTrusted: true)
    var door = Door(rules: file.settings.rules, zone: .utc, memory: Memory(), at: now)
    if let override = try? Override(command, by: .owner, on: door, at: now) {
      for event in override.events { door.observe(event, at: now) }
      _ = door.advance(to: now)
      precondition(!Narrator(door: door, unit: .celsius, now: now).reply(to: override).lines.isEmpty)
      // What goes into a trace must be a command again.
      precondition((try? Command(override.plain?.change ?? "")) != nil)
    }
    return true
  }

  private static func trace(_ bytes: [UInt8]) throws {
    // Years of jams or curfews are slow, not wrong, so such a trace is only read.
    guard try length(ofTrace: bytes) <= .days(60) else { return }
    var replay = Replay(file: ConfigFile(), other: file, zone: .utc, options: try TraceOptions())
    for chunk in [bytes.prefix(7), bytes.dropFirst(7)].filter({ !$0.isEmpty }) + [[]] {
      try replay.feed(Array(chunk)) { _ in }
    }
    precondition(!replay.tally.summary.isEmpty && !replay.notes.isEmpty)
    _ = replay.comparison?.lines(names: ["a", "b"], tallies: [replay.tally, replay.otherTally!], zone: .utc)
  }

  private static func backup(_ bytes: [UInt8]) throws {
    var parts: [[UInt8]] = [[], [], []]
    let made = try BackupFile.read(from: source(bytes)) { parts[$0.rawValue] += $1 }
    precondition(backupFile(parts, at: made) == bytes)
  }

  static func backupFile(_ parts: [[UInt8]], at time: WallTime) -> [UInt8] {
    var file: [UInt8] = []
    try! BackupFile.write(parts.map { ($0.count, source($0)) }, at: time) { file += $0 }
    return file
  }

  private static func source(_ bytes: [UInt8]) -> BackupFile.Source {
    var rest = bytes[...]
    return { count in
      defer { rest = rest.dropFirst(count) }
      return Array(rest.prefix(count))
    }
  }

  private static func length(ofTrace bytes: [UInt8]) throws -> Span {
    var (lines, reader, times) = (
      LineReader(longestLine: TraceReader.longestRow), TraceReader(zone: .utc, options: try TraceOptions()),
      [WallTime]()
    )
    func take(_ line: [UInt8], _ number: Int) throws {
      try reader.read(line, number: number) { times.append($0.time) }
    }
    try lines.read(bytes, into: take)
    try lines.finish(into: take)
    try reader.finish { times.append($0.time) }
    return (times.last ?? start) - (times.first ?? start)
  }

  private static func tags(_ bytes: [UInt8]) -> Bool {
    Wiring.Reader.Format.allCases.map { format in
      var (whole, split) = (TagFrames(format: format), TagFrames(format: format))
      let tags = whole.read(bytes)
      precondition(tags.allSatisfy(format.carries) && tags == bytes.flatMap { split.read([$0]) })
      return !tags.isEmpty
    }.contains(true)
  }

  private static func state(_ bytes: [UInt8]) throws {
    let state = try StateDirectory.decode(bytes)
    var (now, dropped) = (Moment(uptime: .zero, wall: start, clockIsTrusted: bytes.count % 2 == 0), [String]())
    let rules = Configuration(
      file: file, overrides: state.overrides, petChanges: state.petChanges ?? [], dropped: &dropped
    ).settings.rules
    var door = Door(rules: rules, zone: .utc, memory: state.door, at: now)
    for _ in 0..<3 {
      _ = door.advance(to: now)
      describe(door, at: now)
      now = now.advanced(to: door.deadline ?? now.uptime)
    }
  }

  private static func describe(_ door: Door, at now: Moment) {
    let narrator = Narrator(door: door, unit: .fahrenheit, now: now)
    let service = Status.Service(version: version, config: "", simulated: true, advertising: false)
    let status = narrator.status(problems: narrator.problems, access: .off, warnings: [], service: service)
    precondition(!narrator.reply(for: status, json: false).lines.isEmpty && JSON.text(status) != "null")
  }
}
