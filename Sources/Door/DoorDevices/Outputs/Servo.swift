import DoorConfig
import DoorCore
import LinuxSystem
import Timekeeping

public final class Servo: Actuator {
  private enum State { case unprepared, resting, pulsing, fallingSilent }

  public private(set) var problem: Problem?
  private let wiring: Wiring.Servo
  private let files: any DeviceFiles
  private let scheduler: any Scheduler
  private let report: (Event) -> Void
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [weak self] in self?.resume() }
  private var channel: PWMChannel?
  private var state: State = .unprepared
  private var lastDriveFailed: Bool = false
  private var failingSince: Uptime?

  private static let udevPatience: Span = .seconds(3)
  private static let retryInterval: Span = .seconds(5)

  public init(
    _ wiring: Wiring.Servo, files: any DeviceFiles, scheduler: any Scheduler, report: @escaping (Event) -> Void
  ) {
    self.wiring = wiring
    self.files = files
    self.scheduler = scheduler
    self.report = report
    report(.actuator(.preparing))
    prepare()
  }

  deinit {
    guard isBusy else { return }
    try? channel?.silence()
    try? channel?.disable()
  }

  public var isBusy: Bool { state == .pulsing || state == .fallingSilent }
  public var isReady: Bool { state != .unprepared }

  public func drive(to position: Position) { turn(to: wiring.angle(for: position)) }

  public func turn(to angle: Int) {
    guard let channel else { return }
    do {
      try channel.pulse(microseconds: wiring.pulse(atAngle: angle))
      alarm.set(nil)
      state = .pulsing
      problem = nil
      lastDriveFailed = false
    } catch {
      lastDriveFailed = true
      fail(error)
    }
  }

  public func rest() {
    guard state == .pulsing else { return }
    do {
      try channel?.silence()
      state = .fallingSilent
      alarm.set(scheduler.now + .milliseconds(2 * PWMChannel.periodInNanoseconds / 1_000_000))
    } catch {
      fail(error)
    }
  }

  private func resume() {
    if state == .resting {
      problem = nil
      lastDriveFailed = false
      return
    }
    guard state == .fallingSilent else { return prepare() }
    do {
      try channel?.disable()
      state = .resting
      report(.actuator(.ready))
    } catch {
      fail(error)
    }
  }

  private func prepare() {
    do {
      let found = try PWMChannel(wiring, files: files)
      try found.prepare()
      channel = found
      state = .resting
      failingSince = nil
      // A drive that failed is about to be tried again, and the fault must not flicker meanwhile.
      if lastDriveFailed { alarm.set(scheduler.now + .seconds(1)) } else { problem = nil }
      report(.actuator(.ready))
    } catch {
      let since = failingSince ?? scheduler.now
      failingSince = since
      guard (error as? SystemError)?.isDenied == true, scheduler.now - since < Self.udevPatience else {
        return fail(error)
      }
      alarm.set(scheduler.now + .milliseconds(50))
    }
  }

  private func fail(_ error: any Error) {
    try? channel?.disable()
    channel = nil
    state = .unprepared
    problem = explain(error)
    alarm.set(scheduler.now + Self.retryInterval)
    report(.actuator(.failed))
  }
}
