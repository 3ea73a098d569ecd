import DoorConfig
import DoorCore
import DoorProtocol
import DoorText
import PlainText

/// The lists in petdoor.conf(5) and petdoorctl(1), in roff.
enum ManPages {
  static var keys: [String] {
    Section.all.flatMap { section($0, heading: $0.name, defaults: Settings()) }
      + section(.pet, heading: "pet NAME", defaults: Pet(name: ""))
  }

  static var commands: [String] {
    let entries = Verb.listed.flatMap { verb in
      entry(
        verb.rawValue, verb.declaration.arguments, [verb.declaration.summary.asSentence, verb.declaration.detail])
    }
    return entries + [".PP", escaped("EVENT is one of: \(WorldEvent.forms.joined(separator: ", ")).")]
  }

  private static func section<Owner>(_ section: Section<Owner>, heading: String, defaults: Owner) -> [String] {
    let entries = section.keys.flatMap { key in
      let accepted: String? =
        switch key.accepted {
        case .words(let words): " (\(words.listed("or")))"
        case .range(let range): " (\(range))"
        case nil: nil
        }
      let value = "= \(key.show(defaults))" + (key.scope == .rule ? " *" : "")
      return entry(key.shortName, value, [(key.help + (accepted ?? "")).asSentence, key.detail])
    }
    return [".SS [\(heading)]"] + (section.about.map { [escaped($0)] } ?? []) + entries
  }

  private static func entry(_ name: String, _ rest: String, _ sentences: [String?]) -> [String] {
    [".TP", "\\fB\(name)\\fP \(escaped(rest))".trimmed] + sentences.compactMap { $0.map(escaped) }
  }

  private static func escaped(_ text: String) -> String { text.map { $0 == "-" ? "\\-" : String($0) }.joined() }
}
