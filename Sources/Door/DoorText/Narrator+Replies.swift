import DoorCore
import DoorProtocol
import PlainText
import Timekeeping

extension Narrator {
  public func status(
    problems: [Fault: Problem], access: Status.Access, warnings: [String], alerts: Delivery = Delivery(),
    openAlerts: [Status.OpenAlert] = [], service: Status.Service
  )
    -> Status
  {
    Status(
      door, at: now, unit: unit, why: why(), next: next,
      warnings: petWarnings + warnings + [alerts.problem].compactMap { $0 }, problems: problems,
      access: access, alerts: alerts, openAlerts: openAlerts,
      service: service)
  }

  public func reply(for status: Status, json: Bool, guestAccess: String? = nil) -> Reply {
    let since = clock(door.decidedAt.time(seenFrom: now))
    var fields = [
      Field("latch", status.latch.rawValue), Field("mode", status.mode.rawValue),
      Field("reason", status.reason.rawValue),
      Field("why", status.why), Field("since", since), Field("next", status.next),
      Field("light", status.light.map { String($0) } ?? "--"),
      Field("temperature", status.temperature.map { unit.show($0, degree: "") } ?? "--"),
    ]
    if let keepInOutlook { fields.append(Field("keep-in", keepInOutlook)) }
    if let awayOutlook { fields.append(Field("away", awayOutlook)) }
    if let entryLine { fields.append(Field("entry", entryLine)) }
    if let guestAccess { fields.append(Field("guest", guestAccess)) }
    if !rules.light.sensor.isEnabled { fields.append(Field("unused", "light")) }
    if !rules.temperature.sensor.isEnabled { fields.append(Field("unused", "temperature")) }
    fields += status.faults.map { Field("fault", $0.rawValue) } + status.warnings.map { Field("warning", $0) }
    guard !json else { return Reply(ok: "status", fields: fields, lines: [JSON.text(status)]) }

    func reading(_ text: String?, _ rule: SensorRule) -> String { text ?? (rule.isEnabled ? "unknown" : "not in use") }
    var rows = [
      (
        "Latch",
        status.latch.rawValue
          + (status.latch.position == status.wanted ? "" : " (wanted: \(status.wanted.rawValue))")
      ),
      ("Reason", "\(status.reason.rawValue) (\(status.why)), since \(since)"), ("Next", status.next),
      ("Mode", status.mode.rawValue),
      ("Light", reading(status.light.map { String($0) }, rules.light.sensor)),
      ("Temperature", reading(status.temperature.map { unit.show($0) }, rules.temperature.sensor)),
    ]
    if let entryLine { rows.insert(("Entry latch", entryLine), at: 3) }
    if let awayOutlook { rows.append(("Away", awayOutlook)) }
    if let keepInOutlook { rows.append(("Keep-in", keepInOutlook)) }
    rows += rules.pets.compactMap { pet in indoorOutlook(for: pet).map { ("Indoor", "\(pet.name), \($0)") } }
    if rules.flap.isFitted {
      rows.append(("Pets", members.map { "\($0.pet.name) \(place(of: $0))" }.joined(separator: ", ")))
    }
    if status.alerts.problem == nil { rows.append(("Alerts", status.alerts.summary)) }
    if !status.openAlerts.isEmpty {
      rows.append(("Open alerts", status.openAlerts.map(\.alert.rawValue).joined(separator: ", ")))
    }
    rows += status.faults.map { ("Fault", "\($0.rawValue) (\(status.problems[$0.rawValue] ?? ""))") }
    rows += status.warnings.map { ("Warning", $0) }
    return Reply(ok: "status", fields: fields, lines: rows.map { "\($0):".padded(to: 13) + $1 })
  }

  /// `isDigit`: for the original app's `1`, which must get nothing new unless a pet is known to be at risk.
  public func manualReply(isDigit: Bool = false) -> Reply {
    guard let position = door.manual.position else {
      return Reply(ok: "auto: \(outcome)")
    }
    var reply = Reply(ok: "\(position == .locked ? "lock" : "unlock") by hand; \(manualOutlook)")
    if position == .locked, door.isReleased { reply.warn("the release input keeps the door unlocked") }
    if position == .locked, let warning = shutOutWarning ?? (isDigit ? nil : blindLockWarning) { reply.warn(warning) }
    let keptIn = door.keepIn != nil ? ["every pet"] : door.indoor.pets.map(\.name)
    if position == .unlocked, !keptIn.isEmpty { reply.warn("\(keptIn.listed("and")) can go out meanwhile") }
    if door.isPaused { reply.warn("the latch will move when calibration ends") }
    return reply
  }

  public func petsReply(for status: Status, json: Bool, since start: WallTime? = nil) -> Reply {
    var reply = Reply(ok: "pets", lines: [])
    for member in members {
      let since = clock(member.since.time(seenFrom: now))
      reply.fields.append(Field("pet", member.pet.name))
      if rules.flap.isFitted { reply.fields += [Field("where", member.place.rawValue), Field("since", since)] }
      if !member.isCertain { reply.fields.append(Field("certain", "no")) }
      let indoor = indoorOutlook(for: member.pet)
      if let indoor { reply.fields.append(Field("indoor", indoor)) }
      let whereabouts = rules.flap.isFitted ? "\(place(of: member)) since \(since)" : "not tracked"
      reply.lines.append("\(member.pet.name): \(whereabouts)" + (indoor.map { "; indoor \($0)" } ?? ""))
      if let curfew = status.pets.first(where: { $0.name == member.pet.name })?.curfew {
        reply.fields.append(Field("curfew", curfew))
        reply.lines.append("  curfew \(curfew)")
      }
      for way in waysInLines(of: member.pet) {
        reply.fields.append(Field("way-in", way))
        reply.lines.append("  \(way)")
      }
    }
    if !rules.flap.isFitted { reply.lines.append("Without [flap] switches the door does not track who is home.") }
    let strangers = door.doorway.sensors.tags.unknown.reversed().filter { sighting in
      start.map { now.wall(at: sighting.at) >= $0 } ?? true
    }
    for sighting in strangers {
      reply.fields.append(Field("unknown", sighting.tag))
      reply.lines.append("Unknown tag \(sighting.tag), last read at \(clock(now.wall(at: sighting.at)))")
    }
    if !strangers.isEmpty { reply.lines.append("To name the newest, run: petdoorctl pets add NAME last") }
    if json { reply.lines = [JSON.text(PetList(pets: status.pets, unknown: strangers.map(\.tag)))] }
    return reply
  }

  private struct PetList: Encodable {
    let pets: [Status.PetStatus]
    let unknown: [String]
  }

  private func place(of member: Household.Member) -> String {
    member.place.rawValue + (member.isCertain ? "" : " (a guess)")
  }

  public func reply(listing access: Access) -> Reply {
    let lines = access.phones.map { phone in
      let paired = "\(phone.isInvited ? "invited" : "paired") \(door.zone.local(phone.since).day.iso)"
      return [phone.id, paired, phone.name, role(of: phone, in: access)].compactMap { $0 }.joined(separator: "  ")
    }
    return Reply(ok: "phones", lines: lines.isEmpty ? ["No phone is paired."] : lines)
  }

  public func resetReply(for pet: Pet) -> Reply {
    var reply = Reply(ok: "\(pet.name)'s record of its ways in starts afresh")
    for way in door.waysIn(of: pet).map(Status.WayInStatus.init) {
      if let cure = way.cure(for: pet.name) { reply.warn("\(way.text); \(cure)") }
    }
    if door.doorway.household.member(pet.name)?.mayBeOutside == true, door.wayInDecision?.position == .locked,
      door.hasTrustedWayIn(pet)
    {
      reply.warn("\(pet.name) may be outside, and the door is locked until \(pet.name) asks in")
    }
    return reply
  }

  public func correctionReply(pet name: String, _ place: Whereabouts) -> Reply {
    var reply = Reply(ok: "noted: \(name) is \(place.rawValue)")
    if let (barrier, pets) = door.shutOut, barrier == .hearsay, pets.names.contains(name) {
      reply.warn("a guest's word does not open the door against the owner's rule, so let \(name) in by hand")
    }
    if place == .home, door.cannotWatchFlap {
      reply.warn("until the flap's fault is mended, every pet counts as outside whenever the door is unlocked")
    }
    return reply
  }
}
