import Timekeeping

/// Gets the bolt to the wanted position: drive, confirm, rest; or back off, retry and report a jam.
public struct Latch: Equatable, Sendable {
  private enum Phase: Equatable {
    case idle
    case driving(Position, since: Uptime)
    case backingOff(to: Position, until: Uptime)
    case waiting(until: Uptime)
  }

  public private(set) var wanted: Position?
  /// The position that could not be reached, until the bolt has been seen to move.
  public private(set) var jammedShortOf: Position?
  public private(set) var isWaitingForFlap: Bool = false
  /// What the reed switch says; nil without one, or while it cannot be read.
  public private(set) var sensed: Position?
  /// Where the last finished move left the bolt; nil while one is unfinished.
  private(set) var arrived: Position?
  /// A pulse has gone out for this position and the switch has not confirmed it.
  private(set) var pulsedFor: Position?
  private var phase: Phase = .idle
  private(set) var actuator: ActuatorState = .preparing
  private var held: Position?
  private var attempts: Int = 0
  /// Attempts that failed since the switch last changed, whichever commands they served.
  private var failuresInPlace: Int = 0
  private var hasMovedSinceJam: Bool = false
  private var firstAttempt: Uptime?
  private var patience: Span = Latch.firstPatience
  private var disturbances: Int = 0
  private var mustDrive: Bool

  /// For the switch to answer after the travel, and between quick attempts.
  private static let grace: Span = .milliseconds(500)
  private static let jamReportedWithin: Span = .seconds(18)
  private static let firstPatience: Span = .seconds(15)

  init(memory: Memory.Bolt, rule: LatchRule, at now: Uptime) {
    arrived = memory.arrived
    pulsedFor = memory.pulsedFor
    jammedShortOf = rule.hasSwitch ? memory.jammedShortOf : nil
    mustDrive = memory.wasMoving && !rule.isPulsed
    // The door may still be travelling from a pulse given before the restart.
    if rule.isPulsed, let target = memory.pulsedFor { phase = .driving(target, since: now - rule.pulseTime) }
  }

  var memory: Memory.Bolt {
    Memory.Bolt(arrived: arrived, wasMoving: isBusy || mustDrive, pulsedFor: pulsedFor, jammedShortOf: jammedShortOf)
  }

  public var isJammed: Bool { jammedShortOf != nil }

  public var isBusy: Bool {
    switch phase {
    case .driving, .backingOff: true
    case .idle, .waiting: false
    }
  }

  /// The switch's word, or without one the last finished move.
  public var position: Position? { sensed ?? arrived }

  public func state(_ rule: LatchRule) -> LatchState {
    // A bolt that would not close can still be confirmed open. One that would not open may be a broken switch.
    if isJammed, !(jammedShortOf == .locked && wanted == .unlocked) { return .jammed }
    if isBusy || (isRetrying && !isWaitingForFlap) { return .moving }
    // With nothing to confirm a position, the honest answer is that the bolt cannot be relied on.
    guard let known = rule.hasSwitch ? sensed : arrived else { return actuator == .preparing ? .moving : .jammed }
    return known == .locked ? .locked : .unlocked
  }

  /// Between the quick attempts of one move.
  private var isRetrying: Bool { attempts > 0 && !isJammed }

  /// It is trying to unlock, and has neither got there nor given up.
  var isOpening: Bool { wanted == .unlocked && position != .unlocked && !isJammed && (isBusy || isRetrying) }

  /// Nothing more will happen soon.
  public var isSettled: Bool { !isBusy && !isRetrying && (actuator != .preparing || wanted == position) }

  mutating func sense(_ position: Position?, at now: Uptime, effects: inout [Effect]) {
    defer { sensed = position }
    guard let position, let before = sensed, position != before else { return }
    failuresInPlace = 0
    hasMovedSinceJam = true
    guard !isBusy else { return }
    arrived = position
    guard position.opposite == wanted, phase == .idle else { return }
    effects.append(.notice(.movedByHand(position)))
    // Fingers may still be there, and a loose wire must not keep the servo running.
    let pause = position == .locked && disturbances == 0 ? .zero : Span.seconds(2 << min(disturbances, 5))
    disturbances += 1
    phase = .waiting(until: now + pause)
  }

  mutating func actuatorChanged(_ state: ActuatorState) {
    actuator = state
    // A pulse may have gone out all the same, so only the switch can end that move.
    guard state != .ready, pulsedFor == nil else { return }
    if isBusy { phase = .idle }
    held = nil
    attempts = 0
    firstAttempt = nil
  }

  /// An owner's command: try again now, even with another pulse.
  mutating func retryNow() {
    attempts = 0
    firstAttempt = nil
    patience = Self.firstPatience
    disturbances = 0
    guard !isBusy else { return }
    phase = .idle
    pulsedFor = nil
  }

  /// Something else has moved the bolt, or its settings have.
  mutating func forgetPosition() {
    mustDrive = true
    held = nil
  }

  mutating func advance(to now: Uptime, wanted new: Position?, mayClose: Bool, rule: LatchRule, effects: inout [Effect])
  {
    if !rule.hasSwitch { jammedShortOf = nil }
    if new != wanted {
      if wanted != nil { retryNow() }
      // After a jam the switch itself is in doubt, so agreeing with it is not enough.
      if wanted != nil, isJammed { mustDrive = true }
      wanted = new
    }
    switch phase {
    case .driving(let target, let since):
      watchTravel(to: target, since: since, now: now, mayClose: mayClose, rule: rule, effects: &effects)
    case .backingOff(let target, let until):
      if target == .locked, !mayClose {
        drive(.unlocked, at: now, rule: rule, effects: &effects)
      } else if now >= until {
        effects.append(.rest)
        arrived = sensed ?? target
        mustDrive = target != wanted
        pauseBeforeRetry(at: now, rule: rule)
      }
    case .waiting(let until):
      if now >= until || (sensed == wanted && !mustDrive) { phase = .idle }
    case .idle:
      break
    }
    if let firstAttempt, let wanted, attempts > 0, now >= firstAttempt + Self.jamReportedWithin {
      reportJam(shortOf: wanted, effects: &effects)
    }
    if phase == .idle { startIfNeeded(at: now, mayClose: mayClose, rule: rule, effects: &effects) }
  }

  func deadline(after now: Uptime, rule: LatchRule) -> Uptime? {
    let report = isRetrying ? firstAttempt.map { $0 + Self.jamReportedWithin } : nil
    switch phase {
    case .idle:
      return report
    case .backingOff(_, let until), .waiting(let until):
      return earliest(until, report)
    case .driving(_, let since):
      let end = since + Self.travel(rule)
      return earliest(now < end ? end : end + Self.grace, report)
    }
  }

  private static func travel(_ rule: LatchRule) -> Span {
    rule.isPulsed ? max(rule.travelTime, rule.pulseTime) : rule.travelTime
  }

  private mutating func startIfNeeded(at now: Uptime, mayClose: Bool, rule: LatchRule, effects: inout [Effect]) {
    let wasWaiting = isWaitingForFlap
    isWaitingForFlap = false
    guard let wanted else { return }
    let isThere = position == wanted && (!mustDrive || rule.isPulsed) && (!rule.isHeld || held == wanted)
    if isThere {
      if (isJammed && isFreed) || attempts > 0 || pulsedFor != nil { succeed(at: wanted, effects: &effects) }
      arrived = wanted
      mustDrive = false
      return
    }
    guard actuator == .ready else { return }
    // A second pulse could reverse the door, and so could one from an unknown position.
    if rule.isPulsed, pulsedFor == wanted || sensed == nil { return }
    let keepsItsPlace = rule.isHeld && sensed == .locked
    guard wanted == .unlocked || mayClose || keepsItsPlace else {
      isWaitingForFlap = true
      // A relay that was left energised by the last run may be closing the bolt just now.
      if rule.isHeld, held == nil, position != .locked {
        effects.append(.drive(.unlocked))
        held = .unlocked
      }
      if !wasWaiting { effects.append(.notice(.waitingForFlap)) }
      return
    }
    drive(wanted, at: now, rule: rule, effects: &effects)
    // Taking up a level that the latch already has is no move.
    if rule.isHeld, position == wanted, !isJammed, attempts == 0 {
      phase = .idle
      arrived = wanted
    }
    if isBusy { arrived = nil }
  }

  private mutating func drive(_ target: Position, at now: Uptime, rule: LatchRule, effects: inout [Effect]) {
    effects.append(.drive(target))
    phase = .driving(target, since: now)
    held = target
    mustDrive = false
    pulsedFor = rule.isPulsed ? target : nil
    firstAttempt = attempts == 0 ? now : firstAttempt
  }

  private mutating func watchTravel(
    to target: Position, since: Uptime, now: Uptime, mayClose: Bool, rule: LatchRule, effects: inout [Effect]
  ) {
    if !rule.isPulsed {
      // A flap that starts to move turns a closing bolt round.
      let allowed: Position? = mayClose ? wanted : .unlocked
      if let allowed, allowed != target { return drive(allowed, at: now, rule: rule, effects: &effects) }
    }
    let end = since + Self.travel(rule)
    guard now >= end else { return }
    if sensed ?? target == target {
      effects.append(.rest)
      phase = .idle
      arrived = target
      if target == wanted { succeed(at: target, effects: &effects) } else { pulsedFor = nil }
    } else if wanted == nil {
      effects.append(.rest)
      phase = .idle
      arrived = sensed
    } else if now >= end + Self.grace {
      firstAttempt = firstAttempt ?? since
      fail(at: target, now: now, mayClose: mayClose, rule: rule, effects: &effects)
    }
  }

  /// Being wanted where it is stuck proves nothing about a jam. Only movement does.
  private var isFreed: Bool { hasMovedSinceJam || sensed == jammedShortOf }

  private mutating func succeed(at position: Position, effects: inout [Effect]) {
    attempts = 0
    firstAttempt = nil
    patience = Self.firstPatience
    pulsedFor = nil
    if isFreed { jammedShortOf = nil }
    if jammedShortOf != .unlocked { effects.append(.notice(.confirmed(position))) }
  }

  private mutating func fail(at target: Position, now: Uptime, mayClose: Bool, rule: LatchRule, effects: inout [Effect])
  {
    attempts += 1
    let isLast = rule.isPulsed || attempts > rule.retries
    failuresInPlace += 1
    if isLast || failuresInPlace > rule.retries { reportJam(shortOf: target, effects: &effects) }
    // A bolt that would not close is drawn back; one that would not open is pushed only to free it.
    if !rule.isPulsed, target == .locked || (!isLast && mayClose) {
      effects.append(.drive(target.opposite))
      held = target.opposite
      phase = .backingOff(to: target.opposite, until: now + rule.travelTime)
    } else {
      effects.append(.rest)
      arrived = sensed
      if rule.isPulsed { phase = .idle } else { pauseBeforeRetry(at: now, rule: rule) }
    }
  }

  private mutating func pauseBeforeRetry(at now: Uptime, rule: LatchRule) {
    guard attempts > rule.retries else {
      phase = .waiting(until: now + Self.grace)
      return
    }
    mustDrive = false
    phase = .waiting(until: now + patience)
    // Being shut out is worse than being left open, so unlocking is tried more often.
    patience = min(patience * 2, wanted == .unlocked ? .minutes(1) : .minutes(5))
  }

  private mutating func reportJam(shortOf goal: Position, effects: inout [Effect]) {
    hasMovedSinceJam = false
    guard goal != jammedShortOf else { return }
    jammedShortOf = goal
    effects.append(.notice(.jammed(wanted: goal)))
  }
}
