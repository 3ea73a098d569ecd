import DoorConfig
import DoorCore
import Timekeeping

/// The words after a verb, read in the ways that commands need. Nil means that they have the wrong shape.
public struct Arguments {
  let words: [String]

  var text: String { words.joined(separator: " ") }
  /// The one word, in lower case.
  var only: String? { words.count == 1 ? words[0].lowercased() : nil }
  var wantsJSON: Bool? { words.isEmpty ? false : only == "--json" ? true : nil }

  /// Here nil means that none was given.
  var duration: Span? {
    get throws { words.isEmpty ? nil : try Quantity.duration(text, in: .seconds(1)...Command.longestOverride) }
  }

  var setting: Command? {
    let value = words.dropFirst().drop { $0 == "=" }
    return value.isEmpty ? nil : .set(words[0], to: value.joined(separator: " "))
  }

  var correction: Command? {
    guard words.count >= 2, let place = words.last.flatMap({ Whereabouts(rawValue: $0.lowercased()) }) else {
      return nil
    }
    return .pet(words.dropLast().joined(separator: " "), place)
  }

  var history: Command? {
    get throws {
      var rest = words.flatMap { $0.lowercased().split(separator: "=", maxSplits: 1).map(String.init) }[...]
      var since: Span?
      var form = Command.HistoryForm.text
      while let flag = rest.popFirst() {
        let value = rest.prefix { !$0.hasPrefix("--") }
        rest = rest.dropFirst(value.count)
        switch (flag, value.isEmpty, form) {
        case ("--since", false, _):
          since = try Quantity.duration(value.joined(separator: " "), in: .seconds(1) ... .days(36500))
        case ("--json", true, .text): form = .json
        case ("--trace", true, .text): form = .trace
        default: return nil
        }
      }
      return .history(since: since, form)
    }
  }
}
