import DoorConfig
import DoorCore
import PlainText

/// `pets add`, `pets rename` and `pets remove`.
public enum RosterCommand: Equatable, Sendable {
  /// The tag may be `newestTag`.
  case add(String, tag: String?)
  /// The words of the old name and of the new one. Only the door knows where the first ends.
  case rename([String])
  case remove(String)

  public static let newestTag: String = "last"

  /// Nil if the words have the wrong shape.
  init?(_ typed: [String]) throws {
    let words = Self.words(in: typed.dropFirst().joined(separator: " "))
    guard !words.isEmpty else { return nil }
    let texts = words.map(\.text)
    switch typed[0].lowercased() {
    case "add":
      let start = words.indices.dropFirst().first { Self.isMeantAsTag(words[$0...]) } ?? words.count
      let tag = texts[start...].joined(separator: " ")
      let isNewest = tag.lowercased() == Self.newestTag
      self = .add(
        texts[..<start].joined(separator: " "),
        tag: tag.isEmpty ? nil : isNewest ? Self.newestTag : try Quantity.tag(tag))
    case "rename" where texts.count >= 2: self = .rename(texts)
    case "remove": self = .remove(texts.joined(separator: " "))
    default: return nil
    }
  }

  var text: String {
    switch self {
    case .add(let name, let tag): "add \(Self.written(name))" + (tag.map { " \($0)" } ?? "")
    case .rename(let names): "rename " + names.map(Self.written).joined(separator: " ")
    case .remove(let name): "remove \(Self.written(name))"
    }
  }

  private typealias Word = (text: String, isQuoted: Bool)

  /// A name may be a JSON string, so that a program can give any name without its being misread.
  private static func words(in text: String) -> [Word] {
    var words: [Word] = []
    var rest = text.unicodeScalars[...]
    while !rest.isEmpty {
      let ends = rest.first == "\"" ? rest.indices.dropFirst().filter { rest[$0] == "\"" } : []
      let quoted = ends.lazy.compactMap { end in
        (try? JSON.decode(String.self, from: String(rest[...end]))).map { ($0, end) }
      }
      if let (name, end) = quoted.first {
        words.append((name, true))
        rest = rest[end...].dropFirst()
      } else {
        let word = rest.prefix { $0 != " " }
        words.append((String(word), false))
        rest = rest[word.endIndex...]
      }
      rest = rest.drop { $0 == " " }
    }
    return words
  }

  /// A mistyped tag must be refused rather than become part of the name, but "Agent 007" is a name.
  private static func isMeantAsTag(_ words: ArraySlice<Word>) -> Bool {
    let text = words.map(\.text).joined()
    guard !words.contains(where: \.isQuoted) else { return false }
    let beginsAsTag = words.first?.text.contains(where: \.isDigit) == true
    return text.lowercased() == newestTag || (beginsAsTag && text.count >= 5 && text.count(where: \.isDigit) >= 2)
      || (words.count == 1 && (try? Quantity.tag(text)) != nil)
  }

  private static func written(_ name: String) -> String { name.allSatisfy(\.isLetter) ? name : JSON.text(name) }
}

extension Rules {
  /// Parts the words of `pets rename` into a pet and its new name. A "to" may stand between them.
  public func renaming(_ words: [String]) throws -> (pet: Pet, newName: String) {
    let splits = words.indices.dropFirst().reversed()
    let split = splits.first { (try? pet(called: words[..<$0].joined(separator: " "))) != nil } ?? 1
    let rest = words[split...]
    let newName = rest.count > 1 && rest.first?.lowercased() == "to" ? rest.dropFirst() : rest
    return (try pet(called: words[..<split].joined(separator: " ")), newName.joined(separator: " ").unquoted)
  }
}
