import DoorCore
import DoorProtocol
import LinuxSystem
import Timekeeping

/// The physical door: daylight, its bolts, and a flap that swings back and bounces.
public struct World: Sendable {
  /// Something that a device would notice.
  public enum Change: Equatable, Sendable {
    case bolt(Position)
    case entryBolt(Position)
    case flap(Swing, isActive: Bool)
    case tag(String)
    case tagInside(String)
    case outside(Bool)
    case release(Bool)
    case button(isDown: Bool)
    case reader(works: Bool)
  }

  private enum Step {
    case change(Change)
    case attempt(Swing)
    case nextInLine
  }

  public var rules: Rules
  public private(set) var light: Int? = 900
  public private(set) var celsius: Double? = 20
  public private(set) var latch: SlidingBolt
  /// It bars nothing unless the rules have an entry latch.
  public private(set) var entryLatch: SlidingBolt = SlidingBolt(at: .unlocked)
  public private(set) var isSomeoneOutside: Bool = false
  public private(set) var isReleased: Bool = false
  public private(set) var isButtonDown: Bool = false
  public private(set) var readerWorks: Bool = true
  public private(set) var powerIsLow: Bool = false
  public private(set) var swing: Swing?
  private var steps: [(time: Uptime, step: Step)] = []
  /// Pets that wait for the flap.
  private var line: ArraySlice<Swing> = []
  private var flapIsFree: Uptime = .zero

  public init(rules: Rules, bolt: Position, entryBolt: Position = .unlocked) {
    self.rules = rules
    latch = SlidingBolt(at: bolt)
    entryLatch = SlidingBolt(at: entryBolt)
  }

  init(rules: Rules, as checkpoint: Checkpoint) {
    self.init(rules: rules, bolt: checkpoint.door.bolt.arrived ?? checkpoint.door.decision?.position ?? .unlocked)
    if checkpoint.sensors.contains(.light) { light = checkpoint.light.map { Int(min(max($0, 0), 1023)) } }
    if checkpoint.sensors.contains(.temperature) { celsius = checkpoint.celsius }
    if checkpoint.sensors.contains(.reader) { readerWorks = checkpoint.door.reader.portWasOpen }
    latch = SlidingBolt(at: bolt, isJammed: checkpoint.door.bolt.jammedShortOf != nil)
    if let entry = checkpoint.door.entry?.bolt {
      entryLatch = SlidingBolt(at: entry.arrived ?? .unlocked, isJammed: entry.jammedShortOf != nil)
    }
    isReleased = checkpoint.isReleased
    isSomeoneOutside = checkpoint.outsideIsActive
  }

  mutating func setWeather(light: Int, celsius: Double) {
    self.light = light
    self.celsius = celsius
  }

  public var bolt: Position { latch.position }
  public var isJammed: Bool { latch.isJammed }
  /// Each row of a replay asks for this, and the form of `earliest` that takes a list is slower.
  public var nextChange: Uptime? { earliest(earliest(latch.arrival, entryLatch.arrival), steps.first?.time) }

  public func bars(_ swing: Swing) -> Bool { bolt(against: swing)?.position == .locked }

  private func bolt(against swing: Swing) -> SlidingBolt? {
    swing == .outward || rules.latch.blocks == .both ? latch : rules.entryLatch == nil ? nil : entryLatch
  }

  public mutating func apply(_ event: WorldEvent, at now: Uptime) {
    switch event {
    case .light(let level): light = level
    case .temperature(let value): celsius = value
    case .power(let isLow): powerIsLow = isLow
    case .goOut: schedule(.attempt(.outward), at: now)
    case .comeIn: schedule(.attempt(.inward), at: now)
    case .tag(let tag): schedule(.change(.tag(tag)), at: now)
    case .tagInside(let tag): schedule(.change(.tagInside(tag)), at: now)
    case .outside(let isOn): schedule(.change(.outside(isOn)), at: now)
    case .release(let isOn): schedule(.change(.release(isOn)), at: now)
    case .reader(let works): schedule(.change(.reader(works: works)), at: now)
    case .propFlap(let isOpen): schedule(.change(.flap(.outward, isActive: isOpen)), at: now)
    case .nudge, .knock:
      hold(event == .knock ? .inward : .outward, from: now, for: .milliseconds(rules.flap.nudgeTime.milliseconds / 2))
    case .jam(let isOn): latch.jam(isOn, rule: rules.latch, at: now)
    case .jamEntry(let isOn): entryLatch.jam(isOn, rule: rules.entryLatch ?? rules.latch, at: now)
    case .button:
      schedule(.change(.button(isDown: true)), at: now)
      schedule(.change(.button(isDown: false)), at: now + .milliseconds(100))
    }
  }

  /// Nil lets the bolt stay where it is.
  public mutating func drive(to position: Position?, at now: Uptime) {
    latch.drive(to: position, rule: rules.latch, at: now)
  }

  public mutating func driveEntry(to position: Position?, at now: Uptime) {
    entryLatch.drive(to: position, rule: rules.entryLatch ?? rules.latch, at: now)
  }

  /// Closes one flap switch for a while.
  public mutating func hold(_ swing: Swing, from start: Uptime, for length: Span) {
    schedule(.change(.flap(swing, isActive: true)), at: start)
    schedule(.change(.flap(swing, isActive: false)), at: start + length)
  }

  /// The next change that is due, or nil when there is none.
  public mutating func takeChange(at now: Uptime) -> Change? {
    if let position = latch.takeArrival(at: now) { return .bolt(position) }
    if let position = entryLatch.takeArrival(at: now) { return .entryBolt(position) }
    while let first = steps.first, first.time <= now {
      steps.removeFirst()
      switch first.step {
      case .attempt(let swing):
        line.append(swing)
        if line.count == 1 { serveLine(at: now) }
      case .nextInLine: serveLine(at: now)
      case .change(let change): if record(change) { return change }
      }
    }
    return nil
  }

  /// Returns whether any device notices.
  private mutating func record(_ change: Change) -> Bool {
    switch change {
    case .flap(let way, let isActive): swing = isActive ? way : swing == way ? nil : swing
    case .outside(let isOn): isSomeoneOutside = isOn
    case .release(let isOn): isReleased = isOn
    case .button(let isDown): isButtonDown = isDown
    case .reader(let works): readerWorks = works
    case .tag: return readerWorks && rules.reader.isFitted
    case .tagInside: return rules.reader.hasInside
    case .bolt, .entryBolt: break
    }
    return true
  }

  /// A pet waits for the one before it, and for a bolt that is drawing back.
  private mutating func serveLine(at now: Uptime) {
    while let way = line.first {
      if now < flapIsFree { return schedule(.nextInLine, at: flapIsFree) }
      if bars(way), let arrival = bolt(against: way)?.arrival { return schedule(.nextInLine, at: arrival) }
      line.removeFirst()
      if !bars(way) { pass(way, at: now) }
    }
  }

  private mutating func pass(_ way: Swing, at now: Uptime) {
    let rule = rules.flap
    let gap = min(Span.milliseconds(100), .milliseconds(rules.flap.settleTime.milliseconds / 2))
    let swings: [(Swing, Span)] = [
      (way, rule.passageTime * 2),
      (way == .outward ? .inward : .outward, .milliseconds(rule.passageTime.milliseconds / 2)),
      (way, .milliseconds(rule.nudgeTime.milliseconds / 2)),
    ]
    var time = now
    for (direction, length) in swings {
      hold(direction, from: time, for: length)
      time = time + length + gap
    }
    flapIsFree = time + rule.settleTime + .milliseconds(200)
  }

  private mutating func schedule(_ step: Step, at time: Uptime) {
    steps.insert((time, step), at: steps.lastIndex { $0.time <= time }.map { $0 + 1 } ?? 0)
  }
}
