import DoorProtocol
import PlainText

/// What `help` answers.
public enum Help {
  public static func about(_ verb: Verb?) -> Reply {
    guard let verb else { return overview }
    let declaration = verb.declaration
    var lines = ["Usage: petdoorctl \(verb.synopsis)", "", declaration.summary.asSentence]
    if let detail = declaration.detail { lines.append(detail) }
    if lines.contains(where: { $0.split { !$0.isLetter }.contains("DURATION") }) { lines.append(durations) }
    if verb.synopsis.words.contains(where: { $0.hasPrefix("TIME") }) { lines.append(times) }
    let examples = tasks.flatMap(\.examples).filter { $0.verb == verb }
    if verb == .sim { lines += events }
    if !examples.isEmpty { lines += ["", "For example:"] + examples.map { "  petdoorctl " + row(for: $0) } }
    return Reply(ok: "petdoord \(version)", fields: [field(for: verb)], lines: lines)
  }

  public static var overview: Reply {
    var reply = Reply(ok: "petdoord \(version)")
    reply.fields = Verb.listed.filter { $0.declaration.roles.contains(.owner) && $0 != .watch }.map(field)
    reply.lines = ["Usage: petdoorctl [--socket PATH] COMMAND"]
    for task in tasks {
      reply.lines += ["", "\(task.title):"]
      reply.lines += task.examples.map { "  \(row(for: $0))" }
    }
    reply.lines += ["", durations, times]
    return reply
  }

  private static func row(for example: Example) -> String {
    "\(example.line.padded(to: 34))  \(example.meaning)"
  }

  private static let durations: String = "DURATION is like 90s, 10m or 1h30m."
  private static let times: String =
    "TIME is the next 07:00, 7am, sunrise or sunset-30m, or has a day: tomorrow 9am, monday, 2027-01-10."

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
