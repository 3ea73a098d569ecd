import DoorConfig
import DoorCore
import DoorProtocol
import DoorSimulator
import DoorText
import PlainText
import Timekeeping

/// One door, with one config, living through the steps of a trace.
final class ReplayedDoor {
  /// The decisions for both latches, after one of them has changed.
  struct Change {
    let time: WallTime
    let latch: Decision
    var entry: Decision?
    /// Otherwise only that for the entry latch is new.
    let isOfLatch: Bool
  }

  private(set) var tally: ReplayTally = ReplayTally()
  /// Those of a recorded trace that the config does not have.
  private(set) var missingPets: Set<String> = []
  private let keepsAlerts: Bool
  private var alerts: [(LogEntry, WallTime)] = []
  private let zone: Zone
  private var configuration: Configuration
  /// Replaced by the first step. It is not optional, because Swift 6.0 would copy it at every use.
  private var door: VirtualDoor
  private var decisions: (latch: Decision?, entry: Decision?)
  private var hasBegun: Bool = false
  /// The sensors that the trace has had an event for.
  private var recorded: Set<Fault> = []
  /// What the config calls the pets of the last recorded state. Nil in a trace that someone typed.
  private var names: RosterChange?

  init(file: ConfigFile, zone: Zone, keepsAlerts: Bool = false) {
    self.keepsAlerts = keepsAlerts
    configuration = Configuration(file: file)
    self.zone = zone
    door = VirtualDoor(rules: file.settings.rules, zone: zone, at: WallTime(sinceEpoch: .zero))
  }

  func play(_ step: TraceStep, output: (Change) -> Void) throws {
    let gap = step.time - door.now.wall
    if gap > TraceStep.longestGap { hasBegun = false }
    if hasBegun {
      let end = door.now.uptime + gap
      while door.runToNextChange(notAfter: end) { report(to: output) }
    }
    if !hasBegun || step.action != nil || !door.takeIfUneventful(light: step.light, temperature: step.temperature) {
      try carryOut(step)
      report(to: output)
    }
    tally.rowPlayed(at: step.time)
  }

  func takeAlerts() -> [(LogEntry, WallTime)] {
    defer { alerts = [] }
    return alerts
  }

  private func carryOut(_ step: TraceStep) throws {
    var events = [step.light, step.temperature].compactMap { $0 }
    if case .state(let checkpoint) = step.action { adopt(checkpoint, at: step.time) }
    if case .world(let event) = step.action { events.append(event) }
    if let sensor = events.last?.sensor, recorded.insert(sensor).inserted { applyRules() }
    if hasBegun {
      door.apply(events)
    } else {
      door = VirtualDoor(rules: rules, zone: zone, at: step.time, weather: events)
      watchForTroubles()
    }
    hasBegun = true
    switch step.action {
    case .command(let command): try obey(command)
    case .restart: door.restart()
    case .stop: door.halt(byCrash: false)
    case .world, .state, nil: break
    }
  }

  private func adopt(_ checkpoint: Checkpoint, at time: WallTime) {
    configuration.follow(checkpoint.petChanges ?? [])
    names = RosterChange(from: checkpoint.door.roster, to: configuration.settings.rules.roster)
    recorded.formUnion(checkpoint.sensors)
    if hasBegun { return door.resume(from: checkpoint, rules: rules) }
    // It was noted before the trace began, and its delays and timers have been running since.
    let lead = (time - checkpoint.time).clamped(to: .zero...Checkpoint.longestInterval)
    var started = VirtualDoor(rules: rules, zone: zone, from: checkpoint, at: time - lead)
    started.run(for: lead)
    started.happenings = started.door.decision.map { [(started.now, .notice(.decided($0)))] } ?? []
    started.happenings +=
      started.door.entry?.decision.map { [(started.now, .notice(.ofEntryLatch(.decided($0))))] } ?? []
    door = started
    watchForTroubles()
    hasBegun = true
  }

  private func watchForTroubles() {
    guard keepsAlerts else { return }
    door.alerts = AlertWatch(at: door.now.uptime)
    door.tell([])
  }

  /// A trace of the weather alone says nothing about the pets, so a sensor that it never mentions is not dead.
  private var rules: Rules {
    var rules = configuration.settings.rules
    if !recorded.contains(.flap) { rules.flap.maxSilence = .zero }
    if !recorded.contains(.reader) { rules.reader.maxSilence = .zero }
    if !recorded.contains(.outside) { rules.outside.maxSilence = .zero }
    return rules
  }

  private func applyRules() {
    let rules = rules
    door.reconfigure(rules)
  }

  private func obey(_ typed: Command) throws {
    guard let command = withNameInConfig(typed) else { return }
    switch command {
    case .manual, .endManual, .keepIn, .endKeepIn, .away, .endAway, .indoor, .outdoor, .petCurfew:
      let override = try Override(command, by: .owner, on: door.door, at: door.now)
      door.tell(override?.events ?? [])
    case .pet(let name, let place):
      guard configuration.settings.rules.flap.isFitted else { return }
      door.tell(.correction(pet: try configuration.settings.rules.pet(called: name).name, place))
    case .resetRecord(let name):
      door.tell(.recordReset(pet: try configuration.settings.rules.pet(called: name).name))
    case .set(let name, let value):
      _ = try configuration.set(name, to: value, light: door.door.weather.light.value)
      applyRules()
    case .digit, .status, .get, .pets, .history, .stats, .watch, .sim, .pair, .phones, .forget, .help, .pause, .jog,
      .reload, .viaMQTT, .viaToken, .invite, .alerts, .testAlerts, .press, .report, .archive, .roster, .me, .subscribe:
      throw InputError("\(command.verb.rawValue) cannot be replayed")
    }
  }

  /// Nil if the door recorded it for a pet that this config does not have.
  private func withNameInConfig(_ command: Command) -> Command? {
    guard let names, let recorded = command.pet else { return command }
    let name = names.newName(of: recorded) ?? (try? configuration.settings.rules.pet(called: recorded).name)
    if name == nil { missingPets.insert(recorded) }
    return name.map(command.naming)
  }

  private func report(to output: (Change) -> Void) {
    let happenings = door.happenings
    door.happenings = []
    // The entry latch's decision follows the other's, and when both change at once they make one row.
    var waiting: Change?
    for case (let time, .notice(let notice)) in happenings {
      if case .decided(let decision) = notice {
        waiting.map(output)
        decisions.latch = decision
        tally.decided(decision, at: time.wall)
        waiting = Change(time: time.wall, latch: decision, entry: decisions.entry, isOfLatch: true)
      } else if case .ofEntryLatch(.decided(let decision)) = notice {
        decisions.entry = decision
        if waiting?.time != time.wall {
          waiting.map(output)
          waiting = decisions.latch.map { Change(time: time.wall, latch: $0, isOfLatch: false) }
        }
        waiting?.entry = decision
      }
    }
    waiting.map(output)
    guard keepsAlerts else { return }
    let narrator = Narrator(door: door.door, unit: configuration.settings.unit, now: door.now)
    for case (let time, .notice(let notice)) in happenings {
      let entry = narrator.entry(for: notice)
      if entry.alert != nil { alerts.append((entry, time.wall)) }
    }
  }
}

extension WorldEvent {
  /// The sensor of the doorway that notices this.
  fileprivate var sensor: Fault? {
    switch self {
    case .goOut, .comeIn, .nudge, .knock, .propFlap: .flap
    case .tag: .reader
    case .tagInside: .insideReader
    case .outside: .outside
    case .light, .temperature, .jam, .jamEntry, .release, .reader, .power, .button: nil
    }
  }
}
