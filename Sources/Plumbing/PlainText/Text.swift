extension StringProtocol {
  public var trimmed: String {
    guard let first = firstIndex(where: { !$0.isBlank }), let last = lastIndex(where: { !$0.isBlank }) else {
      return ""
    }
    return String(self[first...last])
  }

  public var words: [String] { split(whereSeparator: \.isBlank).map { String($0) } }

  public func padded(to width: Int) -> String { self + String(repeating: " ", count: Swift.max(0, width - count)) }
  public var capitalised: String { prefix(1).uppercased() + dropFirst() }
  public var asSentence: String { capitalised + "." }

  /// Without one pair of straight or curly quotes around it.
  public var unquoted: String {
    guard count >= 2, let first, let last, first.closingQuotes.contains(last) else { return String(self) }
    return String(dropFirst().dropLast())
  }

  /// A name or keyword in the form in which it is looked up.
  public var folded: String { String(lowercased().map { $0.isDash || $0.isBlank ? "_" : $0 }) }

  /// With nothing that could start a line, steer a terminal or reverse the text after it.
  public var printable: String { replacingScalars { $0.isControl || $0.changesDirection } }

  /// For text that has line ends and colours of its own.
  public var withoutDirectionChanges: String { replacingScalars(where: \.changesDirection) }

  public var hasControlCharacters: Bool { unicodeScalars.contains(where: \.isControl) }

  private func replacingScalars(where isHarmful: (Unicode.Scalar) -> Bool) -> String {
    guard unicodeScalars.contains(where: isHarmful) else { return String(self) }
    return String(String.UnicodeScalarView(unicodeScalars.map { isHarmful($0) ? "\u{FFFD}" : $0 }))
  }

  /// For showing inside an error message.
  public var quoted: String {
    let head = String(String.UnicodeScalarView(unicodeScalars.prefix(40)))
    return "\"\(head.printable)\(head.utf8.count < utf8.count ? "..." : "")\""
  }

  /// The candidate that this is most likely a misspelling of.
  public func nearest(in candidates: [String]) -> String? {
    let typed = Array(folded.utf8.prefix(40))
    // Letters in the wrong order are the commonest slip, so a word with just these letters wins.
    let scored = candidates.map { candidate -> (String, Int) in
      let letters = Array(candidate.folded.utf8)
      let distance = editDistance(typed, letters)
      return (candidate, distance == 2 && letters.sorted() == typed.sorted() ? 0 : distance)
    }
    return scored.filter { $0.1 <= Swift.max(2, $0.0.utf8.count / 3) }.min { $0.1 < $1.1 }?.0
  }

  /// "did you mean …?", or the whole list.
  public func hint(among candidates: [String]) -> String {
    nearest(in: candidates).map { "did you mean \($0)?" } ?? "use one of \(candidates.joined(separator: ", "))"
  }
}

extension [String] {
  /// "Mia, Tom or Kit"
  public func listed(_ conjunction: String) -> String {
    guard let last, count > 1 else { return first ?? "" }
    return "\(dropLast().joined(separator: ", ")) \(conjunction) \(last)"
  }
}

extension Character {
  public var isBlank: Bool { isWhitespace || self == "\u{200B}" || self == "\u{FEFF}" }
  public var isDash: Bool { self == "-" || self == "\u{2212}" || ("\u{2010}"..."\u{2015}").contains(self) }
  public var isDigit: Bool { isASCII && isNumber }

  public var closingQuotes: [Character] {
    switch self {
    case "\"", "'": [self]
    case "“", "„", "”": ["”", "“"]
    case "‘", "’": ["’"]
    case "«": ["»"]
    default: []
    }
  }
}

extension Unicode.Scalar {
  var isControl: Bool { value < 0x20 || (0x7F...0x9F).contains(value) || value == 0x2028 || value == 0x2029 }

  /// The embeddings, overrides and isolates. The plain marks, which Hebrew and Arabic need, affect no other text.
  public var changesDirection: Bool { (0x202A...0x202E).contains(value) || (0x2066...0x2069).contains(value) }
}

private func editDistance(_ first: [UInt8], _ second: [UInt8]) -> Int {
  var row = Array(0...second.count)
  for (i, left) in first.enumerated() {
    var diagonal = row[0]
    row[0] = i + 1
    for (j, right) in second.enumerated() {
      let best = min(row[j] + 1, row[j + 1] + 1, diagonal + (left == right ? 0 : 1))
      diagonal = row[j + 1]
      row[j + 1] = best
    }
  }
  return row[second.count]
}

/// Rows as a table. The first columns are text, and the rest are numbers, which line up on the right.
public func aligned(_ rows: [[String]], textColumns: Int = 1) -> [String] {
  let widths = (rows.first ?? []).indices.map { column in rows.map { $0[column].count }.max() ?? 0 }
  return rows.map { row in
    let cells = zip(row.indices, widths).map { (column: Int, width: Int) -> String in
      let gap = String(repeating: " ", count: width - row[column].count)
      return column < textColumns ? "\(row[column])\(gap)" : "\(gap)\(row[column])"
    }
    return String(cells.joined(separator: "  ").reversed().drop(while: \.isBlank).reversed())
  }
}
