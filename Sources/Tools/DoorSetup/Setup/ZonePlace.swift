import LinuxSystem
import PlainText

/// The city that a time zone is named after. It is near enough for sunset, and spares the owner looking up coordinates.
struct ZonePlace: Equatable {
  let latitude: Double
  let longitude: Double

  static var ofThisMachine: ZonePlace? {
    let table = try? Files.read("/usr/share/zoneinfo/zone.tab", limit: 1 << 20)
    return ZonePlace(zone: SystemClock.zoneName, in: table?.textLines ?? [])
  }

  /// A row of tzdata's table is a country, a position such as `+5230+01322`, and the zone, with tabs between them.
  init?(zone: String, in table: [String]) {
    let row = table.map { $0.split(separator: "\t") }.first { $0.count >= 3 && $0[2] == zone }
    guard let position = row?[1], let middle = position.lastIndex(where: { $0 == "+" || $0 == "-" }),
      let latitude = Self.degrees(position[..<middle], wholeDigits: 2),
      let longitude = Self.degrees(position[middle...], wholeDigits: 3)
    else { return nil }
    self.latitude = latitude
    self.longitude = longitude
  }

  /// A sign, the degrees, and two digits of minutes. Any seconds do not matter.
  private static func degrees(_ text: Substring, wholeDigits: Int) -> Double? {
    let digits = text.dropFirst()
    guard let whole = Double(digits.prefix(wholeDigits)), let minutes = Double(digits.dropFirst(wholeDigits).prefix(2))
    else { return nil }
    return (text.first == "-" ? -1 : 1) * (whole + minutes / 60)
  }
}
