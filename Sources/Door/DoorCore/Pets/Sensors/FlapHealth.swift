import Timekeeping

/// Whether the flap switches can be counted on to see every passage. A broken one just stays open.
struct FlapHealth: Sendable {
  var linesAreReadable: Bool = true
  private(set) var silence: RunningTotal
  /// The latest passages, as far back as they all went the same way.
  private var run: Memory.Run?
  /// Whether a pet could have left by the flap since the last passage.
  private var wayOutWasOpen: Bool
  private var wayOutIsOpen: Bool = false

  /// Beyond one passage for each pet, this many more can be gusts, looks through the flap and the front door.
  private static let spareRun: Int = 4
  private static let longestRun: Int = 100

  init(rule: FlapRule, memory: Memory.Flap) {
    silence = RunningTotal(stored: memory.silentFor, limit: rule.maxSilence)
    run = memory.run
    wayOutWasOpen = memory.wayOutWasOpen ?? false
  }

  func memory(at now: Uptime, isExact: Bool) -> Memory.Flap {
    Memory.Flap(run: run, wayOutWasOpen: wayOutWasOpen, silentFor: silence.stored(at: now, isExact: isExact))
  }

  /// The only way that pets still seem to go, if the other switch must be dead.
  func onlyWay(_ rules: Rules) -> Whereabouts? {
    run.flatMap { $0.length >= rules.pets.count + Self.spareRun ? $0.place : nil }
  }

  func isWorking(_ rules: Rules) -> Bool { linesAreReadable && !silence.isTooLong && onlyWay(rules) == nil }

  mutating func noteMovement() { silence.end() }

  mutating func notePassage(to place: Whereabouts) {
    let before = run.flatMap { $0.place == place ? $0.length : nil } ?? 0
    // While the way out is barred, pets leave by the front door, and their entries prove nothing about the switch.
    let isEvidence = place == .out || wayOutWasOpen
    run = Memory.Run(place: place, length: min(before, Self.longestRun) + (isEvidence ? 1 : 0))
    wayOutWasOpen = wayOutIsOpen
  }

  mutating func advance(to now: Uptime, bolt: Doorway.Bolt, rule: FlapRule) {
    wayOutIsOpen = rule.isFitted && bolt.wayOutIsOpen
    if wayOutIsOpen { wayOutWasOpen = true }
    silence.advance(to: now, isCounting: bolt.petsMayPass, limit: rule.isFitted ? rule.maxSilence : .zero)
  }

  func deadline(_ rule: FlapRule) -> Uptime? { silence.deadline(limit: rule.maxSilence) }
}
