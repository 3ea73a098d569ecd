import DoorProtocol
import DoorText
import PlainText
import Timekeeping

/// Carries out commands from every origin. One that changes something moves the latch first, is stored
/// next, and is acknowledged last.
final class CommandDesk {
  private unowned let daemon: Daemon
  private lazy var workbench: Workbench = Workbench(daemon: daemon)
  /// Shared by phones and MQTT, so that a flood cannot wear out the servo or the SD card.
  private var wear: TokenBucket = TokenBucket(burst: 100, thenEvery: .seconds(30))
  private var refusalsLogged: TokenBucket = TokenBucket(burst: 5, thenEvery: .minutes(5))

  init(daemon: Daemon) { self.daemon = daemon }

  func serve(_ line: String, in session: ControlSession) {
    let command: Command
    do {
      command = try Command(line)
    } catch {
      return session.finish(Reply(refused: "\(error)", as: .usage))
    }
    let origin: Origin = session.isMQTT ? .mqtt(mayUnlock: daemon.settings.mqtt.allowsUnlock) : .user(session.user)
    if let refusal = refusal(of: command, from: origin, isDigit: false) { return session.finish(refusal) }
    switch command {
    case .watch(let json):
      daemon.runner.sampleIfStale()
      session.watchesJSON = json
      daemon.publisher.show(daemon.status, to: [session])
      // Now that it is watched, the door ticks sooner.
      daemon.runner.sampleIfStale()
    case .history(let since, let form):
      HistoryReport(daemon: daemon, session: session).send(form, since: since)
    case .viaMQTT:
      session.isMQTT = true
      session.finish(Reply(ok: "mqtt", lines: []))
    case .pair: daemon.radio.pairing.open(for: session)
    case .pause: workbench.pause(for: session)
    case .jog(let angle): workbench.jog(to: angle, for: session)
    case .reload:
      daemon.reload { session.finish($0.map { Reply(refused: $0, as: .badConfiguration) } ?? Reply(ok: "reloaded")) }
    default: carryOut(command, from: origin, isDigit: false, then: session.finish)
    }
  }

  func perform(_ command: Command, from origin: Origin, isDigit: Bool, then finish: @escaping (Reply) -> Void) {
    if let refusal = refusal(of: command, from: origin, isDigit: isDigit) { return finish(refusal) }
    carryOut(command, from: origin, isDigit: isDigit, then: finish)
  }

  private func refusal(of command: Command, from origin: Origin, isDigit: Bool) -> Reply? {
    var reason = origin.refusal(of: command, isDigit: isDigit, manual: daemon.runner.door.manual.position)
    guard command.isChange else { return reason.map { Reply(refused: $0) } }
    if daemon.shutdown != nil { reason = reason ?? "the door is stopping" }
    if reason == nil, !origin.isLocal, !wear.take(at: daemon.loop.now), !liftsLock(command) {
      reason = "too many changes; wait half a minute"
    }
    guard let reason else { return nil }
    if refusalsLogged.take(at: daemon.loop.now) {
      daemon.record(
        LogEntry(
          .command, "Refused from \(origin.name): \(command.change ?? "") (\(reason))", priority: .warning,
          origin: origin.name))
    }
    return Reply(refused: reason)
  }

  /// Never refused for wear: someone else's flood must not keep a pet out.
  private func liftsLock(_ command: Command) -> Bool {
    guard case .manual(let position, let duration) = command else { return false }
    let door = daemon.runner.door
    if position == nil { return door.manual.position == .locked }
    return position == .unlocked && door.decision?.position == .locked && duration ?? .minutes(1) >= .minutes(1)
  }

  private func carryOut(_ command: Command, from origin: Origin, isDigit: Bool, then finish: @escaping (Reply) -> Void)
  {
    do {
      guard let reply = try change(command, from: origin, isDigit: isDigit) else {
        return finish(try answer(command, from: origin))
      }
      daemon.keeper.whenStored { problem in
        finish(problem.map { Reply(refused: "done, but not stored, so a restart would undo it: \($0)") } ?? reply)
      }
    } catch {
      finish(Reply(refused: "\(error)"))
    }
  }

  private func answer(_ command: Command, from origin: Origin) throws -> Reply {
    switch command {
    case .status(let json):
      daemon.runner.sampleIfStale()
      return daemon.narrator.reply(for: daemon.status, json: json)
    case .pets(let json):
      return daemon.narrator.petsReply(for: daemon.status, json: json)
    case .get(let name):
      return try daemon.configuration.reply(get: name, showsWiring: origin.isLocal)
    case .help:
      return Usage.reply
    case .phones:
      return daemon.radio.pairing.list
    case .history:
      let narrator = daemon.narrator
      return Reply(
        ok: "history",
        fields: daemon.history.recent.map { Field("event", "\(narrator.clock($0.time)) \($0.entry.text)") })
    case .sim(let event):
      guard let simulation = daemon.simulation else {
        throw InputError("this door is real; sim needs petdoord --simulate")
      }
      try simulation.apply(event)
      daemon.runner.sampleNow()
      return Reply(ok: "sim", lines: [])
    default:
      throw InputError("that works only in petdoorctl")
    }
  }

  /// Nil for a command that changes nothing.
  private func change(_ command: Command, from origin: Origin, isDigit: Bool) throws -> Reply? {
    switch command {
    case .manual(let position, let duration):
      daemon.runner.tell(.manual(position, duration: duration)) { [self] in
        daemon.keeper.forgetDamage()
        log(command, from: origin, isTraced: true)
      }
      return daemon.narrator.manualReply(isDigit: isDigit)
    case .pet(let typed, let place):
      let name = try daemon.settings.rules.pet(called: typed).name
      daemon.runner.tell(.correction(pet: name, place)) { self.log(.pet(name, place), from: origin, isTraced: true) }
      var reply = Reply(ok: "noted: \(name) is \(place.rawValue)")
      if place == .home, daemon.runner.door.cannotWatchFlap {
        reply.warn("until the flap's fault is mended, every pet counts as outside whenever the door is unlocked")
      }
      return reply
    case .set(let name, let value):
      return try set(name, to: value, from: origin)
    case .forget(let address):
      let reply = try daemon.radio.pairing.forget(address)
      log(command, from: origin)
      return reply
    default:
      return nil
    }
  }

  private func set(_ name: String, to value: String?, from origin: Origin) throws -> Reply {
    daemon.runner.sampleIfStale()
    var configuration = daemon.configuration
    let key = try configuration.set(name, to: value, light: daemon.status.light.map(Double.init))
    log(.set(key.name, to: value.map { _ in key.show(configuration.settings) }), from: origin)
    daemon.apply(configuration)
    return Reply(ok: configuration.line(for: key), lines: [configuration.line(for: key)])
  }

  /// `set` stays out of traces, where it would override the settings being tried.
  private func log(_ command: Command, from origin: Origin, isTraced: Bool = false) {
    let change = command.change ?? ""
    daemon.record(
      LogEntry(
        .command, "Command from \(origin.name): \(change)", priority: .notice, origin: origin.name,
        trace: isTraced ? change : nil))
  }
}
