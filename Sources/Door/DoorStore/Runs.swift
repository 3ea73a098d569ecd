import Timekeeping

/// Tells from the state file how often the daemon has died or hung, since such a run never gets to say that it ended.
public struct Runs: Equatable, Codable, Sendable {
  private var isRunning: Bool = false
  /// When each of the latest such runs was found to have ended.
  private var deaths: [WallTime] = []
  /// The last death that was the third within an hour, or came within an hour of such a one.
  private var lastOfMany: WallTime?

  private static let tooMany: Int = 3
  private static let within: Span = .hours(1)

  public func keepFailing(at now: WallTime) -> Bool { lastOfMany.map { Self.isRecent($0, at: now) } ?? false }

  mutating func begin(at now: WallTime) {
    defer { isRunning = true }
    guard isRunning else { return }
    deaths = (deaths.filter { Self.isRecent($0, at: now) } + [now]).suffix(Self.tooMany)
    if deaths.count == Self.tooMany || keepFailing(at: now) { lastOfMany = now }
  }

  mutating func end() { isRunning = false }

  /// A Pi's clock can be behind after a power cut.
  private static func isRecent(_ time: WallTime, at now: WallTime) -> Bool { (now - time).magnitude < within }
}
