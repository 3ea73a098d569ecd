import Timekeeping

/// Reads the passages, if any, from all the swinging and bouncing between two times of rest.
public struct Flap: Equatable, Sendable {
  enum Verdict: Equatable {
    case nudge, entry
    case exits(Int, isDoubtful: Bool)
    /// It stood open, so any pet may have gone either way.
    case unknown
  }

  private struct Movement: Equatable {
    /// The first swing that was more than a nudge.
    var lead: Swing?
    var longestOutward: Span = .zero
    var longestInward: Span = .zero
    /// Finished outward swings that were long enough for a pet. A bounce is shorter.
    var fullSwingsOut: Int = 0
  }

  public private(set) var staysOpen: Bool = false
  private var outwardSince: Uptime?
  private var inwardSince: Uptime?
  private let started: Uptime
  private var lastEdge: Uptime
  private var movement: Movement?

  /// The start counts as an edge: the flap may be swinging through its rest point just then.
  init(at now: Uptime) {
    started = now
    lastEdge = now
  }

  func isAtRest(_ rule: FlapRule, at now: Uptime) -> Bool {
    !rule.isFitted || (outwardSince == nil && inwardSince == nil && now >= lastEdge + rule.settleTime)
  }

  mutating func edge(_ swing: Swing, isActive: Bool, rule: FlapRule, at now: Uptime) {
    guard isActive != ((swing == .outward ? outwardSince : inwardSince) != nil) else { return }
    movement = measured(rule, at: now) ?? Movement()
    if swing == .outward, isFullSwingOut(rule, at: now) { movement?.fullSwingsOut += 1 }
    // A swing that was under way at the start may have been a long one.
    if swing == .outward, isActive, now - started < rule.nudgeTime { movement?.longestOutward = rule.nudgeTime }
    if swing == .outward { outwardSince = isActive ? now : nil } else { inwardSince = isActive ? now : nil }
    lastEdge = now
  }

  /// What the movement would count as if it ended now.
  func verdictSoFar(_ rule: FlapRule, at now: Uptime) -> Verdict? {
    guard let movement = measured(rule, at: now) else { return nil }
    if staysOpen { return .unknown }
    let wentIn = movement.longestInward >= rule.passageTime
    if movement.lead == .inward, wentIn, movement.longestOutward < rule.passageTime { return .entry }
    // No pet can have left unless the flap swung outward. If it did, the safe guess is that one has.
    guard movement.longestOutward >= rule.nudgeTime else { return .nudge }
    let count = movement.fullSwingsOut + (isFullSwingOut(rule, at: now) ? 1 : 0)
    return .exits(max(count, 1), isDoubtful: movement.lead == .inward || count == 0)
  }

  /// Returns the verdict once the flap has come to rest.
  mutating func advance(_ rule: FlapRule, to now: Uptime, effects: inout [Effect]) -> Verdict? {
    guard movement != nil else { return nil }
    if let due = alertsAt(rule), now >= due {
      staysOpen = true
      effects.append(.notice(.flapStaysOpen))
    }
    guard isAtRest(rule, at: now) else { return nil }
    defer {
      movement = nil
      staysOpen = false
    }
    return verdictSoFar(rule, at: now)
  }

  func deadline(_ rule: FlapRule, after now: Uptime) -> Uptime? {
    guard !isAtRest(rule, at: now) else { return nil }
    guard outwardSince != nil || inwardSince != nil else { return lastEdge + rule.settleTime }
    // Waking when a swing begins to count lets it be stored before a crash can lose it.
    let counts = outwardSince.flatMap { start in [start + rule.nudgeTime, start + rule.passageTime].first { $0 > now } }
    return earliest(counts, alertsAt(rule))
  }

  private func isFullSwingOut(_ rule: FlapRule, at now: Uptime) -> Bool {
    outwardSince.map { now - $0 >= rule.passageTime } ?? false
  }

  private func alertsAt(_ rule: FlapRule) -> Uptime? {
    staysOpen ? nil : earliest(outwardSince, inwardSince).map { $0 + rule.openAlert }
  }

  private func measured(_ rule: FlapRule, at now: Uptime) -> Movement? {
    guard var movement else { return nil }
    if let outwardSince { movement.longestOutward = max(movement.longestOutward, now - outwardSince) }
    if let inwardSince { movement.longestInward = max(movement.longestInward, now - inwardSince) }
    if movement.lead == nil, movement.longestOutward >= rule.nudgeTime { movement.lead = .outward }
    if movement.lead == nil, movement.longestInward >= rule.nudgeTime { movement.lead = .inward }
    return movement
  }
}
