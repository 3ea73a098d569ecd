import DoorProtocol
import Timekeeping

/// Why a message did not get through.
public struct DeliveryFailure: Error, Equatable, Sendable, CustomStringConvertible {
  /// It names no secret.
  public let description: String
  /// How long the server has asked to be left alone.
  public var wait: Span?
  /// It is this message that was refused, so another might do better.
  public var isAboutMessage: Bool = false

  public init(_ description: String) { self.description = description }
}

/// Gets alerts to one place: in order, again and again if need be, and as a summary when many have piled up.
public final class Courier {
  public typealias Send = (Message, _ finish: @escaping (DeliveryFailure?) -> Void) -> Void

  public private(set) var backlog: AlertBatch
  public private(set) var failure: DeliveryFailure?
  /// The backlog or the failure has changed.
  public var onChange: () -> Void = {}

  private let scheduler: any Scheduler
  private let clock: () -> WallTime
  private let zone: Zone
  private let send: Send
  private var isSending: Bool = false
  /// What is waiting has been held up, by a failure or a restart.
  private var isHeldUp: Bool
  private var backoff: Span = .zero
  private var notBefore: Uptime = .zero
  /// When the wall clock said that this machine had booted, at the last look.
  private var bootTime: WallTime
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [weak self] in self?.sendNext() }

  public static let mostAlerts: Int = 200
  private static let mostSingly: Int = 5
  /// With an attempt's own time limit, this makes one at least every minute.
  private static let longestBackoff: Span = .seconds(30)
  /// A burst that is younger than this is news, not a backlog.
  private static let stale: Span = .seconds(3)

  public init(
    backlog: AlertBatch, scheduler: any Scheduler, clock: @escaping () -> WallTime, zone: Zone, send: @escaping Send
  ) {
    self.backlog = backlog
    self.scheduler = scheduler
    self.clock = clock
    self.zone = zone
    self.send = send
    isHeldUp = !backlog.alerts.isEmpty
    bootTime = clock() - scheduler.now.sinceBoot
    // Time for the daemon to hand over what it has kept, which belongs in the same summary.
    alarm.set(scheduler.now + .milliseconds(500))
  }

  /// A new alert does not wait for the next retry, unless the server has asked for that.
  public func add(_ batch: AlertBatch) {
    followClock()
    if batch.alerts.count > 1 { isHeldUp = true }
    backlog.alerts += batch.alerts
    backlog.dropped += batch.dropped + backlog.alerts.trim(to: Self.mostAlerts)
    if !batch.alerts.isEmpty { alarm.set(max(notBefore, scheduler.now)) }
  }

  /// A Pi with no network has no clock either, so its alerts learn their real times only when they can be sent.
  private func followClock() {
    let step = (clock() - scheduler.now.sinceBoot) - bootTime
    bootTime = bootTime + step
    guard step.magnitude > .seconds(5) else { return }
    for index in backlog.alerts.indices {
      backlog.alerts[index].at = backlog.alerts[index].at + step
      backlog.alerts[index].event.time = zone.iso(backlog.alerts[index].at)
    }
  }

  private func sendNext() {
    followClock()
    guard !isSending, let first = backlog.alerts.first else { return }
    let isLate = isHeldUp || clock() - first.at > Self.stale
    let sendsAll = backlog.dropped > 0 || (isLate && backlog.alerts.count > Self.mostSingly)
    let sent = sendsAll ? backlog : AlertBatch(alerts: [first])
    let message =
      sendsAll
      ? Message(summarising: sent.alerts, dropped: sent.dropped, at: clock(), in: zone)
      : Message(first, at: clock(), in: zone)
    isSending = true
    send(message) { [weak self] in self?.finish(sent, failure: $0) }
  }

  private func finish(_ sent: AlertBatch, failure new: DeliveryFailure?) {
    let wasSent = backlog.alerts.filter { alert in sent.alerts.contains { $0.id == alert.id } }
    isSending = false
    failure = new
    isHeldUp = new != nil
    if new == nil || new?.isAboutMessage == true { backlog.alerts.removeAll(where: wasSent.contains) }
    if let new {
      // It goes to the back, where it holds up no other.
      if new.isAboutMessage { backlog.alerts += wasSent }
      backoff = (backoff * 2).clamped(to: .seconds(1)...Self.longestBackoff)
      notBefore = scheduler.now + (new.wait ?? .milliseconds(500))
      alarm.set(max(scheduler.now + backoff, notBefore))
    } else {
      backlog.dropped -= sent.dropped
      backoff = .zero
      alarm.set(scheduler.now)
    }
    onChange()
  }
}
