import DoorProtocol
import DoorText
import PlainText

/// The commands in docs/reference/commands.md and in the bash completion.
enum CommandLists {
  private static let senders: [(role: Role, name: String)] = [
    (.ownersToken, "owners"), (.guest, "guests"), (.trustedBridge, "MQTT"),
  ]

  static var markdown: [String] {
    markdownTable(of: Verb.listed) + ["These are for programs:"]
      + markdownTable(of: Verb.allCases.filter(\.declaration.isForPrograms))
  }

  private static func markdownTable(of verbs: [Verb]) -> [String] {
    let rows = verbs.map { verb in
      let declaration = verb.declaration
      let synopsis = verb.synopsis.map { $0 == "|" ? "\\|" : String($0) }.joined()
      let meaning = [declaration.summary.asSentence, declaration.detail].compactMap { $0 }.joined(separator: " ")
      let others = senders.filter { declaration.roles.contains($0.role) }.map(\.name)
      return "| `\(synopsis)` | \(meaning) | \(others.joined(separator: ", ")) |"
    }
    return ["", "| Command | Does | Also for |", "|---|---|---|"] + rows + [""]
  }

  static var completion: [String] {
    table("_petdoorctl_arguments", Verb.listed.map(\.synopsis)) + table("_petdoorctl_events", WorldEvent.forms)
  }

  /// From the first word of each form to the rest.
  private static func table(_ name: String, _ forms: [String]) -> [String] {
    let rows = forms.map(\.words).map { "  [\($0[0])]='\($0.dropFirst().joined(separator: " "))'" }
    return ["declare -gA \(name)=("] + rows + [")"]
  }
}
