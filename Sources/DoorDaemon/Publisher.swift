import DoorConfig
import DoorCore
import DoorDevices
import DoorProtocol
import DoorStore
import DoorText
import LinuxSystem
import Timekeeping

/// Shows the door to everyone who is looking: the LED, systemd, watchers and phones.
final class Publisher {
  /// What is worth telling at once. It is cheap to compare at every step, which a whole status is not.
  private struct Glance: Equatable {
    let latch: LatchState
    let sensed: Position?
    let decision: Decision?
    let manual: Manual
    let problems: [Fault: Problem]
    let pets: [Household.Member]
    let warnings: [String]
    let access: Status.Access
    let isPaused: Bool
    let unit: TemperatureUnit
    let light: LightRule
    let temperature: TemperatureRule
  }

  private unowned let daemon: Daemon
  private var glance: Glance?
  private var shown: (light: Double?, temperature: Double?, at: Uptime) = (nil, nil, .zero)

  /// Light wavers, so a small change waits for the next minute.
  private static let lightStep: Double = 10
  private static let lightPatience: Span = .minutes(1)

  init(daemon: Daemon) { self.daemon = daemon }

  func publish(_ record: LogRecord) {
    guard glance != nil else { return }
    if record.entry.alert != nil { daemon.radio.alert(record.entry.text) }
    let watchers = daemon.control.watchers
    guard !watchers.isEmpty else { return }
    let report = EventReport(record.entry, at: record.time, in: .system)
    send(json: report, text: report.line, to: watchers)
  }

  func update(_ narrator: Narrator, problems: [Fault: Problem]) {
    let door = narrator.door
    let now = narrator.now
    let light = door.weather.light.value
    let temperature = door.weather.temperature.value
    let new = Glance(
      latch: door.latch.state(door.rules.latch), sensed: door.latch.sensed, decision: door.decision,
      manual: door.manual, problems: problems,
      pets: door.doorway.household.members, warnings: narrator.petWarnings, access: daemon.radio.access,
      isPaused: door.isPaused, unit: narrator.unit,
      light: door.rules.light, temperature: door.rules.temperature)
    let before = glance
    glance = new
    daemon.runner.hardware.show(signal(for: new))
    daemon.radio.update(door, hasProblem: !problems.isEmpty)

    let lightMoved =
      light != shown.light
      && (abs((light ?? -100) - (shown.light ?? -100)) >= Self.lightStep
        || now.uptime - shown.at >= Self.lightPatience)
    guard new != before || temperature != shown.temperature || lightMoved else { return }
    shown = (light, temperature, now.uptime)
    let status = daemon.status
    Process.notifySystemd("STATUS=\(status.headline)")
    show(status, to: daemon.control.watchers)
  }

  func show(_ status: Status, to watchers: [ControlSession]) {
    send(json: status, text: status.line(at: .now, in: .system), to: watchers)
  }

  /// Each form is made only if someone wants it, and then once.
  private func send(json value: some Encodable, text: @autoclosure () -> String, to watchers: [ControlSession]) {
    for isJSON in [true, false] {
      let readers = watchers.filter { $0.watchesJSON == isJSON }
      guard !readers.isEmpty else { continue }
      let line = ControlLine.output(isJSON ? JSON.text(value) : text())
      for reader in readers { reader.send([line]) }
    }
  }

  private func signal(for glance: Glance) -> Signal {
    if daemon.radio.pairing.isOpen { return .pairing }
    if !glance.problems.isEmpty { return .fault }
    if glance.decision?.reason == .petOutside { return .waitingForPet }
    return daemon.runner.door.latch.position == .locked ? .locked : .unlocked
  }
}
