import DoorCore
import DoorProtocol
import DoorText
import LinuxSystem
import PlainText
import Timekeeping

/// A command that changes something moves the latch first, is stored next, and is acknowledged last.
extension DoorService: CommandHandler {
  public func handle(_ typed: Command, from origin: Origin, for client: any Client) {
    calibration.noteCommand(from: client)
    func refuse(because reason: String) {
      logRefusal(of: typed, from: origin, because: reason)
      var reply = Reply(refused: reason)
      reply.isForbidden = true
      client.finish(reply)
    }
    guard let sender = access.sender(from: origin, under: settings, at: scheduler.now) else {
      return refuse(because: Self.accessHasEnded)
    }
    // Each use of `runner.door` copies the door, and the latch is waiting.
    let door = runner.door
    let command = sender.meaning(of: typed, on: door)
    if let reason = sender.refusal(of: typed, on: door) ?? refusal(ofChange: command, from: origin) {
      return refuse(because: reason)
    }
    do {
      try carryOut(command, from: sender, for: client)
    } catch {
      client.finish(Reply(refused: "\(error)"))
    }
  }

  public func clientLeft(_ client: any Client) {
    watchers.remove(client)
    webClients.removeAll { $0.client === client }
    outbox.remove(client)
    matchPaceToAudience()
    pairing.cancel(ifOpenFor: client)
    calibration.end(ifHeldBy: client)
    if archiveClient === client { archiveClientLeft() }
  }

  private func carryOut(_ command: Command, from sender: Sender, for client: any Client) throws {
    let origin = sender.origin
    switch command {
    case .status(let json):
      runner.sampleIfStale()
      guard sender.role != .stranger else { return client.finish(narrator.replyToStranger(for: status)) }
      let status = status.shown(to: sender)
      guard !json || !origin.isOverBluetooth else { return client.finish(Reply(ok: "status", json: status)) }
      let guest = if case .phone(let phone) = origin { narrator.visit(of: phone, in: access) } else { String?.none }
      client.finish(narrator.reply(for: status, json: json, guestAccess: guest))
    case .me:
      client.finish(Reply(ok: "me", json: SenderReport(sender, in: access, on: runner.door, at: runner.now)))
    case .roster(let edit):
      acknowledge(try changeRoster(edit, from: origin), to: client)
    case .manual, .digit, .endManual, .keepIn, .endKeepIn, .away, .endAway, .indoor, .outdoor, .petCurfew:
      guard let override = try Override(command, by: sender, on: runner.door, at: runner.now) else { return }
      acknowledge(apply(override, from: sender), to: client)
    case .get(let name):
      client.finish(try configuration.reply(get: name) { sender.refusal(toShow: $0) == nil })
    case .set(let name, let value):
      acknowledge(try set(name, to: value, from: origin), to: client)
    case .pets(let json):
      client.finish(narrator.petsReply(for: status, json: json, since: sender.historyBegins))
    case .pet(let typed, let place):
      acknowledge(correct(try settings.rules.trackedPet(called: typed).name, to: place, from: sender), to: client)
    case .resetRecord(let typed):
      let pet = try settings.rules.measuredPet(called: typed)
      runner.tell(.recordReset(pet: pet.name)) {
        logChange(.resetRecord(pet.name), from: origin, tracedAs: .resetRecord(pet.name))
      }
      acknowledge(narrator.resetReply(for: pet), to: client)
    case .history(let since, let form, let pet):
      let report = HistoryReport(
        history: store.history, narrator: narrator, earliest: sender.historyBegins, client: client)
      if let pet {
        try report.send(form, ofPet: pet, since: since, isBrief: origin.isOverBluetooth)
      } else if origin.isOverBluetooth {
        report.sendLatest(json: form == .json)
      } else {
        try report.send(form, since: since)
      }
    case .stats(let since, let form):
      let report = HistoryReport(
        history: store.history, narrator: narrator, earliest: sender.historyBegins, client: client)
      try report.sendStats(since: since, form, isBrief: origin.isOverBluetooth)
    case .archive(let step):
      archive(step, for: client)
    case .watch(let json):
      runner.sampleIfStale()
      watchers.add(client, from: sender, json: json, showing: status, at: runner.now.wall)
      matchPaceToAudience()
    case .sim(let event):
      guard let simulation else { throw InputError("this door is real; sim needs petdoord --simulate") }
      try simulation.apply(event)
      runner.sampleNow()
      client.finish(Reply(ok: "sim", lines: []))
    case .pair(let invitation):
      try pairing.open(
        invitation.settled(on: runner.door, at: runner.now), for: client, from: origin, settings: settings.bluetooth,
        bluetooth: bluetooth, access: access)
    case .invite(let invitation):
      acknowledge(try invite(invitation, from: origin), to: client)
    case .phones(let json):
      let phones = access.phones.map { PhoneReport($0, in: access, zone: runner.door.zone, at: runner.now) }
      client.finish(json ? Reply(ok: "phones", json: phones) : narrator.reply(listing: access))
    case .forget(let phone):
      acknowledge(try forget(phone, from: origin), to: client)
    case .help(let verb):
      client.finish(Help.about(verb))
    case .pause:
      try calibration.begin(for: client, from: origin)
      client.finish(Reply(ok: "paused", lines: []))
    case .jog(let angle, let isEntry):
      try calibration.jog(to: angle, ofEntryLatch: isEntry, for: client)
    case .reload:
      reload(then: client.finish)
    case .viaMQTT(let mayUnlock):
      client.become(origin.viaMQTT(mayUnlock: mayUnlock))
      client.finish(Reply(ok: "mqtt", lines: []))
    case .viaToken(let token):
      client.finish(logIn(client, with: Token(shown: token)))
    case .alerts:
      openOutbox()
      outbox.add(reader: client)
    case .testAlerts:
      try outbox.test(for: client)
    case .subscribe:
      client.finish(Reply(ok: "subscribe", lines: [try outbox.topic()]))
    case .press(let code):
      guard shutdown == nil else { throw InputError(Shutdown.refusal) }
      acknowledge(try press(code), to: client)
    case .report(let report):
      outbox.take(report)
      refreshSoon()
      client.finish(Reply(ok: "report", lines: []))
    }
  }

  private func refusal(ofChange command: Command, from origin: Origin) -> String? {
    guard command.change != nil else { return nil }
    if shutdown != nil { return Shutdown.refusal }
    let isAllowed = origin.isLocal || changeLimit.allows(command, on: runner.door, at: scheduler.now)
    return isAllowed ? nil : "too many changes; wait half a minute"
  }

  private func acknowledge(_ reply: Reply, to client: any Client) {
    store.whenStored { problem in
      client.finish(problem.map { Reply(refused: "done, but not stored, so a restart would undo it: \($0)") } ?? reply)
    }
  }

  private func apply(_ override: Override, from sender: Sender) -> Reply {
    runner.tell(all: override.events) {
      if override.command.verb != .pet, sender.setter == .owner { store.forgetDamage() }
      logChange(override.command, from: sender.origin, tracedAs: override.plain)
    }
    return sender.role == .stranger ? narrator.replyToStrangersDigit : narrator.reply(to: override)
  }

  private func correct(_ name: String, to place: Whereabouts, from sender: Sender) -> Reply {
    let isHearsay = sender.role == .guest && place == .out
    let addsNothing = isHearsay && runner.door.doorway.household.member(name)?.mayBeOutside == true
    runner.tell(isHearsay ? .hearsay(pet: name) : .correction(pet: name, place)) {
      // A trace's commands are an owner's. What a guest has said is in the state that is recorded next.
      logChange(.pet(name, place), from: sender.origin, tracedAs: isHearsay ? nil : .pet(name, place))
    }
    return addsNothing
      ? Reply(ok: "noted: \(name) already counts as outside") : narrator.correctionReply(pet: name, place)
  }

  private func set(_ name: String, to value: String?, from origin: Origin) throws -> Reply {
    runner.sampleIfStale()
    var changed = configuration
    let key = try changed.set(name, to: value, light: status.light.map(Double.init))
    // It stays out of traces, where it would override the settings being tried.
    logChange(.set(key.name, to: value.map { _ in key.show(changed.settings) }), from: origin, tracedAs: nil)
    apply(changed)
    var reply = Reply(ok: changed.line(for: key), lines: [changed.line(for: key)])
    if key.section == "light", let warning = settings.neverDark { reply.warn(warning) }
    if key.section == "temperature", let warning = settings.limitInWrongUnit { reply.warn(warning) }
    if key.section == "curfew", let warning = settings.placeFarFromZone(runner.door.zone, at: runner.now.wall) {
      reply.warn(warning)
    }
    return reply
  }

  func logChange(_ command: Command, from origin: Origin, tracedAs trace: Command?) {
    guard let change = command.change else { return }
    let text = "Command from \(origin.name): \(change)"
    log.add(LogEntry(.command, text, priority: .notice, origin: origin.name, trace: trace?.change))
  }

  private func logRefusal(of command: Command, from origin: Origin, because reason: String) {
    guard let change = command.change, changeLimit.mayLogRefusal(at: scheduler.now) else { return }
    let text = "Refused from \(origin.name): \(change) (\(reason))"
    log.add(LogEntry(.command, text, priority: .warning, origin: origin.name))
  }
}
