import Glibc

/// A point on the monotonic clock. All delays use it, because a Pi's wall clock can jump.
public struct Uptime: Hashable, Comparable, Sendable {
  public let sinceBoot: Span

  public init(sinceBoot: Span) { self.sinceBoot = sinceBoot }

  public static let zero: Uptime = Uptime(sinceBoot: .zero)
  public static var now: Uptime { Uptime(sinceBoot: read(CLOCK_MONOTONIC)) }

  public static func < (left: Uptime, right: Uptime) -> Bool { left.sinceBoot < right.sinceBoot }
  public static func + (time: Uptime, span: Span) -> Uptime { Uptime(sinceBoot: time.sinceBoot + span) }
  public static func - (time: Uptime, span: Span) -> Uptime { Uptime(sinceBoot: time.sinceBoot - span) }
  public static func - (left: Uptime, right: Uptime) -> Span { left.sinceBoot - right.sinceBoot }
}

/// A point on the wall clock. Stored as milliseconds since 1970.
public struct WallTime: Hashable, Comparable, Sendable, Codable {
  public let sinceEpoch: Span

  public init(sinceEpoch: Span) { self.sinceEpoch = sinceEpoch }
  public init(from decoder: any Decoder) throws { sinceEpoch = try Span(from: decoder) }
  public func encode(to encoder: any Encoder) throws { try sinceEpoch.encode(to: encoder) }

  public static var now: WallTime { WallTime(sinceEpoch: read(CLOCK_REALTIME)) }

  public static func < (left: WallTime, right: WallTime) -> Bool { left.sinceEpoch < right.sinceEpoch }
  public static func + (time: WallTime, span: Span) -> WallTime { WallTime(sinceEpoch: time.sinceEpoch + span) }
  public static func - (time: WallTime, span: Span) -> WallTime { WallTime(sinceEpoch: time.sinceEpoch - span) }
  public static func - (left: WallTime, right: WallTime) -> Span { left.sinceEpoch - right.sinceEpoch }
}

extension Range<WallTime> {
  public var length: Span { upperBound - lowerBound }
}

/// Both clocks, read together.
public struct Moment: Equatable, Sendable {
  public var uptime: Uptime
  public var wall: WallTime
  public var clockIsTrusted: Bool

  public init(uptime: Uptime, wall: WallTime, clockIsTrusted: Bool) {
    self.uptime = uptime
    self.wall = wall
    self.clockIsTrusted = clockIsTrusted
  }

  /// For going over recorded times, where the wall clock is all that there is.
  public init(_ wall: WallTime) {
    self.init(uptime: Uptime(sinceBoot: wall.sinceEpoch), wall: wall, clockIsTrusted: true)
  }

  public func wall(at time: Uptime) -> WallTime { wall + (time - uptime) }

  public func advanced(to time: Uptime) -> Moment {
    Moment(uptime: time, wall: wall(at: time), clockIsTrusted: clockIsTrusted)
  }
}

/// The earlier of two deadlines, where nil is never.
@inlinable
public func earliest(_ first: Uptime?, _ second: Uptime?) -> Uptime? {
  guard let first, let second else { return first ?? second }
  return min(first, second)
}

/// The same for more than two. It is inlined, so that the list need not be allocated.
@inlinable @inline(__always)
public func earliest(_ first: Uptime?, _ second: Uptime?, _ others: Uptime?...) -> Uptime? {
  others.reduce(earliest(first, second)) { earliest($0, $1) }
}

private func read(_ clock: clockid_t) -> Span {
  var time = timespec()
  clock_gettime(clock, &time)
  return .milliseconds(time.tv_sec * 1000 + time.tv_nsec / 1_000_000)
}
