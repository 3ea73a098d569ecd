import DoorClient
import DoorConfig
import DoorProtocol
import DoorReplay
import DoorText
import LinuxSystem
import Timekeeping

/// `replay TRACE`, with the flags of its declaration
func replay(_ arguments: some Collection<String>) throws -> ExitStatus {
  let flags = try checkingUsage {
    try Flags(arguments, switches: ["--alerts"], options: ["--config", "--compare"] + TraceOptions.flags)
  }
  let options = try checkingUsage { try TraceOptions { flags[$0] } }
  guard flags.rest.count == 1, let path = flags.rest.first, !path.hasPrefix("--") else {
    throw Failure(.usage, "usage: \(Verb.replay.synopsis)")
  }
  let showsAlerts = flags.has("--alerts")
  if showsAlerts, flags["--compare"] != nil { throw Failure(.usage, "give --alerts or --compare, not both") }
  let other = try flags["--compare"].map { try ConfigFile.load($0).file }
  var replay = Replay(
    file: try ConfigFile.load(flags["--config"]).file, other: other, zone: .system, options: options,
    showsAlerts: showsAlerts)
  var progress = Progress()
  var rows = other == nil ? [replay.header] : []
  do {
    let trace = path == "-" ? Descriptor.standardInput : try Descriptor(opening: path)
    var chunk: [UInt8]
    repeat {
      chunk = try trace.read(upTo: 65536)
      try replay.feed(chunk) { row in
        if other == nil { rows.append(row) }
        // One row of a trace can span years of curfews.
        guard rows.count >= 1000, (try? printLines(rows)) != nil else { return }
        rows = []
      }
      if replay.tally.rows > 0 || chunk.isEmpty, !rows.isEmpty {
        if Descriptor.standardOutput.isTerminal { progress.clear() }
        try printLines(rows)
        rows = []
      }
      progress.advance(by: chunk.count, of: trace.size, reached: replay.tally.reached)
    } while !chunk.isEmpty
  } catch let error as TraceError {
    progress.clear()
    if replay.tally.rows > 0 { try printLines(rows) }
    throw Failure(.badTrace, "\(path == "-" ? "standard input" : path):\(error.line): \(error.cause)")
  } catch let error as SystemError where error.operation != "write" {
    throw Failure(.badTrace, error.description)
  }
  progress.clear()
  for line in replay.notes + (other == nil || replay.tally.rows == 0 ? replay.tally.summary : []) {
    Descriptor.standardError.say(line)
  }
  if let comparison = replay.comparison, let otherTally = replay.otherTally {
    let names = [flags["--config"] ?? ConfigFile.defaultPath, flags["--compare"] ?? ""]
    try printLines(comparison.lines(names: names, tallies: [replay.tally, otherTally], zone: .system))
  }
  return .done
}

/// A line that rewrites itself on a terminal, once the wait has become noticeable.
private struct Progress {
  private let isWanted: Bool = Descriptor.standardError.isTerminal
  private var due: Uptime = .now + .milliseconds(500)
  private var done: Int = 0
  private var isShown: Bool = false

  mutating func advance(by bytes: Int, of total: Int?, reached: WallTime?) {
    done += bytes
    guard isWanted, Uptime.now >= due, let reached else { return }
    let share = total.map { " (\(min(done * 100 / max($0, 1), 100))%)" } ?? ""
    Descriptor.standardError.say("\rReplaying \(Zone.system.local(reached).day.iso)\(share)\u{1B}[K", end: "")
    due = .now + .milliseconds(100)
    isShown = true
  }

  mutating func clear() {
    if isShown { Descriptor.standardError.say("\r\u{1B}[K", end: "") }
    isShown = false
  }
}
