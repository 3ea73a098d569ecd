import DoorConfig
import PlainText
import Timekeeping

/// Who is to be given access: `[NAME] [--guest] [DURATION]`.
public struct Invitation: Equatable, Sendable {
  public var name: String?
  public var isGuest: Bool = false
  /// How long a guest's access lasts; nil is until the guest is forgotten.
  public var length: Span?

  private static let longestName: Int = 64

  public init() {}

  /// Nil if there is a flag that it does not know.
  init?(_ typed: [String]) throws {
    let flag = typed.firstIndex { $0.lowercased() == "--guest" }
    let words = typed.filter { $0.lowercased() != "--guest" }
    guard !words.contains(where: { $0.first?.isDash == true && $0.count > 1 }) else { return nil }
    isGuest = flag != nil
    let start = Self.startOfDuration(in: words, flag: flag)
    if start < words.count {
      let text = words[start...].drop { $0.lowercased() == "for" }.joined(separator: " ")
      guard isGuest else { throw InputError("only a guest's access can end after \(text); add --guest") }
      length = try Quantity.duration(withUnit: text, in: .seconds(1)...Command.longestOverride)
    }
    name = start == 0 ? nil : try Self.checked(words[..<start].joined(separator: " ").unquoted)
  }

  /// A name such as "Pixel 7" can end in a number, so that is a duration only with a unit, or after the flag.
  private static func startOfDuration(in words: [String], flag: Int?) -> Int {
    let first = words.indices.first { index in
      let rest = words[index...].drop { $0.lowercased() == "for" }.joined(separator: " ")
      if index == flag, index > 0 || rest.first?.isDigit == true { return true }
      return Quantity.number(rest) == nil && (try? Quantity.duration(rest, in: .zero ... .days(36500))) != nil
    }
    return first ?? words.count
  }

  private static func checked(_ name: String) throws -> String {
    guard name.unicodeScalars.count <= longestName, name == name.printable, !name.trimmed.isEmpty else {
      throw InputError("\(name.quoted) is not a name of 1 to \(longestName) printable characters")
    }
    let isAddress = name.count == 17 && name.allSatisfy { $0.isHexDigit || $0 == ":" }
    guard name.lowercased() != "all", !isAddress else {
      throw InputError("\(name.quoted) means something else to forget; choose another name")
    }
    return name
  }
}
