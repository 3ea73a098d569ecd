import DoorProtocol
import DoorText
import PlainText

/// The commands in docs/commands.md and in the bash completion.
enum CommandLists {
  static var markdown: [String] {
    ["", "| Command | Does | Also from |", "|---|---|---|"]
      + Verb.allCases.map { verb in
        let declaration = verb.declaration
        let synopsis = verb.synopsis.map { $0 == "|" ? "\\|" : String($0) }.joined()
        let summary = declaration.isForPrograms ? "for programs: \(declaration.summary)" : declaration.summary
        let meaning = [summary.asSentence, declaration.detail].compactMap { $0 }.joined(separator: " ")
        let others = [(Role.owner, "phones"), (.trustedBridge, "MQTT")].filter { declaration.roles.contains($0.0) }.map(
          \.1)
        return "| `\(synopsis)` | \(meaning) | \(others.joined(separator: ", ")) |"
      } + [""]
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
