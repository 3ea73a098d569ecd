import DoorCore
import Timekeeping

/// Leaves signs of life while the door tracks its pets, and tells from the last run's how long it was away.
final class DowntimeWatch {
  /// The last run left word of whether it had stored all that it knew.
  private(set) var foundLastRun: Bool = false
  private let file: LifeSignFile
  private let scheduler: any Scheduler
  private lazy var worker: any Worker = scheduler.makeWorker(name: "life sign")
  private var written: (at: Uptime, hasUnsavedPets: Bool)?
  private var writesUnderWay: Int = 0
  private var whenIdle: (() -> Void)?

  private static let interval: Span = .seconds(10)

  init(file: LifeSignFile, scheduler: any Scheduler) {
    self.file = file
    self.scheduler = scheduler
  }

  /// The file goes with a reboot, and then the sign in the state file is the latest.
  func downtime(since stored: LifeSign?, at now: Moment) -> Downtime {
    let current = LifeSign(at: now)
    if let last = file.load(), last.sinceBoot <= current.sinceBoot {
      foundLastRun = true
      return Downtime(from: last, to: current, isSameBoot: true)
    }
    return stored.map { Downtime(from: $0, to: current, isSameBoot: false) } ?? .short
  }

  /// To be called at every step. It writes only now and then, and whenever the state file falls behind or catches up.
  func update(_ sign: LifeSign?, isLast: Bool = false) {
    guard let sign else {
      if written != nil { run { $0.remove() } }
      written = nil
      return
    }
    if let written, !isLast, written.hasUnsavedPets == sign.hasUnsavedPets {
      guard writesUnderWay == 0, scheduler.now - written.at >= Self.interval else { return }
    }
    written = (scheduler.now, sign.hasUnsavedPets)
    run { $0.save(sign) }
  }

  func whenWritten(_ finish: @escaping () -> Void) {
    if writesUnderWay == 0 { finish() } else { whenIdle = finish }
  }

  private func run(_ work: @escaping @Sendable (LifeSignFile) -> Void) {
    writesUnderWay += 1
    worker.run(
      { [file] in work(file) },
      then: { [self] in
        writesUnderWay -= 1
        guard writesUnderWay == 0, let finish = whenIdle else { return }
        whenIdle = nil
        finish()
      })
  }
}
