import Glibc
import PlainText

/// A time zone: what local clocks show at each moment.
public struct Zone: Sendable {
  public let offset: @Sendable (WallTime) -> Span

  public init(offset: @escaping @Sendable (WallTime) -> Span) { self.offset = offset }

  public static let utc: Zone = Zone { _ in .zero }

  /// Follows `TZ` and /etc/localtime, also when they change.
  public static let system: Zone = Zone { time in
    var seconds = time_t(time.sinceEpoch.seconds)
    var parts = tm()
    tzset()
    localtime_r(&seconds, &parts)
    return .seconds(parts.tm_gmtoff)
  }

  public func local(_ time: WallTime) -> (day: Day, time: Span) {
    let shown = time.sinceEpoch + offset(time)
    let day = Day(number: shown.milliseconds.flooredQuotient(by: Span.days(1).milliseconds))
    return (day, shown - .days(day.number))
  }

  /// When local clocks show this: the jump for a time that summer time skips, and for one that it
  /// repeats the first, unless that lies before `notBefore`.
  public func moment(on day: Day, at time: Span, notBefore: WallTime? = nil) -> WallTime {
    let shown = WallTime(sinceEpoch: .days(day.number) + time)
    let before = offset(shown - .days(1))
    let after = offset(shown + .days(1))
    if before == after { return shown - before }
    let first = shown - before
    let second = shown - after
    let secondExists = offset(second) == after
    if offset(first) == before { return secondExists && first < notBefore ?? first ? second : first }
    if secondExists { return second }
    var early = second
    var late = first
    while late - early > .seconds(1) {
      let middle = early + .seconds((late - early).seconds / 2)
      if offset(middle) == before { early = middle } else { late = middle }
    }
    return late
  }

  /// `2026-03-01T18:01:00+01:00`
  public func iso(_ time: WallTime) -> String {
    let (day, clock) = local(time)
    let offset = offset(time)
    return "\(day.iso)T\(clock.clockFace):\((clock.seconds % 60).zeroPadded(to: 2))"
      + (offset < .zero ? "-" : "+") + offset.magnitude.clockFace
  }

  /// `18:01` on the same day as `now`, otherwise with the date.
  public func brief(_ time: WallTime, seenFrom now: WallTime) -> String {
    let (day, clock) = local(time)
    switch day.number - local(now).day.number {
    case 0: return clock.clockFace
    case -1: return "\(clock.clockFace) yesterday"
    case 1: return "\(clock.clockFace) tomorrow"
    default: return "\(day.iso) \(clock.clockFace)"
    }
  }
}

extension Span {
  /// Hours and minutes since midnight: `06:30`.
  public var clockFace: String { "\((seconds / 3600).zeroPadded(to: 2)):\((seconds / 60 % 60).zeroPadded(to: 2))" }
}
