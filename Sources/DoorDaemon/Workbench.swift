import DoorDevices
import DoorProtocol
import Timekeeping

/// Lends the latch to `calibrate`, for as long as its connection lasts and is in use.
final class Workbench {
  private unowned let daemon: Daemon
  private weak var holder: ControlSession?
  private var onArrival: (() -> Void)?
  private lazy var travel: any Alarm = daemon.loop.makeAlarm { [unowned self] in arrive() }
  private lazy var patience: any Alarm = daemon.loop.makeAlarm { [unowned self] in checkOnHolder() }

  /// For a terminal that hangs without closing.
  private static let longestSilence: Span = .minutes(10)

  init(daemon: Daemon) { self.daemon = daemon }

  func pause(for session: ControlSession) {
    guard holder == nil || holder === session else {
      return session.finish(Reply(refused: "someone else is calibrating"))
    }
    if holder == nil {
      holder = session
      session.isPrecious = true
      session.onClose.append { [unowned self, unowned session] in if holder === session { resume() } }
      daemon.record(
        LogEntry(
          .command, "The rules are paused for calibration by user \(session.user)", priority: .notice,
          origin: "user \(session.user)"))
      daemon.runner.tell(.pause(true))
      checkOnHolder()
    }
    session.finish(Reply(ok: "paused", lines: []))
  }

  func jog(to angle: Int, for session: ControlSession) {
    let door = daemon.runner.door
    let actuator = daemon.runner.hardware.actuator
    guard holder === session else { return session.finish(Reply(refused: "jog needs pause on the same connection")) }
    guard !door.isReleased, !door.isStopping else {
      return session.finish(Reply(refused: "the release input or a stop has the latch"))
    }

    guard let servo = actuator as? Servo else { return session.finish(Reply(refused: "the latch is not a servo")) }
    servo.turn(to: angle)
    onArrival = {
      session.finish(servo.problem.map { Reply(refused: $0.description) } ?? Reply(ok: "moved", lines: []))
    }
    travel.set(daemon.loop.now + door.rules.latch.travelTime)
  }

  private func arrive() {
    if !daemon.runner.door.latch.isBusy { daemon.runner.hardware.actuator?.rest() }
    let finish = onArrival
    onArrival = nil
    finish?()
  }

  private func checkOnHolder() {
    guard let limit = holder.map({ $0.lastHeard + Self.longestSilence }) else { return }
    if daemon.loop.now >= limit { resume() } else { patience.set(limit) }
  }

  private func resume() {
    holder = nil
    daemon.record(LogEntry(.command, "Calibration has ended; the rules apply again", priority: .notice))
    daemon.runner.tell(.pause(false))
  }
}
