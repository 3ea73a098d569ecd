import DoorProtocol
import PlainText

/// What `help` answers.
public enum Help {
  public static func about(_ verb: Verb?) -> Reply {
    guard let verb else { return overview }
    let declaration = verb.declaration
    var lines = ["Usage: petdoorctl \(verb.synopsis)", "", declaration.summary.asSentence]
    if let detail = declaration.detail { lines.append(detail) }
    if lines.contains(where: { $0.words.contains { $0.filter(\.isLetter) == "DURATION" } }) { lines.append(durations) }
    return Reply(ok: "petdoord \(version)", fields: [field(for: verb)], lines: lines + (verb == .sim ? events : []))
  }

  public static var overview: Reply {
    var reply = Reply(ok: "petdoord \(version)")
    reply.fields = Verb.listed.filter { $0.declaration.phones != .never }.map(field)
    reply.lines = ["Usage: petdoorctl [--socket PATH] COMMAND", ""]
    for verb in Verb.listed {
      let fitsBeside = verb.synopsis.count < 30
      if !fitsBeside { reply.lines.append("  \(verb.synopsis)") }
      let lead: String = fitsBeside ? verb.synopsis : ""
      reply.lines.append("  \(lead.padded(to: 30))\(verb.declaration.summary)")
    }
    reply.lines += ["", durations] + events
    return reply
  }

  private static let durations: String = "DURATION is like 90s, 10m or 1h30m."

  private static var events: [String] {
    let rows = [WorldEvent.forms.prefix(7), WorldEvent.forms.dropFirst(7)]
    return ["EVENT is one of:"] + rows.map { "  " + $0.joined(separator: ", ") }
  }

  /// A phone has no use for the flags.
  private static func field(for verb: Verb) -> Field {
    let words = verb.synopsis.words.prefix { !$0.hasPrefix("[--") }
    return Field("help", words.joined(separator: " ") + " - " + verb.declaration.summary)
  }
}
