import PlainText

/// A program's `--flag` and `--flag VALUE` arguments. Whatever is not one of them is left in `rest`.
public struct Flags {
  public private(set) var rest: [String] = []
  private var values: [String: String] = [:]

  public init(_ arguments: some Collection<String>, switches: [String] = [], options: [String] = []) throws {
    var remaining = Array(arguments)[...]
    while let argument = remaining.popFirst() {
      let name = String(argument.prefix { $0 != "=" })
      if switches.contains(argument) {
        values[argument] = ""
      } else if options.contains(name) {
        let value = name == argument ? remaining.popFirst() : String(argument.dropFirst(name.count + 1))
        guard let value, !value.isEmpty else { throw InputError("\(name) needs a value") }
        values[name] = value
      } else {
        rest.append(argument)
      }
    }
  }

  public subscript(option: String) -> String? { values[option] }
  public func has(_ flag: String) -> Bool { values[flag] != nil }

  /// For a command line that takes nothing but flags.
  public func alone() throws -> Flags {
    if let first = rest.first { throw InputError("unknown argument \(first.quoted); try --help") }
    return self
  }
}
