import DoorCore
import DoorProtocol
import DoorText
import LinuxSystem
import PlainText
import Timekeeping

/// A command that changes something moves the latch first, is stored next, and is acknowledged last.
extension DoorService: CommandHandler {
  public func handle(_ command: Command, from origin: Origin, for client: any Client) {
    calibration.noteCommand(from: client)
    if let reason = refusal(of: command, from: origin) {
      logRefusal(of: command, from: origin, because: reason)
      var reply = Reply(refused: reason)
      reply.isForbidden = true
      return client.finish(reply)
    }
    do {
      try carryOut(command, from: origin, for: client)
    } catch {
      client.finish(Reply(refused: "\(error)"))
    }
  }

  public func clientLeft(_ client: any Client) {
    watchers.remove(client)
    outbox.remove(client)
    matchPaceToAudience()
    pairing.cancel(ifOpenFor: client)
    calibration.end(ifHeldBy: client)
  }

  private func carryOut(_ command: Command, from origin: Origin, for client: any Client) throws {
    switch command {
    case .status(let json):
      runner.sampleIfStale()
      client.finish(narrator.reply(for: status, json: json, to: origin))
    case .manual, .digit, .keepIn, .endKeepIn, .indoor, .outdoor:
      guard let override = try Override(command, by: origin.setter, on: runner.door, at: runner.now) else { return }
      acknowledge(apply(override, from: origin), to: client)
    case .get(let name):
      client.finish(try configuration.reply(get: name, showsWiring: origin.isLocal))
    case .set(let name, let value):
      acknowledge(try set(name, to: value, from: origin), to: client)
    case .pets(let json):
      client.finish(narrator.petsReply(for: status, json: json))
    case .pet(let typed, let place):
      let name = try settings.rules.trackedPet(called: typed).name
      runner.tell(.correction(pet: name, place)) {
        logChange(.pet(name, place), from: origin, tracedAs: .pet(name, place))
      }
      acknowledge(narrator.correctionReply(pet: name, place), to: client)
    case .resetRecord(let typed):
      let pet = try settings.rules.measuredPet(called: typed)
      runner.tell(.recordReset(pet: pet.name)) {
        logChange(.resetRecord(pet.name), from: origin, tracedAs: .resetRecord(pet.name))
      }
      acknowledge(narrator.resetReply(for: pet), to: client)
    case .history(let since, let form, let pet):
      let report = HistoryReport(history: store.history, narrator: narrator, client: client)
      if let pet {
        try report.send(form, ofPet: pet, since: since, isBrief: origin.isOverBluetooth)
      } else if origin.isOverBluetooth {
        report.sendLatest()
      } else {
        try report.send(form, since: since)
      }
    case .stats(let since, let json):
      let report = HistoryReport(history: store.history, narrator: narrator, client: client)
      try report.sendStats(since: since, json: json, isBrief: origin.isOverBluetooth)
    case .archive(let step):
      archive(step, then: client.finish)
    case .watch(let json):
      runner.sampleIfStale()
      watchers.add(client, from: origin, json: json, showing: status, at: runner.now.wall)
      matchPaceToAudience()
    case .sim(let event):
      guard let simulation else { throw InputError("this door is real; sim needs petdoord --simulate") }
      try simulation.apply(event)
      runner.sampleNow()
      client.finish(Reply(ok: "sim", lines: []))
    case .pair(let invitation):
      try pairing.open(invitation, for: client, from: origin, settings: settings.bluetooth, bluetooth: bluetooth)
    case .invite(let invitation):
      acknowledge(try invite(invitation, from: origin), to: client)
    case .phones:
      client.finish(narrator.reply(listing: store.state.phones))
    case .forget(let phone):
      acknowledge(try forget(phone, from: origin), to: client)
    case .help(let verb):
      client.finish(Help.about(verb))
    case .pause:
      try calibration.begin(for: client, from: origin)
      client.finish(Reply(ok: "paused", lines: []))
    case .jog(let angle):
      try calibration.jog(to: angle, for: client)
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
    case .press(let code):
      guard shutdown == nil else { throw InputError(Shutdown.refusal) }
      acknowledge(try press(code), to: client)
    case .report(let report):
      outbox.take(report)
      refreshSoon()
      client.finish(Reply(ok: "report", lines: []))
    }
  }

  private func refusal(of command: Command, from origin: Origin) -> String? {
    if isRevoked(origin) { return Self.wrongToken }
    let rights = Rights(
      strangers: strangers, mqttMayUnlock: settings.mqtt.allowsUnlock, mode: Mode(runner.door.manual.position))
    if let reason = rights.refusal(of: command, from: origin, on: runner.door) { return reason }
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

  private func apply(_ override: Override, from origin: Origin) -> Reply {
    runner.tell(all: override.events) {
      if override.command.verb != .pet { store.forgetDamage() }
      logChange(override.command, from: origin, tracedAs: override.plain)
    }
    return narrator.reply(to: override)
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
    return reply
  }

  private func forget(_ phone: String?, from origin: Origin) throws -> Reply {
    let gone = try pairing.forget(phone)
    sendAway(gone)
    logChange(.forget(phone == nil ? nil : gone.first?.label), from: origin, tracedAs: nil)
    runner.tell(all: gone.map { .guest(id: $0.address, nil) })
    var reply = Reply(ok: gone.isEmpty ? "no phone was paired" : "forgot \(gone.map(\.label).joined(separator: ", "))")
    if store.state.phones.isEmpty, access == .paired { reply.warn("no phone can use the door until one is paired") }
    return reply
  }

  private func logChange(_ command: Command, from origin: Origin, tracedAs trace: Command?) {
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
