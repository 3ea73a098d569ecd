import DoorCore
import PlainText

/// Everything that is wrong with a configuration, each as `FILE:LINE: what`.
public struct ConfigError: Error, CustomStringConvertible {
  public let problems: [String]

  public init(problems: [String]) { self.problems = problems }
  public var description: String { problems.joined(separator: "\n") }
}

/// A petdoor.conf that has been read and found right.
public struct ConfigFile: Equatable, Sendable {
  public static let defaultPath: String = "/etc/petdoor.conf"
  public static let sizeLimit: Int = 64 * 1024
  static let mostPets: Int = 16

  public let settings: Settings
  /// The line of each key that the file gives.
  public let lines: [String: Int]

  /// An empty file.
  public init() {
    settings = Settings()
    lines = [:]
  }

  public init(_ bytes: [UInt8], path: String) throws {
    guard bytes.count <= Self.sizeLimit else {
      throw ConfigError(problems: ["\(path): the file is larger than the limit of 64 KiB"])
    }
    var parser = Parser()
    var reader = LineReader(longestLine: Self.sizeLimit * 3)
    try reader.read(bytes) { parser.read($0, number: $1) }
    try reader.finish { parser.read($0, number: $1) }
    parser.finish()
    guard parser.problems.isEmpty else {
      throw ConfigError(problems: parser.problems.sorted { $0.line < $1.line }.map { "\(path):\($0.line): \($0.text)" })
    }
    settings = parser.settings
    lines = parser.lines
  }

  static func key(_ name: String, ofPet pet: String) -> String { "pet \(pet).\(name)" }
}

private struct Parser {
  private enum Section {
    case none, unknown, pet
    case named(String)
  }

  var settings: Settings = Settings()
  var lines: [String: Int] = [:]
  var problems: [(line: Int, text: String)] = []
  private let keys: [Key] = Key.all
  private var section: Section = .none
  private var refused: Set<String> = []

  private static let mostProblems: Int = 100

  mutating func read(_ bytes: [UInt8], number: Int) {
    guard problems.count <= Self.mostProblems else { return }
    guard problems.count < Self.mostProblems else {
      return problems.append((number, "too many errors; the rest is not read"))
    }
    do {
      switch try ConfigLine(LineReader.text(of: bytes)) {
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
      section = heading.nearest(in: names).map(Section.named) ?? .unknown
      throw InputError("unknown section \(heading.quoted); \(heading.hint(among: names + ["pet NAME"]))")
    }
  }

  private mutating func addPet(_ name: String) throws {
    guard !name.isEmpty else { throw InputError("a pet needs a name, as in [pet Mia]") }
    _ = try Formats.text("a name", longest: 64).parse(name)
    guard !settings.namedPets.contains(where: { $0.name.lowercased() == name.lowercased() }) else {
      throw InputError("there is already a pet called \(name.quoted); give each its own name")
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
      guard let key = PetKey(rawValue: typed.folded) else {
        throw InputError("unknown key \(typed.quoted) for a pet; \(typed.hint(among: PetKey.allCases.map(\.rawValue)))")
      }
      let last = settings.namedPets.count - 1
      try claim(ConfigFile.key(key.rawValue, ofPet: settings.namedPets[last].name), at: number)
      try key.assign(value, to: &settings.namedPets[last])
    case .named(let name):
      let own = keys.filter { $0.section == name }
      guard let key = own.first(where: { $0.shortName == typed.folded }) else {
        let hint = homes(of: typed).map { "it belongs under \($0)" } ?? typed.hint(among: own.map(\.shortName))
        throw InputError("unknown key \(typed.quoted) in [\(name)]; \(hint)")
      }
      try assign(key, value, at: number)
    }
  }

  private mutating func assign(_ key: Key, _ value: String, at number: Int) throws {
    let repeats = key.name == "curfew.window"
    let earlier = settings.rules.curfew.windows
    if repeats { lines[key.name] = lines[key.name] ?? number } else { try claim(key.name, at: number) }
    do {
      try key.assign(value, &settings)
    } catch {
      refused.insert(key.name)
      throw error
    }
    if repeats { settings.rules.curfew.windows.insert(contentsOf: earlier, at: 0) }
  }

  private mutating func claim(_ name: String, at number: Int) throws {
    if let first = lines[name] { throw InputError("\(name) is given twice, first on line \(first); keep one") }
    lines[name] = number
  }

  private func homes(of typed: String) -> String? {
    var sections = keys.filter { $0.shortName == typed.folded }.map { "[\($0.section)]" }
    if PetKey(rawValue: typed.folded) != nil { sections.append("[pet NAME]") }
    return sections.isEmpty ? nil : sections.joined(separator: " or ")
  }
}
