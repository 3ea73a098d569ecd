import DoorCore
import Timekeeping

/// Reads the probe every few seconds, off the loop.
final class Thermometer {
  private let probe: Probe
  private let scheduler: any Scheduler
  private let worker: any Worker
  private let report: (Event) -> Void
  private var began: Uptime?
  private var isReading: Bool = false
  private var readsAgain: Bool = false

  /// A little under five seconds, so that an early tick is not passed over.
  private static let interval: Span = .milliseconds(4500)
  /// The kernel times each bit of a read by keeping the processor busy.
  private static let sparingInterval: Span = .milliseconds(14_500)

  init(_ probe: Probe, scheduler: any Scheduler, report: @escaping (Event) -> Void) {
    self.probe = probe
    self.scheduler = scheduler
    self.report = report
    worker = scheduler.makeWorker(name: "probe")
  }

  func tick(isSparing: Bool) {
    let interval = isSparing && !isReading ? Self.sparingInterval : Self.interval
    guard began.map({ scheduler.now - $0 >= interval }) ?? true else { return }
    if isReading { report(.temperature(.failed(Probe.hangs))) } else { readNow() }
  }

  func readNow() {
    guard !isReading else {
      readsAgain = true
      return
    }
    began = scheduler.now
    isReading = true
    readsAgain = false
    worker.run(
      { [probe] in probe.read() },
      then: { [weak self, asked = scheduler.now] reading in
        guard let self else { return }
        isReading = false
        // What a read that hung brings back is too old to act on.
        if scheduler.now - asked < Self.interval * 2 { report(.temperature(reading)) }
        if readsAgain { readNow() }
      })
  }
}
