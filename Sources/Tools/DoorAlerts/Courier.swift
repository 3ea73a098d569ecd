import DoorCore
import DoorProtocol
import Timekeeping

/// Gets alerts to one place: the most urgent first, again and again if need be, and as a summary when many have piled up.
public final class Courier {
  /// It is called again before it has finished if something more urgent comes.
  public typealias Send = (Message, _ finish: @escaping (DeliveryFailure?) -> Void) -> Void

  private enum Parcel: Equatable {
    case alert(id: String)
    /// With every event in it, it can be too large for a webhook.
    case summary(listsEvents: Bool)
  }

  private struct Attempt {
    let parcel: Parcel
    let contents: AlertBatch
    let priority: Int
  }

  public private(set) var backlog: AlertBatch
  public private(set) var failure: DeliveryFailure?
  /// The backlog or the failure has changed.
  public var onChange: () -> Void = {}

  private let scheduler: any Scheduler
  private let clock: () -> WallTime
  private let zone: Zone
  private let send: Send
  private var underWay: [Attempt] = []
  /// Nothing has got through since then, though there was something to send.
  private var failingSince: Uptime?
  /// What is waiting has been held up, by a failure or a restart.
  private var isHeldUp: Bool
  /// What has been refused for what it is, in this round of attempts.
  private var refused: [Parcel] = []
  /// Alerts that came in this run, and have had no attempt of their own.
  private var untried: Set<String> = []
  /// These are from an earlier run, whose clock may well have been right.
  private let inherited: Set<String>
  private var pace: RetryPace = RetryPace()
  /// When the wall clock said that this machine had booted, at the last look.
  private var bootTime: WallTime
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [weak self] in self?.sendNext() }

  public static let mostAlerts: Int = 200
  private static let mostSingly: Int = 5
  /// A burst that is younger than this is news, not a backlog.
  private static let stale: Span = .seconds(3)
  /// For how long everything may fail before this place counts as out of reach.
  private static let patience: Span = .minutes(2)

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

  public func add(_ batch: AlertBatch) {
    followClock()
    if batch.alerts.count > 1 { isHeldUp = true }
    for alert in batch.alerts { backlog.alerts.add(alert) }
    backlog.dropped += batch.dropped + backlog.alerts.trim(to: Self.mostAlerts)
    untried = untried.union(batch.alerts.map(\.id)).intersection(backlog.alerts.map(\.id))
    if !batch.alerts.isEmpty { alarm.set(scheduler.now) }
  }

  fileprivate var isCutOff: Bool { failingSince.map { scheduler.now >= $0 + Self.patience } ?? false }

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

  /// What is left to try, in order. An alert of the top priority is never hidden in a summary.
  private var attempts: [Attempt] {
    let waiting = backlog.alerts.filter { alert in
      !underWay.contains { $0.contents.alerts.contains { $0.id == alert.id } }
    }
    func singly(_ alerts: some Sequence<PendingAlert>) -> [Attempt] {
      alerts.filter { !waitsForItsAlert($0) }.map {
        Attempt(parcel: .alert(id: $0.id), contents: AlertBatch(alerts: [$0]), priority: $0.priority)
      }
    }
    let rest = AlertBatch(alerts: waiting.filter { $0.priority < Alert.topPriority }, dropped: backlog.dropped)
    var all = singly(waiting.filter { $0.priority >= Alert.topPriority })
    if let first = rest.alerts.first,
      rest.dropped > 0 || (rest.alerts.count > Self.mostSingly && (isHeldUp || clock() - first.at > Self.stale))
    {
      let priority = rest.alerts.map(\.priority).max() ?? 0
      all += [true, false].map { Attempt(parcel: .summary(listsEvents: $0), contents: rest, priority: priority) }
      all += singly(rest.alerts.reversed().sorted { $0.priority > $1.priority }.prefix(Self.mostSingly))
    } else {
      all += singly(rest.alerts.sorted { $0.priority > $1.priority })
    }
    return all.filter { !refused.contains($0.parcel) }
  }

  /// An all-clear that overtook its alert would leave the alert as the last word.
  private func waitsForItsAlert(_ alert: PendingAlert) -> Bool {
    guard let subject = alert.handling?.subject else { return false }
    return backlog.alerts.prefix { $0.id != alert.id }.contains {
      $0.handling?.subject == subject && !refused.contains(.alert(id: $0.id))
    }
  }

  private func sendNext() {
    followClock()
    let now = scheduler.now
    if now >= pace.nextRetry, underWay.isEmpty, attempts.isEmpty { refused = [] }
    let candidates = attempts.filter { attempt in underWay.allSatisfy { $0.priority < attempt.priority } }
    let starts = candidates.map { attempt in
      let isNew = attempt.contents.alerts.contains { untried.contains($0.id) }
      return max(pace.start(forPriority: attempt.priority, isNew: isNew), now)
    }
    guard let soonest = starts.min(), let index = starts.firstIndex(of: soonest) else {
      return alarm.set(underWay.isEmpty && !backlog.alerts.isEmpty ? max(pace.nextRetry, now + .seconds(1)) : nil)
    }
    guard soonest == now else { return alarm.set(soonest) }
    let attempt = candidates[index]
    let message: Message
    switch attempt.parcel {
    case .alert: message = Message(attempt.contents.alerts[0], at: clock(), in: zone)
    case .summary(let listsEvents):
      message = Message(summarising: attempt.contents, listsEvents: listsEvents, at: clock(), in: zone)
    }
    untried.subtract(attempt.contents.alerts.map(\.id))
    underWay.append(attempt)
    send(message) { [weak self] in self?.finish(attempt, began: now, failure: $0) }
  }

  private func finish(_ attempt: Attempt, began: Uptime, failure new: DeliveryFailure?) {
    underWay.removeAll { $0.priority == attempt.priority }
    failure = new
    failingSince = new == nil ? nil : failingSince ?? began
    if let new {
      if new.kind == .aboutMessage { refused.append(attempt.parcel) }
      pace.note(new, ofPriority: attempt.priority, hasAnother: !attempts.isEmpty, at: scheduler.now)
    } else {
      backlog.alerts.removeAll { alert in attempt.contents.alerts.contains { $0.id == alert.id } }
      backlog.dropped = max(backlog.dropped - attempt.contents.dropped, 0)
      pace = RetryPace()
    }
    isHeldUp = new != nil || (isHeldUp && !backlog.alerts.isEmpty)
    alarm.set(scheduler.now)
    onChange()
  }
}

extension [Courier] {
  /// The heartbeat stops when this is false. An owner who has set up no place for alerts relies on the heartbeat alone.
  public var canReachOwner: Bool { isEmpty || !allSatisfy(\.isCutOff) }
}

extension [PendingAlert] {
  /// Alerts overtake one another, so what is still waiting on the same subject must not contradict the newest.
  fileprivate mutating func add(_ new: PendingAlert) {
    defer { append(new) }
    guard let subject = new.handling?.subject else { return }
    guard new.event.ends != nil || new.event.alert == .doorUp else {
      return removeAll { $0.handling?.subject == subject }
    }
    for index in indices where self[index].handling?.subject == subject {
      // With the same priority it still goes first.
      var past = Handling(priority: new.priority, subject: subject)
      past.isOver = true
      self[index].handling = past
    }
  }
}
