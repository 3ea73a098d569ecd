import Timekeeping

/// Reads both clocks, and asks now and then whether the wall clock can be trusted.
public final class Clock {
  private let scheduler: any Scheduler
  private let readWall: () -> WallTime
  private let isSynchronised: () -> Bool
  private let batteryClocks: String
  /// A battery clock sits on I²C, which can hang.
  private lazy var worker: any Worker = scheduler.makeWorker(name: "clock")
  private var checked: Moment
  private var askedBatteryAt: Uptime?
  /// Grows, because a clock is nearly always vouched for soon after the start or a jump.
  private var recheck: Span = Clock.recheckRange.lowerBound

  private static let recheckRange: ClosedRange<Span> = .seconds(2) ... .minutes(1)
  private static let batteryPatience: Span = .seconds(2)

  /// The first check waits for a battery clock, so make this before the loop runs.
  public init(
    scheduler: any Scheduler, batteryClocks: String = SystemClock.batteryClocks,
    readWall: @escaping () -> WallTime = { .now }, isSynchronised: @escaping () -> Bool
  ) {
    self.scheduler = scheduler
    self.batteryClocks = batteryClocks
    self.readWall = readWall
    self.isSynchronised = isSynchronised
    let isTrusted = isSynchronised() || SystemClock.agreesWithBatteryClock(among: batteryClocks, at: readWall())
    checked = Moment(uptime: scheduler.now, wall: readWall(), clockIsTrusted: isTrusted)
  }

  public var now: Moment {
    var moment = Moment(uptime: scheduler.now, wall: readWall(), clockIsTrusted: checked.clockIsTrusted)
    let hasJumped = jumped(between: checked, and: moment)
    // The kernel stops vouching after nine hours without a network, but a clock that was right stays right until it is set.
    guard hasJumped || (!checked.clockIsTrusted && moment.uptime - checked.uptime >= recheck) else { return moment }
    if askedBatteryAt == nil {
      recheck = hasJumped ? Self.recheckRange.lowerBound : (recheck * 2).clamped(to: Self.recheckRange)
    }
    moment.clockIsTrusted = isSynchronised()
    if !moment.clockIsTrusted, !Files.names(in: batteryClocks).isEmpty {
      let askedAt = askedBatteryAt ?? askBatteryClocks(about: moment)
      // Until the answer comes, the old time stands. Distrusting the new one for a moment would lift a curfew.
      if moment.uptime - askedAt < Self.batteryPatience { return checked.advanced(to: moment.uptime) }
    }
    checked = moment
    return moment
  }

  private func askBatteryClocks(about moment: Moment) -> Uptime {
    askedBatteryAt = moment.uptime
    worker.run(
      { [batteryClocks] in SystemClock.agreesWithBatteryClock(among: batteryClocks, at: moment.wall) },
      then: { [self] agrees in
        askedBatteryAt = nil
        // If the clock has jumped again meanwhile, the next reading sees that against this.
        checked = Moment(uptime: moment.uptime, wall: moment.wall, clockIsTrusted: agrees || isSynchronised())
      })
    return moment.uptime
  }

  private func jumped(between earlier: Moment, and later: Moment) -> Bool {
    (earlier.wall(at: later.uptime) - later.wall).magnitude >= .seconds(1)
  }
}
