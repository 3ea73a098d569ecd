import LinuxSystem
import Timekeeping

/// Reads both clocks, and asks now and then whether the wall clock can be trusted.
final class Clock {
  private let isAlwaysTrusted: Bool
  private var checked: Moment?
  /// Grows, because a clock is nearly always vouched for soon after the start or a jump.
  private var recheck: Span = Clock.recheckRange.lowerBound

  private static let recheckRange: ClosedRange<Span> = .seconds(2) ... .minutes(1)

  init(isAlwaysTrusted: Bool) { self.isAlwaysTrusted = isAlwaysTrusted }

  var now: Moment {
    let uptime = Uptime.now
    let wall = WallTime.now
    if let checked, (checked.wall(at: uptime) - wall).magnitude < .seconds(1) {
      // The kernel stops vouching after nine hours without a network, but a clock that was right stays right until it is set.
      if checked.clockIsTrusted || uptime - checked.uptime < recheck {
        return Moment(uptime: uptime, wall: wall, clockIsTrusted: checked.clockIsTrusted)
      }
      recheck = (recheck * 2).clamped(to: Self.recheckRange)
    } else {
      recheck = Self.recheckRange.lowerBound
    }
    let moment = Moment(uptime: uptime, wall: wall, clockIsTrusted: isAlwaysTrusted || SystemClock.isTrusted)
    checked = moment
    return moment
  }
}
