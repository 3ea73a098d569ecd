import Timekeeping

public enum Position: String, Codable, CaseIterable, Sendable {
  case locked, unlocked

  public var opposite: Position { self == .locked ? .unlocked : .locked }
}

public enum Mode: String, Codable, CaseIterable, Sendable {
  case auto, locked, unlocked

  public init(_ position: Position?) {
    self = position.map { $0 == .locked ? .locked : .unlocked } ?? .auto
  }
}

/// The lines of the decision table, in their order.
public enum Reason: String, Codable, CaseIterable, Sendable {
  case release, manual, away
  case letIn = "let-in"
  case letOut = "let-out"
  case petOutside = "pet-outside"
  case keepIn = "keep-in"
  case curfew, cold, hot, dark, sensor
  case indoorPet = "indoor-pet"
  case selective, clear

  /// It is meant to last day and night, while the pets that may pass are let through.
  public var letsSomePetsThrough: Bool { self == .indoorPet || self == .selective }
}

public struct Decision: Equatable, Codable, Sendable {
  public let position: Position
  public let reason: Reason

  public init(_ position: Position, _ reason: Reason) {
    self.position = position
    self.reason = reason
  }
}

/// What the switch confirms.
public enum LatchState: String, Codable, Sendable {
  case locked, unlocked, moving, jammed

  /// Nil unless the bolt is known to be at one end.
  public var position: Position? {
    switch self {
    case .locked: .locked
    case .unlocked: .unlocked
    case .moving, .jammed: nil
    }
  }
}

public enum Whereabouts: String, Codable, Sendable {
  case home, out
}

/// A part that is in use and does not work.
public enum Fault: String, Codable, CaseIterable, Sendable {
  case light, temperature, latch, bluetooth, clock, storage, config, reader, flap, release, button, led, control
  case outside, power
  case insideReader = "inside-reader"
  case entryLatch = "entry-latch"
}

public enum Reading: Equatable, Sendable {
  case good(Double)
  case failed(Problem)
}

/// When something happened. Within one run it survives a jump of the wall clock.
public struct Stamp: Equatable, Sendable {
  public let recorded: WallTime
  /// Nil if it is from an earlier run.
  let uptime: Uptime?

  init(_ now: Moment) {
    recorded = now.wall
    uptime = now.uptime
  }

  init(stored: WallTime) {
    recorded = stored
    uptime = nil
  }

  public func time(seenFrom now: Moment) -> WallTime { uptime.map(now.wall(at:)) ?? recorded }
}
