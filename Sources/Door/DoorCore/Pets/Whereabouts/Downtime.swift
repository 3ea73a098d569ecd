import Timekeeping

/// The last that was heard of the daemon's run before this one.
public struct LifeSign: Equatable, Codable, Sendable {
  /// Nil if the clock could not be trusted.
  public var wall: WallTime?
  public var sinceBoot: Span
  /// It stopped for a restart or a reboot.
  public var expectsReturn: Bool = false
  /// It knew more about the pets than it had been able to store.
  public var hasUnsavedPets: Bool = false

  public init(at now: Moment) {
    wall = now.clockIsTrusted ? now.wall : nil
    sinceBoot = now.uptime.sinceBoot
  }
}

/// What the door may have missed between its last run and this one.
public enum Downtime: Equatable, Sendable {
  case short
  /// Too long to assume that no pet passed, or of unknown length.
  case long
  /// Passages were seen and never stored.
  case unsaved

  /// A restart or a reboot takes less than this.
  public static let harmless: Span = .minutes(3)

  public init(from last: LifeSign, to now: LifeSign, isSameBoot: Bool) {
    let byClock = last.wall.flatMap { then in now.wall.map { $0 - then } }
    let length: Span?
    if isSameBoot {
      length = max(now.sinceBoot - last.sinceBoot, byClock ?? .zero)
    } else {
      // A Pi has no clock just after a reboot, but then the time since it booted is nearly all of the gap.
      length = byClock?.magnitude ?? (last.expectsReturn ? now.sinceBoot : nil)
    }
    self = last.hasUnsavedPets ? .unsaved : length.map { $0 < Self.harmless } == true ? .short : .long
  }
}
