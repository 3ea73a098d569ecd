import PlainText

/// One line of `help`.
public struct Usage: Sendable {
  public enum Place: Sendable {
    case everywhere, terminal
    /// For `calibrate` and the MQTT bridge; not listed.
    case programs
  }

  public let synopsis: String
  public let meaning: String
  public let place: Place

  private init(_ synopsis: String, _ meaning: String, _ place: Place = .everywhere) {
    self.synopsis = synopsis
    self.meaning = meaning
    self.place = place
  }

  public var verb: String { String(synopsis.prefix { $0 != " " }) }

  public static let all: [Usage] = [
    Usage("status [--json]", "the latch, why, and what will change it"),
    Usage("lock [DURATION]", "lock by hand, until auto or for that long"),
    Usage("unlock [DURATION]", "unlock by hand, until auto or for that long"),
    Usage("auto", "back to the rules"),
    Usage("get [SECTION.KEY]", "settings, and where each comes from"),
    Usage("set SECTION.KEY VALUE", "change a rule"),
    Usage("reset SECTION.KEY", "back to the file's value"),
    Usage("pets [--json]", "who is where, and unknown tags"),
    Usage("pet NAME home|out", "correct where a pet is"),
    Usage("history [--since DURATION] [--json|--trace]", "what has happened"),
    Usage("watch [--json]", "follow changes live", .terminal),
    Usage("replay TRACE [--config FILE]", "what the door would have done; - is standard input", .terminal),
    Usage("sim EVENT", "change the world of petdoord --simulate", .terminal),
    Usage("pair", "let one phone pair, within two minutes", .terminal),
    Usage("phones", "list the paired phones", .terminal),
    Usage("forget ADDRESS|all", "revoke a phone", .terminal),
    Usage("doctor [--fix|--report] [--config FILE]", "find set-up mistakes", .terminal),
    Usage("calibrate [--config FILE]", "find the servo's angles and the light threshold", .terminal),
    Usage("help", "this list"),
    Usage("pause", "keep the rules off the latch while connected", .programs),
    Usage("jog ANGLE", "turn the servo while paused", .programs),
    Usage("reload", "read the config again", .programs),
    Usage("via mqtt", "take the rights of MQTT", .programs),
  ]

  public static var reply: Reply {
    var reply = Reply(ok: "petdoord \(version)")
    reply.fields = all.filter { $0.place == .everywhere }.map { usage in
      Field(
        "help",
        usage.synopsis.split(separator: " ").prefix { !$0.hasPrefix("[--") }.joined(separator: " ") + " - "
          + usage.meaning)
    }
    reply.lines = ["Usage: petdoorctl [--socket PATH] COMMAND", ""]
    for usage in all where usage.place != .programs {
      let fitsBeside = usage.synopsis.count < 30
      if !fitsBeside { reply.lines.append("  \(usage.synopsis)") }
      let lead: String = fitsBeside ? usage.synopsis : ""
      reply.lines.append("  \(lead.padded(to: 30))\(usage.meaning)")
    }
    reply.lines += ["", "DURATION is like 90s, 10m or 1h30m.", "EVENT is one of:"]
    reply.lines += [WorldEvent.forms.prefix(7), WorldEvent.forms.dropFirst(7)].map { "  " + $0.joined(separator: ", ") }
    return reply
  }
}
