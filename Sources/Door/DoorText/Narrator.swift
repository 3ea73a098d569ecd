import DoorConfig
import DoorCore
import PlainText
import Timekeeping

/// Says in words why the door is as it is, and what will change that.
public struct Narrator {
  public let door: Door
  public let unit: TemperatureUnit
  public let now: Moment

  public init(door: Door, unit: TemperatureUnit, now: Moment) {
    self.door = door
    self.unit = unit
    self.now = now
  }

  var decision: Decision { door.decision ?? Decision(.unlocked, .clear) }
  var rules: Rules { door.rules }
  var members: [Household.Member] { door.doorway.household.members }

  /// The facts behind the reason. `isNew` adds the delay, if one has just run out.
  public func why(isNew: Bool = false) -> String {
    switch decision.reason {
    case .release: "the release input is active"
    case .manual:
      "by hand" + (door.manual.timed.map { ", for \(isNew ? "" : "another ")\(timeLeft(until: $0.endsAt))" } ?? "")
    case .away: whyAway
    case .letIn: whyLettingIn
    case .letOut: "\(door.petBeingLetOut ?? "a pet") wants to go out"
    case .keepIn: "nobody goes out \(keepInOutlook ?? "for now")"
    case .indoorPet: whyIndoorPet
    case .petOutside: "\(whyWaitingForPets); otherwise \(door.reasonToLock?.rawValue ?? "locked")"
    case .curfew:
      door.curfew.lacksClock
        ? "in force before the restart" : "until \(door.curfew.changesAt.map(clock) ?? "further notice")"
    case .cold:
      evidence(
        door.weather.cold, heat, { $0 < rules.temperature.low }, "below \(unit.show(rules.temperature.low))",
        "back at \(unit.show(rules.temperature.coldEnds))", isNew)
    case .hot:
      evidence(
        door.weather.hot, heat, { $0 > rules.temperature.high }, "above \(unit.show(rules.temperature.high))",
        "back at \(unit.show(rules.temperature.hotEnds))", isNew)
    case .dark:
      evidence(
        door.weather.dark, light, { $0 < Double(rules.light.darkBelow) }, "below \(rules.light.darkBelow)",
        "above \(rules.light.lightAbove)", isNew)
    case .sensor: "the \(failedSensors.joined(separator: " and ")) sensor has failed"
    case .selective: "only known tags unlock"
    case .clear: [light, heat].compactMap { $0?.text }.joined(separator: ", ").or("no rule applies")
    }
  }

  public var next: String {
    if door.isPaused, !door.isReleased { return "the rules are paused for calibration" }
    if door.latch.jammedShortOf == decision.position {
      let verb = decision.position == .locked ? "locks" : "unlocks"
      return "\(verb) when the bolt is freed" + (rules.latch.isPulsed ? " and you give lock, unlock or auto" : "")
    }
    if door.latch.actuator == .failed, door.latch.position != decision.position {
      return "\(decision.position == .locked ? "locks" : "unlocks") when the latch can be driven again"
    }
    if door.latch.isWaitingForFlap { return "locks when the flap has settled" }
    switch decision.reason {
    case .release: return "stays unlocked while the release input is active"
    case .manual: return manualOutlook
    case .away: return endOfAway
    case .letIn: return endOfLettingIn
    case .letOut: return "goes back to the rules \(rules.reader.openTime.spoken) after the tag has gone"
    case .petOutside: return endOfWaitingForPets
    case .clear:
      return reasonsToLock.isEmpty ? "stays unlocked" : "locks when " + reasonsToLock.joined(separator: ", or ")
    default:
      let conditions =
        [endOfKeepIn].compactMap { $0 } + conditionsToUnlock + [endOfIndoorRule ?? endOfSelective].compactMap { $0 }
      return "unlocks when " + conditions.joined(separator: " and ") + startOfWaitingInHarshWeather
    }
  }

  private var endOfSelective: String? { door.isSelective && door.entry == nil ? "a known tag is read" : nil }

  /// What `lock` and `unlock` answer.
  public var manualOutlook: String {
    guard let position = door.manual.position else { return "follows the rules" }
    guard let timed = door.manual.timed else {
      return "stays \(position.rawValue) until auto or \(position == .locked ? "unlock" : "lock")"
    }
    func outlasts(_ period: Period?) -> Bool { period.map { $0.endsAt.map { $0 > timed.endsAt } ?? true } ?? false }
    let (isAway, keepsIn) = (outlasts(door.away?.period), outlasts(door.keepIn))
    let after =
      door.manual.nextPosition.map { "\($0.rawValue) by hand" } ?? (isAway ? "away" : keepsIn ? "keep-in" : "auto")
    let time = endOnTheClock(of: timed.period).map { " (\($0))" } ?? ""
    return "goes back to \(after) in \(timeLeft(until: timed.endsAt))\(time)"
  }

  /// In whole seconds, since a moment has always passed between a command and its reply.
  func timeLeft(until end: Uptime) -> String {
    max(end - now.uptime + .milliseconds(500), .seconds(1)).roundedDown(to: .seconds(1)).spoken
  }

  public func clock(_ time: WallTime) -> String { door.zone.brief(time, seenFrom: now.wall) }

  private typealias Measurement = (value: Double, text: String)
  private var light: Measurement? { door.weather.light.value.map { ($0, "light \($0.plain())") } }
  private var heat: Measurement? { door.weather.temperature.value.map { ($0, unit.show($0)) } }

  private var failedSensors: [String] {
    (door.weather.lightHasFailed && rules.light.sensor.onFailure == .lock ? ["light"] : [])
      + (door.weather.temperature.hasFailed && rules.temperature.sensor.onFailure == .lock ? ["temperature"] : [])
  }

  private func evidence(
    _ condition: Condition, _ reading: Measurement?, _ isPast: (Double) -> Bool, _ began: String, _ ends: String,
    _ isNew: Bool
  ) -> String {
    guard let reading else { return "as before the restart; no reading yet" }
    guard isPast(reading.value) else {
      return "\(reading.text), not yet \(ends)\(condition.flipsAt == nil ? "" : " for long enough")"
    }
    return "\(reading.text), \(began)\(isNew ? lasting(condition.heldFor) : "")"
  }

  private func lasting(_ delay: Span) -> String { delay > .zero ? " for \(delay.spoken)" : "" }

  private func countdown(_ conditions: Condition...) -> String {
    conditions.compactMap(\.flipsAt).min().map {
      " (\(max($0 - now.uptime, .seconds(1)).roundedDown(to: .seconds(1)).spoken) to go)"
    } ?? ""
  }

  private var conditionsToUnlock: [String] {
    let weather = door.weather
    let rule = rules.temperature
    var all: [String] = []
    if door.curfew.isActive {
      all.append(
        door.curfew.lacksClock
          ? "the clock is set or five minutes have passed"
          : "the curfew ends" + (door.curfew.changesAt.map { " at \(clock($0))" } ?? ""))
    }
    if weather.cold.isActive {
      all.append("it stays at or above \(unit.show(rule.coldEnds))\(lasting(rule.delay))\(countdown(weather.cold))")
    }
    if weather.hot.isActive {
      all.append("it stays at or below \(unit.show(rule.hotEnds))\(lasting(rule.delay))\(countdown(weather.hot))")
    }
    if weather.dark.isActive, !weather.isDarkTooLong {
      all.append(
        "light stays above \(rules.light.lightAbove)\(lasting(rules.light.lightDelay))\(countdown(weather.dark))")
    }
    return all + failedSensors.map { "the \($0) sensor works again" }
  }

  private var reasonsToLock: [String] {
    let weather = door.weather
    let rule = rules.temperature
    var all: [String] = []
    if rules.light.sensor.isEnabled, rules.light.darkBelow > 0, !weather.lightHasFailed {
      all.append(
        "light stays below \(rules.light.darkBelow)\(lasting(rules.light.darkDelay))\(countdown(weather.dark))")
    }
    if rule.sensor.isEnabled, !weather.temperature.hasFailed {
      all.append(
        "it stays outside \(unit.show(rule.low)) to \(unit.show(rule.high))\(lasting(rule.delay))\(countdown(weather.cold, weather.hot))"
      )
    }
    if let start = door.curfew.changesAt { all.append("the curfew begins at \(clock(start))") }
    for pet in rules.pets {
      guard let watch = door.petCurfews.watch(of: pet.name), let time = watch.changesAt else { continue }
      all.append(watch.isActive ? "\(pet.name) comes home" : "\(pet.name)'s curfew begins at \(clock(time))")
    }
    return all
  }
}

extension String {
  func or(_ fallback: String) -> String { isEmpty ? fallback : self }
}
