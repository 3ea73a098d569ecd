import Timekeeping

/// The times at which the door is locked whatever the weather.
public struct Curfew: Equatable, Sendable {
  public enum Edge: Equatable, Codable, Sendable {
    case clock(Span)
    case sun(Sun.Event, offset: Span)
  }

  public struct Window: Equatable, Codable, Sendable {
    /// The weekdays on which it begins; Monday is 0.
    public var days: Set<Int>
    public var start: Edge
    public var end: Edge

    public init(days: Set<Int>, start: Edge, end: Edge) {
      self.days = days
      self.start = start
      self.end = end
    }

    public var usesSun: Bool {
      if case .clock = start, case .clock = end { false } else { true }
    }

    /// Settled by the wording, not by the day's times: "sunset to 21:00" must be empty in
    /// midsummer, not last 23 hours.
    var endsNextDay: Bool {
      switch (start, end) {
      case (.clock(let from), .clock(let to)): to <= from
      case (.sun(let from, let early), .sun(let to, let late)) where from == to: late <= early
      case (.sun(let from, _), .sun): from == .sunset
      case (.sun(let from, _), .clock(let to)): to < .hours(from == .sunset ? 14 : 2)
      case (.clock(let from), .sun(let to, _)): to == .sunrise && from >= .hours(10)
      }
    }
  }

  public var windows: [Window] = []
  public var latitude: Double?
  public var longitude: Double?

  /// Whether `time` is inside a window, and when that changes. Nil if it does not within a week.
  public func state(at time: WallTime, in zone: Zone) -> (isActive: Bool, until: WallTime?) {
    Self.state(at: time, among: periods(around: zone.local(time).day, in: zone))
  }

  /// Sorted by their starts.
  func periods(around today: Day, in zone: Zone) -> [Range<WallTime>] {
    (-2...8).flatMap { offset in windows.compactMap { period(of: $0, on: today + offset, in: zone) } }
      .sorted { $0.lowerBound < $1.lowerBound }
  }

  static func state(at time: WallTime, among periods: [Range<WallTime>]) -> (isActive: Bool, until: WallTime?) {
    var end: WallTime?
    for period in periods where period.upperBound > time {
      guard period.lowerBound <= end ?? time else { return (end != nil, end ?? period.lowerBound) }
      end = max(end ?? time, period.upperBound)
    }
    return (end != nil, end.flatMap { $0 - time > .days(7) ? nil : $0 })
  }

  /// The first time after `now` that the clock or the sun reaches this edge, if that is within two days.
  public func next(_ edge: Edge, after now: WallTime, in zone: Zone) -> WallTime? {
    let today = zone.local(now).day
    let times = (-1...2).compactMap { time(of: edge, on: today + $0, in: zone, notBefore: now + .milliseconds(1)) }
    return times.first { $0 > now }
  }

  private func period(of window: Window, on day: Day, in zone: Zone) -> Range<WallTime>? {
    guard window.days.contains(day.weekday), let start = time(of: window.start, on: day, in: zone),
      let end = time(of: window.end, on: window.endsNextDay ? day + 1 : day, in: zone), start < end
    else { return nil }
    return start..<end
  }

  public func time(of edge: Edge, on day: Day, in zone: Zone, notBefore: WallTime? = nil) -> WallTime? {
    switch edge {
    case .clock(let time):
      return zone.moment(on: day, at: time, notBefore: notBefore)
    case .sun(let event, let offset):
      guard let latitude, let longitude else { return nil }
      return Sun(latitude: latitude, longitude: longitude).time(of: event, on: day, in: zone).map { $0 + offset }
    }
  }
}
