import Timekeeping

/// Follows a curfew on a clock that may be wrong, or may jump.
public struct CurfewWatch: Sendable {
  public private(set) var isActive: Bool = false
  public private(set) var changesAt: WallTime?
  /// There is a curfew, and no clock to keep it by.
  public private(set) var lacksClock: Bool = false
  private(set) var deadline: Uptime?
  private var holdsUntil: Uptime?
  private var answerHolds: Range<WallTime>?
  /// The sun is slow to work out, so these are kept for a day.
  private var known: (day: Day, periods: [Range<WallTime>])?

  /// Long enough for a rebooted Pi to find a time server.
  private static let holdAfterStart: Span = .minutes(5)
  /// An answer looks only a week ahead, so even one that seems to hold for longer is worked out again.
  private static let recheck: Span = .hours(1)

  init(wasActive: Bool, at now: Uptime) { holdsUntil = wasActive ? now + Self.holdAfterStart : nil }

  mutating func rulesChanged() {
    answerHolds = nil
    known = nil
  }

  mutating func advance(_ curfew: Curfew, in zone: Zone, to now: Moment) {
    lacksClock = !curfew.windows.isEmpty && !now.clockIsTrusted
    guard !curfew.windows.isEmpty, now.clockIsTrusted else {
      isActive = lacksClock && now.uptime < holdsUntil ?? now.uptime
      deadline = isActive ? holdsUntil : nil
      changesAt = nil
      rulesChanged()
      return
    }
    holdsUntil = nil
    if answerHolds?.contains(now.wall) != true {
      let today = zone.local(now.wall).day
      if known?.day != today { known = (today, curfew.periods(around: today, in: zone)) }
      let state = Curfew.state(at: now.wall, among: known?.periods ?? [])
      isActive = state.isActive
      changesAt = state.until
      answerHolds = now.wall..<min(changesAt ?? now.wall + Self.recheck, now.wall + Self.recheck)
    }
    deadline = answerHolds.map { now.uptime + ($0.upperBound - now.wall) }
  }
}
