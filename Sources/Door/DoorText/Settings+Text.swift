import DoorConfig
import DoorProtocol

extension Configuration {
  /// What `get` answers. Wiring and access are listed only to someone on the Pi itself.
  public func reply(get name: String?, listing isShown: (Key<Settings>) -> Bool) throws -> Reply {
    guard let name else {
      let lines = Key.all.filter(isShown).map(line)
      return Reply(ok: "get", fields: lines.map { Field("setting", $0) }, lines: lines)
    }
    let key = try Key.named(name)
    let value = key.show(settings)
    var reply = Reply(
      ok: key.name, fields: [Field("value", value), Field("from", source(of: key).rawValue)], lines: [value])
    reply.notes =
      switch source(of: key) {
      case .default: ["(default)"]
      case .file: ["(from the file)"]
      case .set: ["(set by command)"]
      }
    return reply
  }

  public func line(for key: Key<Settings>) -> String {
    "\(key.name) = \(key.show(settings)) (\(source(of: key).rawValue))"
  }
}

extension Settings {
  /// For the start of the journal.
  public var summary: String {
    let light = rules.light
    let heat = rules.temperature
    var parts: [String] = []
    if light.sensor.isEnabled { parts.append("dark below \(light.darkBelow), light above \(light.lightAbove)") }
    if heat.sensor.isEnabled { parts.append("open from \(unit.show(heat.low)) to \(unit.show(heat.high))") }
    if !rules.curfew.windows.isEmpty, let key = try? Key.named("curfew.window") {
      parts.append("curfew \(key.show(self))")
    }
    for (_, fault, rule, wiring) in latches {
      let angles = "servo locked at \(wiring.servo.lockedAngle)°, unlocked at \(wiring.servo.unlockedAngle)°"
      let name = fault == .latch ? "" : "entry "
      parts.append(name + (rule.driver == .servo ? angles : "relay in \(rule.relayMode.rawValue) mode"))
    }
    if !rules.pets.isEmpty { parts.append("pets: " + rules.pets.map(\.name).joined(separator: ", ")) }
    return parts.joined(separator: "; ")
  }
}

extension WebSettings {
  /// What a phone shows when it first opens an invitation, and what to do then.
  public var firstVisit: [String] {
    guard usesOwnCertificate else { return [] }
    return [
      "The first time, the phone says that the connection is not private, because the door made its own certificate.",
      "  On an iPhone, tap Show Details, then \"visit this website\". On Android, tap Advanced, then Proceed.",
      "  To be sure that it is the door's, compare its fingerprint with: journalctl -u petdoor-web -g fingerprint",
      "Then choose Add to Home Screen. If an iPhone offers Open as Web App, switch that off.",
    ]
  }
}
