import DoorProtocol
import Glibc
import Timekeeping

/// Daylight and temperature at 51° north, with frosts in winter.
struct Climate {
  private var dice: Dice
  /// How much warmer than usual the present spell of weather is.
  private var spell: Double = 0

  static let start: WallTime = WallTime(sinceEpoch: .days(firstDay.number))
  private static let firstDay: Day = Day(number: 20454)  // 1 January 2026
  private static let sun: Sun = Sun(latitude: 51, longitude: 0)

  init(seed: Int) { dice = Dice(seed: seed) }

  static func day(at time: Uptime) -> Day { firstDay + time.sinceBoot.seconds / 86400 }
  static func timeOfDay(at time: Uptime) -> Span { .milliseconds(time.sinceBoot.milliseconds % 86_400_000) }

  /// The readings from now, and when they next change: at each hour, sunrise and sunset.
  mutating func readings(at time: Uptime) -> (events: [WorldEvent], until: Uptime) {
    let turns = Sun.Event.allCases.compactMap { Self.sun.time(of: $0, on: Self.day(at: time), in: .utc) }
      .map { Uptime.zero + ($0 - Self.start) }
    let isLight = turns.count { $0 <= time } == 1
    let days = Double(time.sinceBoot.seconds) / 86400
    spell = 0.98 * spell + 0.6 * dice.bell()
    let celsius = 10.5 - 7.5 * cos(2 * .pi * (days - 20) / 365.25) - 3.5 * cos(2 * .pi * (days - 0.15)) + spell
    let nextHour = Uptime.zero + time.sinceBoot.roundedDown(to: .hours(1)) + .hours(1)
    return ([.light(isLight ? 900 : 40), .temperature(celsius)], min(nextHour, turns.first { $0 > time } ?? nextHour))
  }
}
