import Timekeeping

/// Gets the bolt to the wanted position: drive, confirm, rest; or back off, retry and report a jam.
public struct Latch: Sendable {
  private enum Phase: Equatable {
    case idle
    case driving(Position, since: Uptime)
    case backingOff(to: Position, until: Uptime)
    case waiting(until: Uptime)
  }

  public private(set) var wanted: Position?
  public private(set) var isWaitingForFlap: Bool = false
  /// What the reed switch says; nil without one, or while it cannot be read.
  public private(set) var sensed: Position?
  public private(set) var actuator: ActuatorState = .preparing
  /// Where the last finished move left the bolt; nil while one is unfinished.
  private var arrived: Position?
  /// The bolt may not be where it seems to be, so it is driven all the same.
  private var positionIsInDoubt: Bool
  private var phase: Phase = .idle
  /// The other latch has only just begun to move.
  private var isWaitingItsTurn: Bool = false
  private var mechanism: Mechanism
  private var retries: Retries = Retries()
  private var jam: Jam

  /// For the switch to answer after the travel, and between quick attempts.
  private static let grace: Span = .milliseconds(500)

  init(memory: Memory.Bolt, rule: LatchRule, at now: Uptime) {
    arrived = memory.arrived
    mechanism = Mechanism(rule, pulsedFor: memory.pulsedFor)
    jam = Jam(shortOf: rule.hasSwitch ? memory.jammedShortOf : nil)
    positionIsInDoubt = memory.wasMoving && mechanism.canTurnBack
    // The door may still be travelling from a pulse given before the restart.
    if let goal = mechanism.unconfirmedPulse { phase = .driving(goal, since: now - rule.pulseTime) }
  }

  var memory: Memory.Bolt {
    Memory.Bolt(
      arrived: arrived, wasMoving: isBusy || positionIsInDoubt, pulsedFor: mechanism.unconfirmedPulse,
      jammedShortOf: jammedShortOf)
  }

  /// The position that could not be reached, until the bolt has been seen to move.
  public var jammedShortOf: Position? { jam.shortOf }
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
  private var isRetrying: Bool { retries.failures > 0 && !isJammed }

  /// It is trying to unlock, and has neither got there nor given up.
  var isOpening: Bool {
    wanted == .unlocked && position != .unlocked && !isJammed && (isBusy || isRetrying || isWaitingItsTurn)
  }

  /// Nothing more will happen soon.
  public var isSettled: Bool {
    !isBusy && !isRetrying && !isWaitingItsTurn && (actuator != .preparing || wanted == position)
  }

  mutating func sense(_ position: Position?, at now: Uptime, effects: inout [Effect]) {
    defer { sensed = position }
    guard let position, let before = sensed, position != before else { return }
    jam.noteMovement()
    guard !isBusy else { return }
    arrived = position
    guard position.opposite == wanted, phase == .idle else { return }
    effects.append(.notice(.movedByHand(position)))
    phase = .waiting(until: now + retries.takePause(afterMoveByHandTo: position))
  }

  mutating func actuatorChanged(_ state: ActuatorState) {
    actuator = state
    // A pulse may have gone out all the same, so only the switch can end that move.
    guard state != .ready, mechanism.unconfirmedPulse == nil else { return }
    if isBusy { phase = .idle }
    mechanism.forgetOutput()
    retries.forgetFailures()
  }

  mutating func reconfigure(from old: LatchRule, to new: LatchRule) {
    if (old.isPulsed, old.isHeld) != (new.isPulsed, new.isHeld) { mechanism = Mechanism(new) }
    if !new.hasSwitch {
      sensed = nil
      jam.end()
    }
  }

  /// An owner's command: try again now, even with another pulse.
  mutating func retryNow() {
    retries = Retries()
    guard !isBusy else { return }
    phase = .idle
    mechanism.forgetPulse()
  }

  /// Something else has moved the bolt, or its settings have.
  mutating func forgetPosition() {
    positionIsInDoubt = true
    mechanism.forgetOutput()
  }

  mutating func advance(
    to now: Uptime, wanted new: Position?, mayClose: Bool, hasItsTurn: Bool = true, rule: LatchRule,
    effects: inout [Effect]
  ) {
    if new != wanted, wanted != nil {
      retryNow()
      // After a jam the switch itself is in doubt, so agreeing with it is not enough.
      if isJammed { positionIsInDoubt = true }
    }
    wanted = new
    isWaitingItsTurn = !hasItsTurn
    guard hasItsTurn else { return }
    switch phase {
    case .driving(let goal, let since):
      watchTravel(to: goal, since: since, now: now, mayClose: mayClose, rule: rule, effects: &effects)
    case .backingOff(.locked, _) where !mayClose:
      drive(to: .unlocked, at: now, effects: &effects)
    case .backingOff(let goal, let until) where now >= until:
      effects.append(.rest)
      arrived = sensed ?? goal
      positionIsInDoubt = goal != wanted
      pauseBeforeRetry(at: now, rule: rule)
    case .waiting(let until) where now >= until || (sensed == wanted && !positionIsInDoubt):
      phase = .idle
    case .backingOff, .waiting, .idle:
      break
    }
    if let due = retries.jamIsDue, now >= due, let wanted { jam.begin(shortOf: wanted, effects: &effects) }
    if phase == .idle { startIfNeeded(at: now, mayClose: mayClose, effects: &effects) }
  }

  func deadline(after now: Uptime, rule: LatchRule) -> Uptime? {
    guard !isWaitingItsTurn else { return nil }
    let report = isJammed ? nil : retries.jamIsDue
    switch phase {
    case .idle:
      return report
    case .backingOff(_, let until), .waiting(let until):
      return earliest(until, report)
    case .driving(_, let since):
      let end = since + rule.timeToArrive
      return earliest(now < end ? end : end + Self.grace, report)
    }
  }

  private mutating func startIfNeeded(at now: Uptime, mayClose: Bool, effects: inout [Effect]) {
    let wasWaiting = isWaitingForFlap
    isWaitingForFlap = false
    guard let wanted else { return }
    if position == wanted, !mechanism.needsDrive(at: wanted, positionIsInDoubt: positionIsInDoubt) {
      let isNews =
        (isJammed && jam.isFreed(sensed: sensed)) || retries.failures > 0 || mechanism.unconfirmedPulse != nil
      if isNews { succeed(at: wanted, effects: &effects) }
      arrived = wanted
      positionIsInDoubt = false
      return
    }
    guard actuator == .ready, mechanism.mayDrive(to: wanted, from: sensed) else { return }
    guard wanted == .unlocked || mayClose || (mechanism.holdsItsPosition && sensed == .locked) else {
      isWaitingForFlap = true
      if mechanism.hasUnknownOutput, position != .locked { send(.unlocked, effects: &effects) }
      if !wasWaiting { effects.append(.notice(.waitingForFlap)) }
      return
    }
    drive(to: wanted, at: now, effects: &effects)
    // Taking up a level that the latch already has is no move.
    let isNoMove = mechanism.holdsItsPosition && position == wanted && !isJammed && retries.failures == 0
    if isNoMove { phase = .idle }
    arrived = isNoMove ? wanted : nil
  }

  private mutating func drive(to goal: Position, at now: Uptime, effects: inout [Effect]) {
    send(goal, effects: &effects)
    phase = .driving(goal, since: now)
    positionIsInDoubt = false
    retries.noteAttempt(at: now)
  }

  private mutating func send(_ goal: Position, effects: inout [Effect]) {
    effects.append(.drive(goal))
    mechanism.noteDrive(to: goal)
  }

  private mutating func watchTravel(
    to goal: Position, since: Uptime, now: Uptime, mayClose: Bool, rule: LatchRule, effects: inout [Effect]
  ) {
    // A flap that starts to move turns a closing bolt round.
    if mechanism.canTurnBack, let allowed = mayClose ? wanted : .unlocked, allowed != goal {
      return drive(to: allowed, at: now, effects: &effects)
    }
    let end = since + rule.timeToArrive
    guard now >= end else { return }
    if sensed ?? goal == goal {
      effects.append(.rest)
      phase = .idle
      arrived = goal
      if goal == wanted { succeed(at: goal, effects: &effects) } else { mechanism.forgetPulse() }
    } else if wanted == nil {
      effects.append(.rest)
      phase = .idle
      arrived = sensed
    } else if now >= end + Self.grace {
      retries.noteFailure(ofAttemptAt: since)
      fail(shortOf: goal, now: now, mayClose: mayClose, rule: rule, effects: &effects)
    }
  }

  private mutating func succeed(at position: Position, effects: inout [Effect]) {
    retries.noteSuccess()
    mechanism.forgetPulse()
    if jam.isFreed(sensed: sensed) { jam.end() }
    if jammedShortOf != .unlocked { effects.append(.notice(.confirmed(position))) }
  }

  private mutating func fail(
    shortOf goal: Position, now: Uptime, mayClose: Bool, rule: LatchRule, effects: inout [Effect]
  ) {
    let isLast = !mechanism.canTurnBack || retries.failures > rule.retries
    jam.failuresInPlace += 1
    if isLast || jam.failuresInPlace > rule.retries { jam.begin(shortOf: goal, effects: &effects) }
    // A bolt that would not close is drawn back; one that would not open is pushed only to free it.
    if mechanism.canTurnBack, goal == .locked || (!isLast && mayClose) {
      send(goal.opposite, effects: &effects)
      phase = .backingOff(to: goal.opposite, until: now + rule.travelTime)
    } else {
      effects.append(.rest)
      arrived = sensed
      if mechanism.canTurnBack { pauseBeforeRetry(at: now, rule: rule) } else { phase = .idle }
    }
  }

  private mutating func pauseBeforeRetry(at now: Uptime, rule: LatchRule) {
    let hasQuickAttempts = retries.failures <= rule.retries
    if !hasQuickAttempts { positionIsInDoubt = false }
    phase = .waiting(until: now + (hasQuickAttempts ? Self.grace : retries.takeSlowPause(before: wanted)))
  }
}
