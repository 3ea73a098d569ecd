import DoorConfig
import DoorCore
import DoorProtocol
import PlainText
import Timekeeping

/// Sentences about `keep-in`, indoor pets and guests: until when they hold, and what this build cannot do for them.
extension Narrator {
  public func reply(to override: Override) -> Reply {
    var reply: Reply
    switch override.command {
    case .keepIn: reply = keepInReply
    case .endKeepIn: reply = Reply(ok: "keep-in is off: \(outcome)")
    case .indoor(let name, _): reply = indoorReply(for: name)
    case .outdoor(let name): reply = outdoorReply(for: name)
    case .petCurfew(let name, _): reply = curfewReply(for: name)
    case .away: reply = awayReply(petsInDoubt: override.petsInDoubt)
    case .endAway: reply = Reply(ok: "away is off: \(outcome)")
    case .endManual where door.manual.position == nil:
      reply = Reply(ok: "\(override.command.verb.rawValue) is off: \(outcome)")
    case .digit: return manualReply(isDigit: true)
    default: reply = manualReply()
    }
    if override.isShortened { reply.warn("what a guest sets ends within a day, and with the guest's access") }
    return reply
  }

  var outcome: String { "\(decision.reason.rawValue), so the latch should be \(decision.position.rawValue)" }

  /// Nil without an end, or a clock to trust.
  func endOnTheClock(of period: Period) -> String? { now.clockIsTrusted ? period.end(seenFrom: now).map(clock) : nil }

  /// "until 07:00 tomorrow", or without a clock "for 9 h".
  func outlook(of period: Period?) -> String {
    guard let period, let end = period.endsAt else { return "until further notice" }
    // The clock's minutes are too coarse for a few seconds.
    let time = end - now.uptime < .minutes(1) ? nil : endOnTheClock(of: period)
    return time.map { "until \($0)" } ?? "for \(timeLeft(until: end))"
  }

  /// Nil unless `keep-in` is in force.
  var keepInOutlook: String? { door.keepIn.map(outlook) }

  /// Nil for a pet that may go out.
  func indoorOutlook(for pet: Pet) -> String? {
    guard !door.indoor.isInOnlyForCurfew(pet.name) else { return "for its curfew\(endOfCurfew(of: pet, "until"))" }
    return door.indoor.contains(pet.name) ? outlook(of: lastPeriod(of: pet)) : nil
  }

  /// How long a guest has access. Nil for an owner's phone.
  public func visit(of phone: Phone, in access: Access) -> String? {
    phone.isGuest ? outlook(of: access.visit(of: phone)) : nil
  }

  public func role(of phone: Phone, in access: Access) -> String? { visit(of: phone, in: access).map { "guest \($0)" } }

  var whyIndoorPet: String {
    let names = door.indoorPetsAtHome.map(\.name)
    return "\(names.listed("and")) \(names.count == 1 ? "is" : "are") to stay in"
  }

  var endOfKeepIn: String? {
    door.keepIn.map { when($0).map { "keep-in ends \($0)" } ?? "keep-in is ended (keep-in off)" }
  }

  var endOfIndoorRule: String? {
    guard !door.indoorPetsAtHome.isEmpty else { return nil }
    if !door.petsThatCanAskOut.isEmpty { return "\(door.petsThatCanAskOut.map(\.name).listed("or")) is read inside" }
    return door.indoorPetsAtHome.map { pet in
      if door.indoor.isInOnlyForCurfew(pet.name) { return "\(pet.name)'s curfew ends\(endOfCurfew(of: pet, "at"))" }
      return lastPeriod(of: pet).flatMap(when).map { "\(pet.name) may go out again \($0)" }
        ?? "\(pet.name) may go out again (pet \(pet.name) outdoor)"
    }.listed("and")
  }

  func indoorPetOutText(_ pets: Absentees) -> String {
    let isOne = pets.only != nil || (pets.certain.isEmpty && pets.atLeast == 1)
    return "\(pets.are("outside")), and \(isOne ? "is" : "are") meant to stay in"
  }

  /// Nil if it is the config that keeps this pet in.
  private func lastPeriod(of pet: Pet) -> Period? {
    door.indoor.isKeptInByFile(pet) ? nil : door.indoor.period(of: pet.name)
  }

  private func endOfCurfew(of pet: Pet, _ preposition: String) -> String {
    door.petCurfews.watch(of: pet.name)?.changesAt.map { " \(preposition) \(clock($0))" } ?? ""
  }

  private func outdoorReply(for name: String) -> Reply {
    guard let pet = door.indoor.pets.first(where: { $0.name == name }), let outlook = indoorOutlook(for: pet) else {
      return Reply(ok: "\(name) is not an indoor pet now")
    }
    var reply = Reply(ok: "\(name) may go out outside its curfew")
    reply.warn("\(name) stays in \(outlook); to let it out now, give unlock 10m")
    return reply
  }

  private func curfewReply(for name: String) -> Reply {
    let windows = door.petCurfews.windows(of: name)
    guard !windows.isEmpty else { return Reply(ok: "\(name) has no curfew of its own now") }
    var reply = Reply(ok: "\(name) stays in \(WindowSyntax.show(windows))")
    for warning in rules.warnings(forCurfewOf: name) { reply.warn(warning) }
    if !now.clockIsTrusted { reply.warn("the clock is not known to be right, so curfews are suspended") }
    return reply
  }

  func when(_ period: Period) -> String? {
    endOnTheClock(of: period).map { "at \($0)" } ?? period.endsAt.map { "in \(timeLeft(until: $0))" }
  }

  private var keepInReply: Reply {
    var reply = Reply(ok: "keep-in \(keepInOutlook ?? "has ended")")
    if rules.isBlindToPets {
      reply.warn("this door has no way to notice a pet, so it cannot let one home; one that is outside is shut out")
    }
    for warning in limits + obstacles { reply.warn(warning) }
    return reply
  }

  private func indoorReply(for name: String) -> Reply {
    guard let pet = door.indoor.pets.first(where: { $0.name == name }), let outlook = indoorOutlook(for: pet) else {
      return Reply(ok: "\(name) is not an indoor pet now")
    }
    var reply = Reply(ok: "\(name) stays in \(outlook)")
    if door.indoor.isKeptInByFile(pet), door.indoor.period(of: name)?.endsAt != nil {
      reply.warn("the config says indoor = yes for \(name), so that does not end by itself")
    }
    if let warning = rules.warning(forIndoorPets: door.indoor.keptByOrder.map(\.name)) { reply.warn(warning) }
    for warning in rules.othersKeptIn(with: door.indoor.pets.map(\.name)) { reply.warn(warning) }
    for other in door.petsWithNoWayBack where !door.hasTrustedWayIn(other) && !rules.waysIn(of: other).isEmpty {
      reply.warn(whyNotLetOut(other))
    }
    if !door.petsThatCanAskOut.isEmpty, pet.tag == nil {
      reply.warn("\(name) has no tag, so the door cannot tell when it is at the flap as another pet is let out")
    }
    if door.manual.position == .unlocked { reply.warn("the door is unlocked by hand, and \(manualOutlook)") }
    for warning in limits + obstacles { reply.warn(warning) }
    return reply
  }

  /// How a pet could still get out of this build, or fail to get home.
  private var limits: [String] {
    guard rules.latch.blocks == .both, !rules.isBlindToPets else { return [] }
    let hasSensor = !door.waysIn(of: nil).isEmpty
    let tagged = rules.pets.filter { rules.waysIn(of: $0).contains(.tag) }
    var all: [String] = []
    if hasSensor {
      all.append("the outside sensor unlocks for any animal, even with every pet home, and a pet can slip out then")
    } else if !tagged.isEmpty {
      all.append("a pet can slip out while another is let in")
    }
    if !tagged.isEmpty, rules.reader.side == .both, !rules.flap.isFitted {
      all.append("the reader cannot tell the two sides apart, so a tag unlocks the door from indoors too")
    }
    let waitedFor = rules.pets.filter { !door.hasTrustedWayIn($0) }.map(\.name)
    if rules.flap.isFitted, !waitedFor.isEmpty, decision.reason != .petOutside {
      let others = rules.pets.count > 1 ? ", and the others can leave then" : ""
      all.append("the door stays open while \(waitedFor.listed("or")) is outside\(others)")
    }
    let unable = rules.pets.filter { door.waysIn(of: $0).isEmpty }.map(\.name)
    if !unable.isEmpty {
      let how = rules.flap.isFitted ? " after leaving by another way than the flap" : ""
      all.append("with no way to ask in, \(unable.listed("or")) cannot be let home\(how)")
    }
    return all
  }

  private var shutOutInHarshWeather: String? {
    let outside = door.petsBehindTheBolt
    return outside.isEmpty
      ? nil : "\(outside.are("outside in the \(harshWeather)")), and the door will open only if asked"
  }

  /// What keeps the door from locking just now.
  private var obstacles: [String] {
    var all: [String] = []
    if decision.reason == .petOutside {
      all.append("\(whyWaitingForPets), so the door is open; it \(endOfWaitingForPets)")
    }
    if door.weather.isHarsh, decision.position == .locked, door.waitsForWeatherFrom == nil,
      let outside = shutOutInHarshWeather
    {
      all.append(outside)
    }
    if door.away != nil { all.append("away is on, and comes first; end it with away off") }
    if door.isReleased { all.append("the release input keeps the door unlocked") }
    if door.latch.isJammed { all.append("the bolt is jammed") }
    if door.isPaused { all.append("the latch will move when calibration ends") }
    return all
  }
}
