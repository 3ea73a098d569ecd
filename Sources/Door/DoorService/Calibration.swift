import DoorProtocol
import PlainText
import Timekeeping

/// Lends the latch to `calibrate`, for as long as its connection lasts and is in use.
final class Calibration {
  private let runner: DoorRunner
  private let log: DoorLog
  private let scheduler: any Scheduler
  private var holder: (any Client)?
  private var onArrival: (() -> Void)?
  private lazy var travel: any Alarm = scheduler.makeAlarm { [weak self] in self?.arrive() }
  private lazy var silence: any Alarm = scheduler.makeAlarm { [weak self] in self?.end() }

  /// For a terminal that hangs without closing.
  private static let longestSilence: Span = .minutes(10)

  init(runner: DoorRunner, log: DoorLog, scheduler: any Scheduler) {
    self.runner = runner
    self.log = log
    self.scheduler = scheduler
  }

  func begin(for client: any Client, from origin: Origin) throws {
    guard holder !== client else { return }
    guard holder == nil else { throw InputError("someone else is calibrating") }
    holder = client
    client.role = .holding
    noteCommand(from: client)
    let text = "The rules are paused for calibration by \(origin.name)"
    log.add(LogEntry(.command, text, priority: .notice, origin: origin.name))
    runner.tell(.pause(true))
  }

  func noteCommand(from client: any Client) {
    if holder === client { silence.set(scheduler.now + Self.longestSilence) }
  }

  /// Answers once the servo has had time to get there.
  func jog(to angle: Int, ofEntryLatch isEntry: Bool, for client: any Client) throws {
    let door = runner.door
    guard holder === client else { throw InputError("jog needs pause on the same connection") }
    guard !door.isReleased, !door.isStopping else { throw InputError("the release input or a stop has the latch") }
    guard let servo = runner.servo(ofEntryLatch: isEntry), let rule = isEntry ? door.rules.entryLatch : door.rules.latch
    else { throw InputError(isEntry ? "there is no entry latch with a servo" : "the latch is not a servo") }
    servo.turn(to: angle)
    onArrival = { client.finish(servo.problem.map { Reply(refused: $0.description) } ?? Reply(ok: "moved", lines: [])) }
    travel.set(scheduler.now + rule.travelTime)
  }

  func end(ifHeldBy client: any Client) { if holder === client { end() } }

  private func arrive() {
    if !runner.door.latch.isBusy { runner.servo(ofEntryLatch: false)?.rest() }
    if runner.door.entry?.latch.isBusy == false { runner.servo(ofEntryLatch: true)?.rest() }
    let finish = onArrival
    onArrival = nil
    finish?()
  }

  private func end() {
    holder = nil
    silence.set(nil)
    log.add(LogEntry(.command, "Calibration has ended; the rules apply again", priority: .notice))
    runner.tell(.pause(false))
  }
}
