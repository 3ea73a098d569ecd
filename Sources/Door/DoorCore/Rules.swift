import Timekeeping

/// The settings that the door decides by. The values here are the defaults.
public struct Rules: Equatable, Sendable {
  public var light: LightRule = LightRule()
  public var temperature: TemperatureRule = TemperatureRule()
  public var latch: LatchRule = LatchRule()
  /// A second catch, which bars only the way in.
  public var entryLatch: LatchRule?
  public var curfew: Curfew = Curfew()
  public var flap: FlapRule = FlapRule()
  public var reader: ReaderRule = ReaderRule()
  public var outside: OutsideRule = OutsideRule()
  public var pets: [Pet] = []

  public init() {}

  /// Some latch can keep a pet from coming in.
  public var canBarWayIn: Bool { latch.blocks == .both || entryLatch != nil }
}

public enum FailurePolicy: String, CaseIterable, Sendable {
  case ignore, lock
}

public struct SensorRule: Equatable, Sendable {
  public var isEnabled: Bool = true
  public var timeout: Span = .minutes(1)
  public var onFailure: FailurePolicy = .ignore
}

public struct LightRule: Equatable, Sendable {
  public var sensor: SensorRule = SensorRule()
  public var threshold: Int = 700
  public var margin: Int = 30
  public var darkDelay: Span = .minutes(1)
  public var lightDelay: Span = .minutes(2)
  /// Zero is no limit.
  public var maxDark: Span = .hours(20)

  public var darkBelow: Int { threshold - margin }
  public var lightAbove: Int { threshold + margin }
}

public struct TemperatureRule: Equatable, Sendable {
  public var sensor: SensorRule = SensorRule()
  public var low: Double = 2
  public var high: Double = 33
  public var margin: Double = 1
  public var delay: Span = .minutes(1)

  // Rounded, so that 0.1 + 0.4 is not missed by a reading of 0.5.
  public var coldEnds: Double { ((low + margin) * 1e6).rounded() / 1e6 }
  public var hotEnds: Double { ((high - margin) * 1e6).rounded() / 1e6 }
}

public struct LatchRule: Equatable, Sendable {
  public enum Driver: String, CaseIterable, Sendable { case servo, relay }
  public enum RelayMode: String, CaseIterable, Sendable { case hold, pulse }
  public enum Blocks: String, CaseIterable, Sendable { case both, exit }
  public enum OnStop: String, CaseIterable, Sendable { case unlock, hold, lock }

  public var driver: Driver = .servo
  public var relayMode: RelayMode = .hold
  public var blocks: Blocks = .both
  public var hasSwitch: Bool = true
  public var travelTime: Span = .seconds(1)
  public var pulseTime: Span = .milliseconds(1500)
  public var retries: Int = 3
  public var onStop: OnStop = .unlock

  public init() {}

  /// One pulse asks for the other position, whichever that is.
  public var isPulsed: Bool { driver == .relay && relayMode == .pulse }
  /// The position lasts only while the output does.
  public var isHeld: Bool { driver == .relay && relayMode == .hold }
}

public struct FlapRule: Equatable, Sendable {
  public var isFitted: Bool = false
  public var settleTime: Span = .seconds(2)
  public var nudgeTime: Span = .milliseconds(150)
  public var passageTime: Span = .milliseconds(400)
  public var openAlert: Span = .minutes(1)
  /// Zero is no limit.
  public var maxSilence: Span = .days(3)
}

public struct ReaderRule: Equatable, Sendable {
  /// Where a tag must be for the antenna to read it.
  public enum Side: String, CaseIterable, Sendable { case outside, both }

  public var isFitted: Bool = false
  /// There is a reader whose antenna is indoors, with or without the one that `isFitted` is about.
  public var hasInside: Bool = false
  public var side: Side = .outside
  public var openTime: Span = .seconds(10)
  /// It reports a tag as it comes into range, and not again for as long as it stays.
  public var reportsOnce: Bool = false
  public var singleReadTime: Span = .minutes(2)
  public var isSelective: Bool = false
  /// Zero is no limit.
  public var maxSilence: Span = .days(3)

  /// How long after a read its pet may still be at the antenna.
  public var tagTime: Span { reportsOnce ? max(openTime, singleReadTime) : openTime }
}

public struct OutsideRule: Equatable, Sendable {
  public var isFitted: Bool = false
  public var openTime: Span = .seconds(30)
  /// Zero is no limit.
  public var maxSilence: Span = .days(3)
}
