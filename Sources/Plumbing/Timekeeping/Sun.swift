import Glibc

/// Sunrise and sunset at one place, from the low-precision solar coordinates of the Astronomical Almanac.
public struct Sun: Equatable, Sendable {
  public enum Event: String, CaseIterable, Codable, Sendable { case sunrise, sunset }

  public let latitude: Double
  public let longitude: Double

  public init(latitude: Double, longitude: Double) {
    self.latitude = latitude
    self.longitude = longitude
  }

  /// Nil on a day when the sun does not cross the horizon.
  public func time(of event: Event, on day: Day, in zone: Zone) -> WallTime? {
    let clockNoon = Double(zone.moment(on: day, at: .hours(12)).sinceEpoch.seconds) / 86400
    let meridian = 0.5 - longitude / 360
    let meanNoon = (clockNoon - meridian).rounded() + meridian
    let side: Double = event == .sunrise ? -1 : 1
    var estimate = meanNoon
    // The sun moves on during the day, so its position is taken again at each better estimate.
    for _ in 0..<3 {
      let (declination, lead) = Self.position(atDay: estimate)
      let place = latitude * Self.degree
      let cosine = (sin(Self.horizon) - sin(place) * sin(declination)) / (cos(place) * cos(declination))
      guard abs(cosine) <= 1 else { return nil }
      estimate = meanNoon + (side * acos(cosine) - lead) / (2 * .pi)
    }
    return WallTime(sinceEpoch: .seconds(Int((estimate * 86400).rounded())))
  }

  private static let degree: Double = .pi / 180
  /// The sun's centre when its upper edge shows, refraction included.
  private static let horizon: Double = -0.833 * degree

  /// The declination, and how far the true sun is ahead of the mean sun, both in radians.
  private static func position(atDay sinceEpoch: Double) -> (declination: Double, lead: Double) {
    let days = sinceEpoch - 10957.5
    let mean = (280.460 + 0.9856474 * days) * degree
    let anomaly = (357.528 + 0.9856003 * days) * degree
    let ecliptic = mean + (1.915 * sin(anomaly) + 0.020 * sin(2 * anomaly)) * degree
    let tilt = (23.439 - 0.0000004 * days) * degree
    let ascension = atan2(cos(tilt) * sin(ecliptic), cos(ecliptic))
    return (asin(sin(tilt) * sin(ecliptic)), (mean - ascension).remainder(dividingBy: 2 * .pi))
  }
}
