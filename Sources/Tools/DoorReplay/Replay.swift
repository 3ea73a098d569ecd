import DoorConfig
import DoorProtocol
import DoorText
import PlainText
import Timekeeping

/// Runs a trace through the door as it streams in, and words each decision or each alert as a row of CSV.
public struct Replay {
  public let header: String
  /// Present if there is a second config.
  public let comparison: Comparison?
  private let zone: Zone
  private let showsAlerts: Bool
  private let door: ReplayedDoor
  private let otherDoor: ReplayedDoor?
  private var lines: LineReader = LineReader(longestLine: TraceReader.longestRow)
  private var reader: TraceReader

  public init(file: ConfigFile, other: ConfigFile? = nil, zone: Zone, options: TraceOptions, showsAlerts: Bool = false)
  {
    self.showsAlerts = showsAlerts
    self.zone = zone
    let entry = file.settings.rules.entryLatch == nil ? "" : ",entry,entry_reason"
    header = showsAlerts ? "time,alert,text" : "time,latch,reason" + entry
    door = ReplayedDoor(file: file, zone: zone, keepsAlerts: showsAlerts)
    otherDoor = other.map { ReplayedDoor(file: $0, zone: zone) }
    comparison = other.map { _ in Comparison() }
    reader = TraceReader(zone: zone, options: options)
  }

  public var tally: ReplayTally { door.tally }
  public var otherTally: ReplayTally? { otherDoor?.tally }

  /// What was used and what was left out.
  public var notes: [String] {
    let pets = door.missingPets.union(otherDoor?.missingPets ?? []).sorted().map(\.quoted)
    return reader.notes
      + (pets.isEmpty ? [] : ["Left out the commands for \(pets.listed("and")), which the config lacks."])
  }

  /// Takes the next bytes, or an empty chunk at the end. Throws `TraceError`.
  public mutating func feed(_ chunk: [UInt8], output: (String) -> Void) throws {
    func play(_ step: TraceStep) throws {
      try door.play(step) { change in
        if change.isOfLatch { comparison?.first.append(Comparison.Change(time: change.time, decision: change.latch)) }
        guard !showsAlerts else { return }
        let entry = change.entry.map { ",\($0.position.rawValue),\($0.reason.rawValue)" } ?? ""
        output("\(zone.iso(change.time)),\(change.latch.position.rawValue),\(change.latch.reason.rawValue)\(entry)")
      }
      for (entry, time) in showsAlerts ? door.takeAlerts() : [] {
        output("\(zone.iso(time)),\(entry.alert?.rawValue ?? ""),\(TraceRow.cell(entry.text.printable))")
      }
      try otherDoor?.play(step) { change in
        if change.isOfLatch { comparison?.second.append(Comparison.Change(time: change.time, decision: change.latch)) }
      }
    }
    var lines = lines
    var reader = reader
    defer {
      self.lines = lines
      self.reader = reader
    }
    do {
      guard chunk.isEmpty else { return try lines.read(chunk) { try reader.read($0, number: $1, into: play) } }
      try lines.finish { try reader.read($0, number: $1, into: play) }
      try reader.finish(into: play)
    } catch let mistake as InputError {
      throw TraceError(line: lines.number, cause: mistake.description)
    }
  }
}
