import DoorAlerts
import DoorCore
import DoorProtocol
import Testing
import Timekeeping

final class CourierTests {
  let time = VirtualScheduler()
  var clockAtBoot = utc(2026, 3, 2, 2) - .minutes(1)
  var failure: (Message) -> DeliveryFailure? = { _ in nil }
  var attempts: [Uptime] = []
  var delivered: [Message] = []
  var now: WallTime { clockAtBoot + time.now.sinceBoot }
  lazy var clock = { [unowned self] in now }
  lazy var courier = Courier(backlog: AlertBatch(), scheduler: time, clock: clock, zone: .utc) {
    [unowned self] message, finish in
    attempts.append(time.now)
    if failure(message) == nil { delivered.append(message) }
    finish(failure(message))
  }

  func raise(_ alert: Alert, _ text: String = "Something", count: Int = 1, subject: String? = nil, ends: Alert? = nil) {
    var entry = LogEntry(.alert, text, alert: alert)
    entry.ends = ends
    entry.handling = Handling(priority: alert.usualPriority, advice: "see to it", subject: subject)
    for _ in 0..<count { courier.add(AlertBatch(alerts: [PendingAlert(entry, at: now, in: .utc)])) }
    time.run(for: .zero)
  }

  func outage(for span: Span, _ during: () -> Void) {
    failure = { _ in DeliveryFailure("down") }
    during()
    time.run(for: span)
    failure = { _ in nil }
    time.run(for: .minutes(1))
  }

  @Test func aBurstLeavesAtOnceAndSingly() {
    raise(.unknownTag, count: 10)
    #expect(delivered.count == 10)
  }

  @Test(arguments: [(5, 5), (6, 1)]) func upToFiveWaitingAlertsAreSentSingly(count: Int, messages: Int) {
    outage(for: .days(1)) { raise(.jam, count: count) }
    #expect(delivered.count == messages && delivered.allSatisfy { $0.sentence.contains("(2026-03-02 02:00)") })
    #expect(zip(attempts, attempts.dropFirst()).allSatisfy { $1 - $0 <= .seconds(30) } && attempts.count < 3000)
  }

  @Test func aFullBacklogKeepsWhatMattersAndCountsTheRest() {
    outage(for: .hours(1)) {
      raise(.shutOut, "Mia is shut out")
      raise(.unknownTag, String(repeating: "🐈", count: 5000), count: 300)
      #expect(courier.backlog.alerts.count == Courier.mostAlerts)
    }
    let summary = delivered[1]
    #expect(delivered.map(\.name) == ["shut-out", "summary"] && summary.sentence.utf8.count < 4096)
    #expect(summary.sentence.hasPrefix("300 alerts since 02:00") && summary.sentence.contains("101 not kept)"))
    #expect(courier.backlog == AlertBatch())
  }

  @Test func aNewAlertDoesNotWaitForTheNextRetry() {
    failure = { _ in DeliveryFailure("down") }
    raise(.jam)
    time.run(for: .seconds(70))
    failure = { _ in nil }
    raise(.shutOut)
    #expect(delivered.map(\.name) == ["shut-out", "jam"])
  }

  @Test func aMessageThatIsRefusedHoldsUpNoOther() {
    let refusal = DeliveryFailure("400", kind: .aboutMessage)
    failure = { $0.name == "jam" ? refusal : nil }
    raise(.jam)
    raise(.shutOut)
    time.run(for: .seconds(10))
    #expect(delivered.map(\.name) == ["shut-out"] && courier.backlog.alerts.count == 1)
  }

  @Test func anAlertFromBeforeTheClockWasSetGetsItsRealTime() {
    outage(for: .minutes(10)) {
      raise(.jam)
      clockAtBoot = clockAtBoot + .hours(5)
    }
    #expect(delivered.first?.sentence == "Something (07:00); see to it.")
    #expect(delivered.first?.json.contains("T07:00:") == true)
  }

  @Test(arguments: [DeliveryFailure.Kind.passing, .login, .busy(.hours(1))])
  func theMostUrgentGoesAtOnceWhateverElseIsFailing(kind: DeliveryFailure.Kind) {
    failure = { $0.name == "unknown-tag" ? DeliveryFailure("no", kind: kind) : nil }
    raise(.unknownTag)
    time.run(for: .minutes(20))
    raise(.shutOut)
    #expect(delivered.map(\.name) == ["shut-out"])
  }

  @Test func theMostUrgentDoesNotWaitForARequestThatHangs() {
    var sent: [String] = []
    let courier = Courier(backlog: AlertBatch(), scheduler: time, clock: clock, zone: .utc) { message, _ in
      sent.append(message.name)
    }
    for alert in [Alert.unknownTag, .cameIn, .jam, .shutOut] {
      courier.add(AlertBatch(alerts: [PendingAlert(LogEntry(.alert, "", alert: alert), at: now, in: .utc)]))
      time.run(for: .zero)
    }
    #expect(sent == ["unknown-tag", "jam", "shut-out"])
  }

  @Test func aServerThatAsksForAnHourGetsItExceptFromAPetThatIsShutOut() {
    failure = { _ in DeliveryFailure("503", kind: .busy(.hours(1))) }
    raise(.jam)
    raise(.unknownTag)
    time.run(for: .minutes(30))
    #expect(attempts.count == 1)
    raise(.shutOut)
    failure = { _ in nil }
    time.run(for: .minutes(1))
    #expect(delivered.map(\.name) == ["shut-out", "jam", "unknown-tag"])
  }

  @Test func aRefusedLoginIsTriedLessOftenThanNtfyForgives() {
    failure = { _ in DeliveryFailure("401", kind: .login) }
    raise(.shutOut)
    let began = time.now
    for _ in 0..<240 {
      raise(.unknownTag)
      time.run(for: .seconds(30))
    }
    #expect(attempts.count < 40 && attempts.count { $0 < began + .minutes(10) } < 15)
  }

  @Test func theOwnerIsOutOfReachAfterTwoMinutesInWhichNoPlaceTookAnything() {
    let idle = Courier(backlog: AlertBatch(), scheduler: time, clock: clock, zone: .utc) { _, finish in finish(nil) }
    failure = { _ in DeliveryFailure("401", kind: .login) }
    raise(.unknownTag)
    time.run(for: .seconds(119))
    #expect([courier].canReachOwner)
    time.run(for: .seconds(1))
    #expect(![courier].canReachOwner && [courier, idle].canReachOwner && [Courier]().canReachOwner)
    time.run(for: .days(1))
    #expect(![courier].canReachOwner)
    failure = { _ in nil }
    time.run(for: .hours(1))
    #expect([courier].canReachOwner)
  }

  @Test func anAllClearDoesNotOvertakeItsAlertWhileThatWaitsForARetry() {
    failure = { _ in DeliveryFailure("lost") }
    raise(.shutOut, subject: "shut-out")
    failure = { _ in nil }
    raise(.allClear, subject: "shut-out", ends: .shutOut)
    time.run(for: .seconds(2))
    #expect(delivered.map(\.name) == ["shut-out", "all-clear"])
  }

  @Test func anAlertThatIsOverBeforeItIsDeliveredWakesNobodyAndKeepsItsPlace() {
    outage(for: .hours(1)) {
      raise(.shutOut, "Out", count: 3, subject: "shut-out")
      raise(.allClear, subject: "shut-out", ends: .shutOut)
    }
    #expect(delivered.map(\.name) == ["shut-out", "all-clear"] && delivered[0].priority < 4)
    #expect(delivered[0].sentence == "Out (02:00); that is over now.")
  }

  @Test func anOldAllClearDoesNotFollowTheAlertThatHasOpenedAgain() {
    outage(for: .hours(1)) {
      raise(.allClear, subject: "shut-out", ends: .shutOut)
      raise(.shutOut, subject: "shut-out")
    }
    #expect(delivered.map(\.name) == ["shut-out"])
  }

  @Test func aRestartOfTheDaemonIsNoNewsAndASilenceIs() {
    let watch = SilenceWatch(wasDown: false, scheduler: time, clock: { [unowned self] in now }, zone: .utc)
    var raised: [PendingAlert] = []
    watch.onAlert = { raised.append($0) }
    time.run(for: .seconds(25))
    watch.heardFromDoor()
    let lastHeard = now
    time.run(for: .hours(1))
    watch.heardFromDoor()
    #expect(raised.map(\.event.alert) == [.doorDown, .doorUp] && raised.map(\.at) == [lastHeard, now])
  }

  @Test func aSummaryThatIsTooLargeGoesWithoutItsEvents() {
    let refusal = DeliveryFailure("413", kind: .aboutMessage)
    failure = { _ in DeliveryFailure("down") }
    raise(.unknownTag, count: 60)
    raise(.jam, "The bolt is jammed")
    failure = { $0.json.utf8.count > 4096 ? refusal : nil }
    time.run(for: .seconds(5))
    #expect(delivered.map(\.name) == ["summary"] && courier.backlog.alerts.isEmpty)
    #expect(delivered[0].sentence.contains("The bolt is jammed (02:00); see to it"))
  }

  @Test(arguments: [1, 50]) func aReceiverThatTakesOnlyShutOutGetsItAtOnce(others: Int) {
    let refusal = DeliveryFailure("status 1", kind: .aboutMessage)
    failure = { $0.name == "shut-out" ? nil : refusal }
    raise(.unknownTag, count: others)
    time.run(for: .minutes(10))
    raise(.shutOut)
    time.run(for: .seconds(2))
    #expect(delivered.map(\.name) == ["shut-out"] && attempts.count < 200)
  }

  @Test func anAlertFromAnEarlierRunKeepsItsTimeWhenTheClockIsSet() {
    let old = PendingAlert(LogEntry(.alert, "Old", alert: .jam), at: utc(2026, 3, 2, 1), in: .utc)
    var sentences: [String] = []
    let courier = Courier(backlog: AlertBatch(alerts: [old]), scheduler: time, clock: clock, zone: .utc) {
      sentences.append($0.sentence)
      $1(nil)
    }
    clockAtBoot = clockAtBoot + .hours(5)
    time.run(for: .seconds(1))
    #expect(sentences == ["Old (01:00)."] && courier.backlog.alerts.isEmpty)
  }
}
