import DoorConfig
import DoorCore
import DoorProtocol
import DoorText
import Timekeeping

/// Notices when the status has changed enough to be shown again.
struct StatusChanges {
  /// What is shown as soon as it changes. It is cheap to compare at every step, which a whole status is not.
  private struct KeyFacts: Equatable {
    let latch: LatchState
    let sensed: Position?
    let decision: Decision?
    let manual: Manual
    let keepIn: Period?
    let away: Period?
    let entry: Status.Entry?
    let curfews: [[Curfew.Window]]
    let indoor: IndoorPets
    let problems: [Fault: Problem]
    let pets: [Household.Member]
    let waysIn: [[WayIn]]
    let warnings: [String]
    let access: Status.Access
    let alerts: Delivery
    let open: [Trouble]
    let isPaused: Bool
    let unit: TemperatureUnit
    let celsius: Double?
    let rules: Rules
    let conditions: Status.Conditions
    let curfewChanges: WallTime?
    let callers: [Caller]
    let unknownTags: [String]
  }

  private var shownFacts: KeyFacts?
  private var shownLight: Double?
  private var shownAt: Uptime = .zero

  /// Light wavers, so a small change waits for the next minute.
  private static let lightStep: Double = 10
  private static let lightPatience: Span = .minutes(1)

  mutating func isWorthShowing(
    _ narrator: Narrator, problems: [Fault: Problem], access: (open: Status.Access, warning: String?), alerts: Delivery,
    open: [Trouble]
  ) -> Bool {
    let door = narrator.door
    let facts = KeyFacts(
      latch: door.latch.state(door.rules.latch), sensed: door.latch.sensed, decision: door.decision,
      manual: door.manual, keepIn: door.keepIn, away: door.away?.period, entry: Status.Entry(of: door),
      curfews: door.petCurfews.isEmpty ? [] : door.rules.pets.map { door.petCurfews.windows(of: $0.name) },
      indoor: door.indoor, problems: problems,
      pets: door.doorway.household.members, waysIn: door.rules.pets.map(door.waysIn),
      warnings: narrator.petWarnings + [access.warning].compactMap { $0 },
      access: access.open, alerts: alerts, open: open, isPaused: door.isPaused, unit: narrator.unit,
      celsius: door.weather.temperature.value,
      rules: door.rules, conditions: Status.Conditions(door.weather), curfewChanges: door.curfew.changesAt,
      callers: door.doorway.requests.callers, unknownTags: door.doorway.sensors.tags.unknown.map(\.tag))
    guard facts != shownFacts || hasMoved(light: door.weather.light.value, at: narrator.now.uptime) else {
      return false
    }
    shownFacts = facts
    shownLight = door.weather.light.value
    shownAt = narrator.now.uptime
    return true
  }

  private func hasMoved(light: Double?, at now: Uptime) -> Bool {
    guard let light, let shownLight else { return light != shownLight }
    return abs(light - shownLight) >= Self.lightStep || (light != shownLight && now - shownAt >= Self.lightPatience)
  }
}
