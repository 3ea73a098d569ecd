extension Double {
  /// With exactly this many decimals.
  public func fixed(decimals: Int) -> String {
    let scale = (0..<decimals).reduce(1) { scale, _ in scale * 10 }
    guard let scaled = Int(exactly: (magnitude * Double(scale)).rounded()) else { return "\(self)" }
    let whole = (self < 0 && scaled != 0 ? "-" : "") + String(scaled / scale)
    return decimals == 0 ? whole : "\(whole).\((scaled % scale).zeroPadded(to: decimals))"
  }

  /// With at most this many decimals.
  public func plain(decimals: Int = 4) -> String {
    var text = fixed(decimals: decimals)
    while text.contains("."), text.last == "0" || text.last == "." { text.removeLast() }
    return text
  }
}

extension BinaryInteger {
  /// "1 trip", "2 trips"
  public func counting(_ noun: String) -> String { "\(self) \(noun)\(self == 1 ? "" : "s")" }

  public func zeroPadded(to width: Int, radix: Int = 10) -> String {
    let digits = String(self, radix: radix, uppercase: true)
    return String(repeating: "0", count: Swift.max(0, width - digits.utf8.count)) + digits
  }
}
