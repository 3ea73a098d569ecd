import DoorConfig
import DoorCore
import PlainText

/// The words after a verb, read in the ways that commands need. Nil means that they have the wrong shape.
public struct Arguments {
  let words: [String]

  var text: String { words.joined(separator: " ") }
  /// The one word, in lower case.
  var only: String? { words.count == 1 ? words[0].lowercased() : nil }
  var wantsJSON: Bool? { words.isEmpty ? false : only == "--json" ? true : nil }

  /// Here nil means that none was given.
  var until: Until? { get throws { try Until(words[...]) } }

  var setting: Command? {
    let value = words.dropFirst().drop { $0 == "=" }
    return value.isEmpty ? nil : .set(words[0], to: value.joined(separator: " "))
  }

  var pets: Command? { get throws { try wantsJSON.map(Command.pets) ?? RosterCommand(words).map(Command.roster) } }

  var pet: Command? {
    get throws {
      if let correction { return correction }
      if words.count >= 2, words.last?.lowercased() == "reset" {
        return .resetRecord(words.dropLast().joined(separator: " "))
      }
      let keywords = ["indoor", "outdoor", "curfew"]
      guard
        let index = words.indices.dropFirst().last(where: { keywords.contains(words[$0].lowercased()) })
      else { return nil }
      let name = words[..<index].joined(separator: " ")
      if words[index].lowercased() == "curfew" {
        let windows = words[(index + 1)...].joined(separator: " ")
        return .petCurfew(name, windows.lowercased() == "off" ? [] : try WindowSyntax.parse(windows))
      }
      if words[index].lowercased() == "indoor" { return .indoor(name, try Until(words[(index + 1)...])) }
      guard index == words.count - 1 else { throw InputError("outdoor takes no end; only indoor does") }
      return .outdoor(name)
    }
  }

  private var correction: Command? {
    let places: [String: Whereabouts] = [
      "home": .home, "in": .home, "inside": .home, "out": .out, "outside": .out, "away": .out,
    ]
    guard words.count >= 2, let place = words.last.flatMap({ places[$0.lowercased()] }) else { return nil }
    return .pet(words.dropLast().joined(separator: " "), place)
  }

  var alerts: Command? {
    if words.count == 2, words[0].lowercased() == "press" { return .press(words[1]) }
    return words.isEmpty ? .alerts : ["test": .testAlerts, "subscribe": .subscribe][only ?? ""]
  }

  var via: Command? {
    if words.count == 2, words[0].lowercased() == "token" { return .viaToken(words[1]) }
    return ["mqtt": true, "mqtt strict": false][text.lowercased()].map(Command.viaMQTT)
  }

  var history: Command? {
    get throws {
      guard var flags else { return nil }
      let since = try flags.removeValue(forKey: "--since").map { try Since($0.lowercased()) }
      let pet = flags.removeValue(forKey: "--pet")
      let forms: [[String: String]: Command.HistoryForm] = [
        [:]: .text, ["--json": ""]: .json, ["--trace": ""]: .trace, ["--chart": ""]: .chart,
      ]
      guard let form = forms[flags], pet == nil || form == .text || form == .json else { return nil }
      return .history(since: since, form, pet: pet)
    }
  }

  var stats: Command? {
    get throws {
      guard var flags else { return nil }
      let since = try flags.removeValue(forKey: "--since").map { try Since($0.lowercased()) }
      let forms: [[String: String]: Command.StatsForm] = [
        [:]: .text, ["--json": ""]: .json, ["--json": "", "--no-outings": ""]: .jsonWithoutOutings,
      ]
      return forms[flags].map { .stats(since: since, $0) }
    }
  }

  /// Each flag with the words after it.
  private var flags: [String: String]? {
    var rest = words.flatMap { $0.hasPrefix("--") ? $0.split(separator: "=", maxSplits: 1).map(String.init) : [$0] }[
      ...]
    var flags: [String: String] = [:]
    while let flag = rest.popFirst()?.lowercased() {
      let value = rest.prefix { !$0.hasPrefix("--") }
      rest = rest.dropFirst(value.count)
      if value.isEmpty, flag == "--since" || flag == "--pet" { return nil }
      flags[flag] = value.joined(separator: " ")
    }
    return flags
  }
}
