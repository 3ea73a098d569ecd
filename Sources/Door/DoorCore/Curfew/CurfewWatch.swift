import Timekeeping

/// Follows a curfew on a clock that may be wrong, or may jump.
public struct CurfewWatch: Sendable {
  public private(set) var isActive: Bool = false
  public private(set) var changesAt: WallTime?
  /// There is a curfew, and no clock to keep it by.
  public private(set) var lacksClock: Bool = false
  private(set) var deadline: Uptime?
  /// Runs while a curfew from before a restart waits for a clock.
  private var hold: Stopwatch
  private var answerHolds: Range<WallTime>?
  /// The sun is slow to work out, so these are kept for a day.
  private var known: (day: Day, periods: [Range<WallTime>])?

  /// Long enough for a rebooted Pi to find a time server.
  private static let holdAfterStart: Span = .minutes(5)
  /// An answer looks only a week ahead, so even one that seems to hold for longer is worked out again.
  private static let recheck: Span = .hours(1)

  /// `heldFor` is nil unless it was in force before the restart.
  init(heldFor: Span?, at now: Uptime) { hold = Stopwatch(showing: heldFor, at: now) }

  func heldFor(at now: Uptime, isExact: Bool) -> Span? {
    isActive ? hold.storedUnlessZero(at: now, isExact: isExact) ?? .zero : nil
  }

  mutating func rulesChanged() {
    answerHolds = nil
    known = nil
  }

  mutating func advance(_ curfew: Curfew, in zone: Zone, to now: Moment) {
    lacksClock = !curfew.windows.isEmpty && !now.clockIsTrusted
    guard !curfew.windows.isEmpty, now.clockIsTrusted else {
      let holdsUntil = hold.reaches(Self.holdAfterStart)
      isActive = lacksClock && now.uptime < holdsUntil ?? now.uptime
      deadline = isActive ? holdsUntil : nil
      changesAt = nil
      rulesChanged()
      return
    }
    hold.run(false, at: now.uptime)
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
