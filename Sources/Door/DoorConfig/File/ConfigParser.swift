import DoorCore
import PlainText

/// Reads a config line by line, and collects every mistake.
struct ConfigParser {
  private enum Heading {
    case none, unknown, pet
    case named(String)
  }

  var settings: Settings = Settings()
  var lines: [String: Int] = [:]
  var problems: [(line: Int, text: String)] = []
  private let keys: [Key<Settings>] = Key.all
  private let petKeys: [Key<Pet>] = Section.pet.keys
  private var section: Heading = .none
  private var refused: Set<String> = []

  private static let mostProblems: Int = 100

  mutating func read(_ bytes: [UInt8], number: Int) {
    guard problems.count <= Self.mostProblems else { return }
    guard problems.count < Self.mostProblems else {
      return problems.append((number, "too many errors; the rest is not read"))
    }
    do {
      switch try ConfigLine(String(decoding: bytes, as: UTF8.self)) {
      case .blank: break
      case .section(let name): try open(name)
      case .entry(let key, let value, _): try enter(key, value, at: number)
      }
    } catch {
      problems.append((number, "\(error)"))
    }
  }

  mutating func finish() {
    settings.derive()
    let entryLines = lines.filter { $0.key.hasPrefix("entry_latch.") }
    let isDescribed = settings.wiring.entry != Wiring().entry || settings.entryRule != LatchRule()
    if let line = entryLines.values.min(), isDescribed, entryLines["entry_latch.driver"] == nil {
      problems.append((line, "[entry_latch] needs driver = servo or relay, or it would not be used"))
    }
    // A refused value leaves its default in place, which must not be blamed for a contradiction.
    for contradiction in settings.contradictions where refused.isDisjoint(with: contradiction.keys) {
      problems.append((contradiction.keys.compactMap { lines[$0] }.max() ?? 1, contradiction.text))
    }
  }

  private mutating func open(_ heading: String) throws {
    section = .unknown
    var names: [String] = []
    for key in keys where !names.contains(key.section) { names.append(key.section) }
    if heading.words.first?.folded == "pet" {
      try addPet(heading.dropFirst(3).trimmed.unquoted.words.joined(separator: " "))
      section = .pet
    } else if names.contains(heading.folded) {
      section = .named(heading.folded)
    } else {
      // Its keys are still checked where the meaning is plain, so that one run finds every error.
      section = heading.nearest(in: names).map(Heading.named) ?? .unknown
      throw InputError("unknown section \(heading.quoted); \(heading.hint(among: names + ["pet NAME"]))")
    }
  }

  private mutating func addPet(_ name: String) throws {
    guard !name.isEmpty else { throw InputError("a pet needs a name, as in [pet Mia]") }
    _ = try ConfigFile.petName(name)
    guard !settings.namedPets.contains(where: { $0.name.lowercased() == name.lowercased() }) else {
      throw InputError(ConfigFile.nameIsTaken(name))
    }
    guard settings.namedPets.count < ConfigFile.mostPets else {
      throw InputError("there may be at most \(ConfigFile.mostPets) pets")
    }
    settings.namedPets.append(Pet(name: name))
  }

  private mutating func enter(_ typed: String, _ value: String, at number: Int) throws {
    switch section {
    case .unknown:
      break
    case .none:
      throw InputError(
        "\(typed.quoted) is outside any section; put it under \(homes(of: typed) ?? "one such as [light]")")
    case .pet:
      guard let key = petKeys.first(where: { $0.shortName == typed.folded }) else {
        throw InputError("unknown key \(typed.quoted) for a pet; \(typed.hint(among: petKeys.map(\.shortName)))")
      }
      let last = settings.namedPets.count - 1
      let name = ConfigFile.key(key.shortName, ofPet: settings.namedPets[last].name)
      if key.append == nil || lines[name] == nil { try claim(name, at: number) }
      try (key.append ?? key.assign)(value, &settings.namedPets[last])
    case .named(let name):
      let own = keys.filter { $0.section == name }
      guard let key = own.first(where: { $0.shortName == typed.folded }) else {
        throw InputError("unknown key \(typed.quoted) in [\(name)]; \(hint(for: typed, in: name, among: own))")
      }
      try assign(key, value, at: number)
    }
  }

  private mutating func assign(_ key: Key<Settings>, _ value: String, at number: Int) throws {
    if key.append == nil || lines[key.name] == nil { try claim(key.name, at: number) }
    do {
      try (key.append ?? key.assign)(value, &settings)
    } catch {
      refused.insert(key.name)
      throw error
    }
  }

  private mutating func claim(_ name: String, at number: Int) throws {
    if let first = lines[name] { throw InputError("\(name) is given twice, first on line \(first); keep one") }
    lines[name] = number
  }

  private func hint(for typed: String, in section: String, among own: [Key<Settings>]) -> String {
    let names = own.map(\.shortName)
    // A bare "gpio" is the name of a key in other sections, but here it surely means this part's own pin.
    let meansAPin = typed.folded.split(separator: "_").contains { $0 == "pin" || $0.hasPrefix("gpio") }
    if meansAPin, typed.folded == "gpio" || homes(of: typed) == nil {
      if let advice = Section.all.first(where: { $0.name == section })?.pinAdvice { return advice }
      let pins = names.filter { $0.hasSuffix("gpio") }
      if !pins.isEmpty { return "did you mean \(pins.listed("or"))?" }
    }
    return homes(of: typed).map { "it belongs under \($0)" } ?? typed.hint(among: names)
  }

  private func homes(of typed: String) -> String? {
    var sections = keys.filter { $0.shortName == typed.folded }.map { "[\($0.section)]" }
    if petKeys.contains(where: { $0.shortName == typed.folded }) { sections.append("[pet NAME]") }
    return sections.isEmpty ? nil : sections.joined(separator: " or ")
  }
}
