import DoorConfig
import DoorCore
import PlainText
import Timekeeping

/// Who is to be given access: `[NAME] [--guest] [DURATION|until TIME]`.
public struct Invitation: Equatable, Sendable {
  public var name: String?
  public var isGuest: Bool = false
  /// When a guest's access ends; nil is when the guest is forgotten.
  public private(set) var until: Until?
  private var term: Term?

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
      guard isGuest else { throw InputError("only a guest's access can end by itself; add --guest for \(text)") }
      until = try Until(words[start...])
    }
    name = start == 0 ? nil : try Self.checked(words[..<start].joined(separator: " ").unquoted)
  }

  /// Works out the time that it names now, because a phone may take minutes to pair.
  public func settled(on door: Door, at now: Moment) throws -> Invitation {
    var settled = self
    settled.term = try until.map { try door.term($0, setter: .owner, at: now) }
    return settled
  }

  /// For one that is `settled`, and is taken up now.
  public func term(from now: Moment) -> Term? {
    term.map { term in term.end.map { Term(length: max($0 - now.wall, .zero), end: $0) } ?? term }
  }

  /// A name such as "Pixel 7" can end in a number, so that is a duration only with a unit, or after the flag.
  private static func startOfDuration(in words: [String], flag: Int?) -> Int {
    let first = words.indices.first { index in
      let rest = words[index...].drop { $0.lowercased() == "for" }.joined(separator: " ")
      let isLast = index == words.count - 1
      if Until.keywords.contains(words[index].lowercased()), !isLast, index > 0 || flag == 0 { return true }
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
