extension [UInt8] {
  /// Releases before 2.0.0 also read settings in UTF-16 and in Latin-1, so an owner may have stored them so. This converts
  /// such a file as it is opened, and the rest of the code knows only UTF-8.
  public var upgradedToUTF8: [UInt8] {
    if let isBigEndian = orderOfUTF16 {
      let units = stride(from: 0, to: count - 1, by: 2).map { index -> UInt16 in
        let (first, second) = (UInt16(self[index]), UInt16(self[index + 1]))
        return isBigEndian ? first << 8 | second : second << 8 | first
      }
      return Array(String(decoding: units.drop { $0 == 0xFEFF }, as: UTF16.self).utf8)
    }
    // Each line was judged by itself, so one file can have both.
    let lines = split(separator: 0x0A, omittingEmptySubsequences: false).map { line in
      String(validating: line, as: UTF8.self) ?? String(decoding: line.map(UInt16.init), as: UTF16.self)
    }
    return Array(lines.joined(separator: "\n").utf8)
  }

  /// True if the high byte comes first. Without a mark, it shows by the zero in the first character.
  private var orderOfUTF16: Bool? {
    if starts(with: [0xFE, 0xFF]) || starts(with: [0xFF, 0xFE]) { return first == 0xFE }
    return count >= 2 && (self[0] == 0) != (self[1] == 0) ? first == 0 : nil
  }
}
