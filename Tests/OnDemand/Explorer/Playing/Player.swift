import DoorCore
import Timekeeping

/// Lives one life with a running door, and shows the judge all that happens. It leaves out steps that could not happen,
/// such as a read inside of a cat that is outside, so that any part of a life is a life too.
final class Player {
  struct Outcome {
    /// The steps that happened, and when they did. It ends at the breach, if there was one.
    let life: Life
    let breach: Clause?
    let coverage: Coverage
  }

  private let house: House
  private let machine: Machine
  private var judge: Judge
  private var played: [Life.Entry] = []
  private var outside: Set<Cat> = []
  private var lastSwing: Span = .zero - .minutes(1)
  private var portWorksFrom: Span? = .zero

  /// The flap swings for over a second, and has to settle before the door can tell the next cat from this one.
  private static let passageTime: Span = .seconds(4)
  private static let second: Span = .seconds(1)

  /// `config` is what the door is told about the house.
  static func play(_ life: Life, config: String) throws -> Outcome {
    try Player(house: life.house, config: config).play(life)
  }

  private init(house: House, config: String) throws {
    self.house = house
    machine = try Machine(config: config)
    judge = Judge(house: house)
  }

  private func play(_ life: Life) throws -> Outcome {
    try machine.start()
    wait(until: .seconds(5))
    try machine.admitGuest()
    if life.entries.contains(where: { if case .restore = $0.step { true } else { false } }) { try machine.backUp() }
    for entry in life.entries {
      wait(until: entry.time)
      if entry.step.swing != nil, isPossible(entry.step) { wait(until: lastSwing + Self.passageTime) }
      guard judge.breach == nil else { break }
      guard isPossible(entry.step) else { continue }
      try perform(entry.step)
      // No two steps share a second, so the door has heard each one before the next.
      wait(until: machine.now + Self.second)
    }
    wait(until: life.length)
    try machine.kill()
    return Outcome(
      life: Life(house: house, entries: played, length: machine.now), breach: judge.breach, coverage: judge.coverage)
  }

  private func wait(until end: Span) {
    while machine.now < end, judge.breach == nil {
      let isBusy = judge.isWaitingForDoor || machine.now < (played.last?.time ?? .zero) + .seconds(15)
      pass(min(isBusy ? Self.second : .seconds(5), end - machine.now))
    }
  }

  private func pass(_ span: Span) {
    machine.run(for: span)
    judge.look(at: machine.world.bolt, entry: machine.world.entryLatch.position, told: machine.openAlerts, after: span)
  }

  private func isPossible(_ step: Step) -> Bool {
    let readerListens = house.hasReader && machine.isRunning && portWorksFrom.map { machine.now >= $0 } == true
    func isHome(_ cat: Cat) -> Bool { house.cats.contains(cat) && !outside.contains(cat) }
    switch step {
    case .light, .temperature, .jam, .release, .restart, .strangerComesIn: return true
    case .passes(let cat, .outward): return isHome(cat)
    case .passes(let cat, _), .backsOut(let cat): return outside.contains(cat)
    case .usesFrontDoor(let cat): return house.cats.contains(cat)
    case .tag(let cat):
      return readerListens && house.tagged.contains(cat) && (outside.contains(cat) || house.readerSide == .both)
    case .tagInside(let cat):
      return house.hasInsideReader && machine.isRunning && house.tagged.contains(cat) && isHome(cat)
    case .jamEntry: return house.hasEntryLatch
    case .strangeTag: return readerListens
    case .sensor(let isActive): return house.hasSensor && isActive != machine.world.isSomeoneOutside
    case .readerPort(let works): return house.hasReader && works != machine.world.readerWorks
    case .order(let order), .othersOrder(_, let order):
      return machine.isRunning && order.makesSense(in: house) && order.cat.map(house.cats.contains) != false
    case .button, .crash, .stop, .forgetGuest, .restore: return machine.isRunning
    }
  }

  private func perform(_ step: Step) throws {
    if let swing = step.swing {
      // A cat does not push at a bolt that is on its way.
      while machine.world.nextChange != nil { pass(Self.second) }
      guard !machine.world.bars(swing) else { return }
      lastSwing = machine.now
    }
    played.append(Life.Entry(time: machine.now, step: step))
    switch step {
    case .passes(let cat, _), .usesFrontDoor(let cat): outside.formSymmetricDifference([cat])
    // The daemon takes a moment to open the port again.
    case .readerPort(let works): portWorksFrom = works ? machine.now + .seconds(3) : nil
    default: break
    }
    if case .othersOrder(let other, let order) = step, try !machine.isObeyed(order.command, from: other) { return }
    judge.note(step, outside: outside)
    switch step {
    case .usesFrontDoor, .othersOrder: break
    case .forgetGuest:
      try machine.command("forget all")
      try machine.admitGuest()
    case .restore(isCutShort: false): try machine.restore(andSettle: true)
    case .order: try machine.command(step.event)
    case .stop(let isForGood): try stop(isForGood: isForGood)
    case .restart:
      if machine.isRunning { try stop(isForGood: false) }
      try start()
    case .crash, .restore:
      if step != .crash { try machine.restore(andSettle: false) }
      try machine.kill()
      judge.note(.crashed)
      try start()
    default: try machine.apply(step.event)
    }
  }

  private func stop(isForGood: Bool) throws {
    judge.note(.stopping(isForGood: isForGood))
    machine.beginToStop(isForGood: isForGood)
    while machine.isRunning { pass(Self.second) }
    try machine.kill()
    judge.note(.stopped(isForGood: isForGood))
  }

  private func start() throws {
    try machine.start()
    judge.note(.started)
  }
}
