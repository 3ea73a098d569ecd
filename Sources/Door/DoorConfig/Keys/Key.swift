import PlainText

/// One key of petdoor.conf, which belongs to the `Settings` or to a `Pet`. Parsing, `get`, the sample file and the manual
/// all follow from it. Its default is in the struct that it points to.
public struct Key<Owner> {
  public enum Scope {
    /// Can be changed with `set`.
    case rule
    /// Wiring and access can be changed only in the file.
    case file
  }

  /// With its section, as in `light.margin`.
  public let name: String
  public let scope: Scope
  /// A few words, for the sample file and the manual.
  public let help: String
  /// Further sentences, for the manual.
  public let detail: String?
  /// What the sample file shows, if the default is no good example.
  public let example: String?
  public let accepted: AcceptedValues?
  public let show: (Owner) -> String
  let assign: (String, inout Owner) throws -> Void
  /// For a key that may be given more than once, adds to what the earlier lines gave.
  let append: ((String, inout Owner) throws -> Void)?

  init<Value>(
    _ name: String, _ scope: Scope, _ path: WritableKeyPath<Owner, Value>, _ format: ValueFormat<Value>,
    _ help: String, detail: String? = nil, example: String? = nil
  ) {
    func parse(_ text: String) throws -> Value {
      do { return try format.parse(text) } catch { throw InputError("\(name): \(error)") }
    }
    self.name = name
    self.scope = scope
    self.help = help
    self.detail = detail
    self.example = example
    accepted = format.accepted
    show = { format.show($0[keyPath: path]) }
    assign = { $1[keyPath: path] = try parse($0) }
    append = format.join.map { join in { $1[keyPath: path] = join($1[keyPath: path], try parse($0)) } }
  }

  public var section: String { String(name.prefix { $0 != "." }) }
  public var shortName: String { String(name.drop { $0 != "." }.dropFirst()) }
}

extension Key where Owner == Settings {
  public static var all: [Key] { Section<Settings>.all.flatMap(\.keys) }

  /// Throws if this key cannot have the value.
  public func check(_ text: String) throws {
    var settings = Settings()
    try assign(text, &settings)
  }

  /// Looks up `SECTION.KEY` as a person would type it.
  public static func named(_ typed: String) throws -> Key {
    let keys = all
    if let key = keys.first(where: { $0.name == typed.folded }) { return key }
    let sameEnding = keys.filter { $0.shortName == typed.folded }.map(\.name).joined(separator: " or ")
    let guess = sameEnding.isEmpty ? typed.nearest(in: keys.map(\.name)) : sameEnding
    throw InputError("unknown setting \(typed.quoted); " + (guess.map { "did you mean \($0)?" } ?? "get lists them"))
  }
}

/// The keys under one heading.
public struct Section<Owner> {
  public let about: String?
  public let keys: [Key<Owner>]
  /// For a part whose pin is not chosen in this file.
  let pinAdvice: String?

  init(_ about: String? = nil, _ keys: [Key<Owner>], pinAdvice: String? = nil) {
    self.about = about
    self.pinAdvice = pinAdvice
    self.keys = keys
  }

  public var name: String { keys.first?.section ?? "" }
}
