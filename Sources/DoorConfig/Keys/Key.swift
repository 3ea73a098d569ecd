import PlainText

/// One key of petdoor.conf: its name, how it is read and shown, and what it is for.
public struct Key {
  public enum Scope {
    /// Can be changed with `set`.
    case rule
    /// Wiring and access can be changed only in the file.
    case file
  }

  public let name: String
  public let scope: Scope
  public let help: String
  public let show: (Settings) -> String
  let assign: (String, inout Settings) throws -> Void

  init<Value>(
    _ name: String, _ scope: Scope, _ path: WritableKeyPath<Settings, Value>, _ format: ValueFormat<Value>,
    _ help: String
  ) {
    self.name = name
    self.scope = scope
    self.help = help
    show = { format.show($0[keyPath: path]) }
    assign = { text, settings in
      do {
        settings[keyPath: path] = try format.parse(text)
      } catch {
        throw InputError("\(name): \(error)")
      }
    }
  }

  public var section: String { String(name.prefix { $0 != "." }) }
  public var shortName: String { String(name.drop { $0 != "." }.dropFirst()) }

  /// Looks up `SECTION.KEY` as a person would type it.
  public static func named(_ typed: String) throws -> Key {
    let keys = all
    let name = typed.folded
    if let key = keys.first(where: { $0.name == name }) { return key }
    let sameEnding = keys.filter { $0.shortName == name }.map(\.name).joined(separator: " or ")
    let guess = sameEnding.isEmpty ? typed.nearest(in: keys.map(\.name)) : sameEnding
    throw InputError("unknown setting \(typed.quoted); " + (guess.map { "did you mean \($0)?" } ?? "get lists them"))
  }
}
