import Timekeeping

/// A second catch, which bars only the way in. It also keeps the two servos from starting together, because each draws
/// most of its current as it starts, and both at once could brown out their supply.
public struct EntryLatch: Sendable {
  public internal(set) var latch: Latch
  public private(set) var decision: Decision?
  private var lastStart: (isOwn: Bool, at: Uptime)?

  public static let stagger: Span = .milliseconds(250)

  init(memory: Memory.EntryLatch?, rule: LatchRule, at now: Uptime) {
    latch = Latch(memory: memory?.bolt ?? Memory.Bolt(), rule: rule, at: now)
    decision = memory?.decision
  }

  var memory: Memory.EntryLatch { Memory.EntryLatch(bolt: latch.memory, decision: decision) }

  func isTurn(ofEntryLatch isOwn: Bool, at now: Uptime) -> Bool {
    lastStart.map { $0.isOwn == isOwn || now >= $0.at + Self.stagger } ?? true
  }

  mutating func noteStart(ofEntryLatch isOwn: Bool, among effects: some Sequence<Effect>, rules: Rules, at now: Uptime)
  {
    guard rules.latch.driver == .servo, rules.entryLatch?.driver == .servo else { return }
    if effects.contains(where: { if case .drive = $0 { true } else { false } }) { lastStart = (isOwn, now) }
  }

  mutating func decide(_ next: Decision, effects: inout [Effect]) {
    if next != decision { effects.append(.notice(.ofEntryLatch(.decided(next)))) }
    decision = next
  }

  mutating func advance(to now: Uptime, wanted: Position?, mayClose: Bool, rules: Rules, effects: inout [Effect]) {
    guard let rule = rules.entryLatch else { return }
    var own: [Effect] = []
    latch.advance(
      to: now, wanted: wanted, mayClose: mayClose, hasItsTurn: isTurn(ofEntryLatch: true, at: now), rule: rule,
      effects: &own)
    noteStart(ofEntryLatch: true, among: own, rules: rules, at: now)
    effects += own.map(\.ofEntryLatch)
  }

  mutating func sense(_ position: Position?, at now: Uptime, effects: inout [Effect]) {
    var own: [Effect] = []
    latch.sense(position, at: now, effects: &own)
    effects += own.map(\.ofEntryLatch)
  }

  func deadline(after now: Uptime, rules: Rules) -> Uptime? {
    let nextTurn = lastStart.map { $0.at + Self.stagger }.flatMap { $0 > now ? $0 : nil }
    return earliest(nextTurn, rules.entryLatch.flatMap { latch.deadline(after: now, rule: $0) })
  }
}

extension Effect {
  fileprivate var ofEntryLatch: Effect {
    switch self {
    case .drive(let position), .driveEntry(let position): .driveEntry(position)
    case .rest, .restEntry: .restEntry
    case .notice(let notice): .notice(.ofEntryLatch(notice))
    }
  }
}
