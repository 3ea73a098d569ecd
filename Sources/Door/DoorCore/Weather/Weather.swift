import Timekeeping

/// Turns readings into dark, cold, hot and failed.
public struct Weather: Equatable, Sendable {
  public private(set) var light: Sensor
  public private(set) var temperature: Sensor
  public private(set) var dark: Condition
  public private(set) var cold: Condition
  public private(set) var hot: Condition
  public private(set) var isDarkTooLong: Bool = false
  private var darkness: Stopwatch
  private var failedInHarshWeather: Bool

  init(memory: Memory.Conditions, rules: Rules, at now: Uptime) {
    light = Sensor(hasFailed: memory.lightFailed, unreadFor: memory.lightUnreadFor, at: now)
    temperature = Sensor(hasFailed: memory.temperatureFailed, unreadFor: memory.temperatureUnreadFor, at: now)
    dark = Condition(restoring: memory.dark, turningFor: memory.darkTurningFor)
    cold = Condition(restoring: memory.cold, turningFor: memory.coldTurningFor)
    hot = Condition(restoring: memory.hot, turningFor: memory.hotTurningFor)
    failedInHarshWeather = memory.failedInHarshWeather ?? false
    darkness = Stopwatch(showing: memory.darkFor, at: now)
    isDarkTooLong = darknessFails(rules.light).map { now >= $0 } ?? false
  }

  func memory(_ rules: Rules, at now: Uptime, isExact: Bool) -> Memory.Conditions {
    Memory.Conditions(
      dark: dark.state, cold: cold.state, hot: hot.state,
      darkFor: isDarkTooLong ? rules.light.maxDark : darkness.stored(at: now, isExact: isExact),
      lightFailed: light.hasFailed, temperatureFailed: temperature.hasFailed,
      failedInHarshWeather: temperature.hasFailed && failedInHarshWeather ? true : nil,
      darkTurningFor: dark.turningFor(at: now, isExact: isExact),
      coldTurningFor: cold.turningFor(at: now, isExact: isExact),
      hotTurningFor: hot.turningFor(at: now, isExact: isExact),
      lightUnreadFor: light.unreadFor(at: now, isExact: isExact),
      temperatureUnreadFor: temperature.unreadFor(at: now, isExact: isExact))
  }

  mutating func record(light reading: Reading, at now: Uptime) { light.record(reading, at: now) }
  mutating func record(temperature reading: Reading, at now: Uptime) { temperature.record(reading, at: now) }

  /// An owner who moves the threshold to the present light, or below it, is saying that the door locked too early. At dusk
  /// the light would never climb past the margin by itself.
  mutating func endNight(ifLightReaches threshold: Int) {
    if dark.isActive, let level = light.value, level >= Double(threshold) { dark = Condition(false) }
  }

  /// A pet that is kept waiting outside now can come to harm. A thermometer that fails does not end that.
  public var isHarsh: Bool { cold.isActive || hot.isActive || (temperature.hasFailed && failedInHarshWeather) }

  public var lightHasFailed: Bool { light.hasFailed || isDarkTooLong }

  /// Whether a reading every few seconds is enough: nothing is about to change, and no delay is that short.
  public func isSteady(_ rules: Rules) -> Bool {
    hasHeardFromAll(rules) && light.lastReadWasGood && temperature.lastReadWasGood && dark.flipsAt == nil
      && min(rules.light.darkDelay, rules.light.lightDelay, rules.light.sensor.timeout) >= .seconds(30)
  }

  /// Whether the temperature is further from every limit than weather can take it in a quarter of a minute.
  public func isMild(_ rule: TemperatureRule) -> Bool {
    guard let celsius = temperature.value, min(rule.delay, rule.sensor.timeout) >= .seconds(30) else { return false }
    return celsius > rule.coldEnds + 3 && celsius < rule.hotEnds - 3
  }

  func isUnmoved(byLight level: Double, _ rule: LightRule) -> Bool {
    guard rule.sensor.isEnabled else { return true }
    return light.lastReadWasGood
      && dark.stands(begins: level < Double(rule.darkBelow), ends: level > Double(rule.lightAbove))
  }

  func isUnmoved(byCelsius celsius: Double, _ rule: TemperatureRule) -> Bool {
    guard rule.sensor.isEnabled else { return true }
    return temperature.lastReadWasGood && cold.stands(begins: celsius < rule.low, ends: celsius >= rule.coldEnds)
      && hot.stands(begins: celsius > rule.high, ends: celsius <= rule.hotEnds)
  }

  /// The first of `cold`, `hot`, `dark` and `sensor` that applies.
  func reasonToLock(_ rules: Rules) -> Reason? {
    if cold.isActive { return .cold }
    if hot.isActive { return .hot }
    if dark.isActive, !isDarkTooLong { return .dark }
    if lightHasFailed, rules.light.sensor.onFailure == .lock { return .sensor }
    if temperature.hasFailed, rules.temperature.sensor.onFailure == .lock { return .sensor }
    return nil
  }

  func hasHeardFromAll(_ rules: Rules) -> Bool {
    (light.hasReported || !rules.light.sensor.isEnabled)
      && (temperature.hasReported || !rules.temperature.sensor.isEnabled)
  }

  mutating func advance(_ rules: Rules, to now: Uptime, effects: inout [Effect]) {
    advanceLight(rules.light, to: now, effects: &effects)
    advanceTemperature(rules.temperature, to: now, effects: &effects)
  }

  func deadline(_ rules: Rules) -> Uptime? {
    earliest(
      dark.flipsAt, cold.flipsAt, hot.flipsAt, light.failsAt(rules.light.sensor),
      temperature.failsAt(rules.temperature.sensor), isDarkTooLong ? nil : darknessFails(rules.light))
  }

  private func darknessFails(_ rule: LightRule) -> Uptime? {
    rule.maxDark > .zero ? darkness.reaches(rule.maxDark) : nil
  }

  private mutating func advanceLight(_ rule: LightRule, to now: Uptime, effects: inout [Effect]) {
    if !rule.sensor.isEnabled {
      light = Sensor(hasFailed: false, at: now)
      dark = Condition(nil)
    } else if let why = light.checkAge(rule.sensor, at: now) {
      dark = Sensor.forgotten(rule.sensor)
      effects.append(.notice(.sensorFailed(.light, .badReads(why))))
    } else if let level = light.value {
      dark.update(
        first: level < Double(rule.threshold), begins: level < Double(rule.darkBelow),
        ends: level > Double(rule.lightAbove), delays: (rule.darkDelay, rule.lightDelay), at: now)
    }
    darkness.run(dark.isActive, at: now)
    let wasTooLong = isDarkTooLong
    isDarkTooLong = darknessFails(rule).map { now >= $0 } ?? false
    if isDarkTooLong, !wasTooLong {
      effects.append(.notice(.sensorFailed(.light, .darkTooLong)))
    }
  }

  private mutating func advanceTemperature(_ rule: TemperatureRule, to now: Uptime, effects: inout [Effect]) {
    if !rule.sensor.isEnabled {
      temperature = Sensor(hasFailed: false, at: now)
      cold = Condition(nil)
      hot = Condition(nil)
    } else if let why = temperature.checkAge(rule.sensor, at: now) {
      failedInHarshWeather = cold.isActive || hot.isActive
      cold = Sensor.forgotten(rule.sensor)
      hot = Sensor.forgotten(rule.sensor)
      effects.append(.notice(.sensorFailed(.temperature, .badReads(why))))
    } else if let celsius = temperature.value {
      let isCold = celsius < rule.low
      let isHot = celsius > rule.high
      let delays = (rule.delay, rule.delay)
      cold.update(first: isCold, begins: isCold, ends: celsius >= rule.coldEnds, delays: delays, at: now)
      hot.update(first: isHot, begins: isHot, ends: celsius <= rule.hotEnds, delays: delays, at: now)
    }
  }
}
