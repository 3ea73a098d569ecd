import PlainText

/// One line of an INI file, without its comment.
public enum ConfigLine: Equatable {
  case blank
  case section(String)
  /// `range` is where the value stands in the line, quotes included.
  case entry(key: String, value: String, range: Range<String.Index>)

  public init(_ line: String) throws {
    let rest = line.drop(while: \.isBlank)
    guard let first = rest.first, first != "#", first != ";" else {
      self = .blank
      return
    }
    if first == "[" {
      let header = Self.beforeComment(rest).trimmed
      guard header.last == "]" else { throw InputError("\(header.quoted) is not a section heading such as [light]") }
      self = .section(header.dropFirst().dropLast().trimmed)
      return
    }
    guard let sign = Self.beforeComment(rest).firstIndex(where: { $0 == "=" || $0 == ":" }) else {
      throw InputError("\(rest.trimmed.quoted) is not key = value, a [section] or a # comment")
    }
    let value = try Self.value(in: rest[sign...].dropFirst())
    self = .entry(key: rest[..<sign].trimmed.unquoted, value: value.unquoted, range: value.startIndex..<value.endIndex)
  }

  private static func value(in text: Substring) throws -> Substring {
    let start = text.drop(while: \.isBlank)
    guard let quote = start.first, !quote.closingQuotes.isEmpty else {
      var value = beforeComment(text).drop(while: \.isBlank)
      while value.last?.isBlank == true { value.removeLast() }
      return value
    }
    guard let end = start.dropFirst().firstIndex(where: quote.closingQuotes.contains),
      beforeComment(start[end...]).dropFirst().allSatisfy(\.isBlank)
    else { throw InputError("the quotes in \(start.trimmed.quoted) must enclose the whole value") }
    return start[...end]
  }

  private static func beforeComment(_ text: Substring) -> Substring {
    var followsBlank = false
    return text.prefix { character in
      defer { followsBlank = character.isBlank }
      return !(followsBlank && (character == "#" || character == ";"))
    }
  }
}
