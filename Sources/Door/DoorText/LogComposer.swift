import DoorCore
import DoorProtocol
import Timekeeping

/// Decides which lines go into the log: one for each thing that happens, and none for what has been said already.
public struct LogComposer {
  /// A decision waits for the bolt, so that "Locked" is never said too soon.
  private var untold: (confirmed: LogEntry, unconfirmed: LogEntry)?
  private var toldCauses: [Fault: Set<String>] = [:]
  private var latestCauses: [Fault: (text: String, since: Uptime)] = [:]
  private var wasReleased: Bool = false
  private var animalWasAtDoor: Bool = false
  private var outsideWasActive: Bool = false
  private var outsideLastActive: Uptime?

  /// A fault whose cause keeps changing must not fill the journal.
  private static let mostCauses: Int = 4
  /// A device that comes back passes through other causes, such as a permission that udev has yet to give.
  private static let furtherCauseDelay: Span = .seconds(10)

  public init() {}

  public mutating func entries(for notices: [Notice], problems: [Fault: Problem], narrator: Narrator) -> [LogEntry] {
    var entries: [LogEntry] = visit(to: narrator.door.doorway, at: narrator.now.uptime).map { [$0] } ?? []
    var later: [LogEntry] = []
    for notice in notices {
      switch notice {
      case .decided:
        entries += flush()
        untold = narrator.decisionEntries
      case .confirmed where untold != nil && narrator.door.latch.sensed != nil:
        break
      case .jammed, .waitingForFlap, .confirmed:
        later.append(narrator.entry(for: notice))
      default:
        entries.append(narrator.entry(for: notice))
      }
    }
    let door = narrator.door
    if door.isReleased != wasReleased {
      wasReleased = door.isReleased
      entries.append(
        LogEntry(
          .command, "The release input is \(wasReleased ? "active" : "clear")", priority: .warning, origin: "release",
          trace: "release \(wasReleased ? "on" : "off")"))
    }
    let state = door.latch.state(door.rules.latch)
    if let waiting = untold, state != .moving, door.latch.isSettled || (door.latch.isJammed && !later.isEmpty) {
      entries.append(
        state.position == waiting.confirmed.decision?.position ? waiting.confirmed : waiting.unconfirmed)
      untold = nil
    }
    entries += later
    return entries + changes(in: problems, at: narrator.now.uptime, alreadyTold: entries.compactMap(\.fault))
  }

  /// Gives up waiting for the bolt.
  public mutating func flush() -> [LogEntry] {
    defer { untold = nil }
    return untold.map { [$0.unconfirmed] } ?? []
  }

  /// A motion sensor goes on and off all through a visit, so only its start and its end are told.
  private mutating func visit(to doorway: Doorway, at now: Uptime) -> LogEntry? {
    if doorway.sensors.outsideIsActive || outsideWasActive { outsideLastActive = now }
    outsideWasActive = doorway.sensors.outsideIsActive
    guard doorway.requests.callers.contains(.animal) != animalWasAtDoor else { return nil }
    animalWasAtDoor.toggle()
    if animalWasAtDoor { return LogEntry(.outside, "An animal is at the door", trace: "outside on") }
    var entry = LogEntry(.outside, "The animal has gone from the door", trace: "outside off")
    if let outsideLastActive { entry.age = now - outsideLastActive }
    return entry
  }

  private mutating func changes(in problems: [Fault: Problem], at now: Uptime, alreadyTold: [Fault]) -> [LogEntry] {
    guard !problems.isEmpty || !toldCauses.isEmpty else { return [] }
    return Fault.allCases.compactMap { fault in
      guard let cause = problems[fault]?.description else {
        return toldCauses.removeValue(forKey: fault).map { _ in Narrator.entry(forEndOf: fault) }
      }
      let since = latestCauses[fault].flatMap { $0.text == cause ? $0.since : nil } ?? now
      latestCauses[fault] = (cause, since)
      let told = toldCauses[fault, default: []]
      // A bad config is the answer to a reload, which someone is waiting for.
      let isDue = told.isEmpty || fault == .config || now - since >= Self.furtherCauseDelay
      guard told.count < Self.mostCauses, !told.contains(cause), isDue || alreadyTold.contains(fault) else {
        return nil
      }
      toldCauses[fault] = told.union([cause])
      return alreadyTold.contains(fault) ? nil : Narrator.entry(forFault: fault, cause)
    }
  }
}
