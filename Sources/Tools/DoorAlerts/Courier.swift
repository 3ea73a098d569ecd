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

  private enum Parcel: Equatable {
    case alert(id: String)
    /// With every event in it, it can be too large for a webhook.
    case summary(listsEvents: Bool)
  }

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
  /// What has been refused for what it is, in this round of attempts.
  private var refused: [Parcel] = []
  /// These are from an earlier run, whose clock may well have been right.
  private let inherited: Set<String>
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
    inherited = Set(backlog.alerts.map(\.id))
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
    for index in backlog.alerts.indices where !inherited.contains(backlog.alerts[index].id) {
      backlog.alerts[index].at = backlog.alerts[index].at + step
      backlog.alerts[index].event.time = zone.iso(backlog.alerts[index].at)
    }
  }

  /// What is left to try, in order.
  private var parcels: [Parcel] {
    guard let first = backlog.alerts.first else { return [] }
    let isLate = isHeldUp || clock() - first.at > Self.stale
    var all = backlog.alerts.map { Parcel.alert(id: $0.id) }
    if backlog.dropped > 0 || (isLate && backlog.alerts.count > Self.mostSingly) {
      let urgent = backlog.alerts.reversed().sorted { $0.priority > $1.priority }.prefix(Self.mostSingly)
      all = [.summary(listsEvents: true), .summary(listsEvents: false)] + urgent.map { .alert(id: $0.id) }
    }
    return all.filter { !refused.contains($0) }
  }

  private func sendNext() {
    followClock()
    guard !isSending else { return }
    if parcels.isEmpty { refused = [] }
    guard let parcel = parcels.first else { return }
    var sent = backlog
    let message: Message
    switch parcel {
    case .alert(let id):
      sent = AlertBatch(alerts: backlog.alerts.filter { $0.id == id })
      message = Message(sent.alerts[0], at: clock(), in: zone)
    case .summary(let listsEvents):
      message = Message(summarising: sent, listsEvents: listsEvents, at: clock(), in: zone)
    }
    isSending = true
    send(message) { [weak self, sent] in self?.finish(parcel, sent, failure: $0) }
  }

  private func finish(_ parcel: Parcel, _ sent: AlertBatch, failure new: DeliveryFailure?) {
    isSending = false
    failure = new
    isHeldUp = new != nil
    if let new {
      if new.isAboutMessage { refused.append(parcel) }
      backoff = (backoff * 2).clamped(to: .seconds(1)...Self.longestBackoff)
      notBefore = scheduler.now + (new.wait ?? .milliseconds(500))
      let hasAnother = new.isAboutMessage && !parcels.isEmpty
      alarm.set(hasAnother ? notBefore : max(scheduler.now + backoff, notBefore))
    } else {
      backlog.alerts.removeAll { alert in sent.alerts.contains { $0.id == alert.id } }
      backlog.dropped -= sent.dropped
      backoff = .zero
      alarm.set(scheduler.now)
    }
    onChange()
  }
}
