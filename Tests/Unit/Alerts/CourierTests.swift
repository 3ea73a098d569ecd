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

  func raise(_ alert: Alert, _ text: String = "Something", count: Int = 1) {
    for _ in 0..<count {
      courier.add(AlertBatch(alerts: [PendingAlert(LogEntry(.alert, text, alert: alert), at: now, in: .utc)]))
    }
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
    let summary = delivered[0]
    #expect(delivered.count == 1 && summary.priority == 5 && summary.sentence.utf8.count < 4096)
    #expect(
      summary.sentence.hasPrefix("301 alerts since 02:00")
        && summary.sentence.contains("101 not kept); most urgent: Mia"))
    #expect(courier.backlog == AlertBatch())
  }

  @Test func aNewAlertDoesNotWaitForTheNextRetry() {
    failure = { _ in DeliveryFailure("down") }
    raise(.jam)
    time.run(for: .seconds(70))
    failure = { _ in nil }
    raise(.shutOut)
    #expect(delivered.map(\.name) == ["jam", "shut-out"])
  }

  @Test func aMessageThatIsRefusedHoldsUpNoOther() {
    var refusal = DeliveryFailure("400")
    refusal.isAboutMessage = true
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
    #expect(delivered.first?.sentence == "Something (07:00); free the bolt by hand.")
    #expect(delivered.first?.json.contains("T07:00:") == true)
  }

  @Test func aRestartOfTheDaemonIsNoNewsAndASilenceIs() {
    let lookout = Lookout(wasDown: false, scheduler: time, clock: { [unowned self] in now }, zone: .utc)
    var raised: [PendingAlert] = []
    lookout.onAlert = { raised.append($0) }
    time.run(for: .seconds(25))
    lookout.heardFromDoor()
    let lastHeard = now
    time.run(for: .hours(1))
    lookout.heardFromDoor()
    #expect(raised.map(\.event.alert) == [.doorDown, .doorUp] && raised.map(\.at) == [lastHeard, now])
  }

  @Test func aSummaryThatIsTooLargeGoesWithoutItsEvents() {
    var refusal = DeliveryFailure("413")
    refusal.isAboutMessage = true
    failure = { _ in DeliveryFailure("down") }
    raise(.unknownTag, count: 60)
    raise(.shutOut, "Mia is shut out")
    failure = { $0.json.utf8.count > 4096 ? refusal : nil }
    time.run(for: .seconds(5))
    #expect(delivered.map(\.name) == ["summary"] && courier.backlog.alerts.isEmpty)
    #expect(delivered[0].sentence.contains("Mia is shut out (02:00); open the door"))
  }

  @Test(arguments: [1, 50]) func aReceiverThatTakesOnlyShutOutGetsItAtOnce(others: Int) {
    var refusal = DeliveryFailure("status 1")
    refusal.isAboutMessage = true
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
    #expect(sentences == ["Old (01:00); free the bolt by hand."] && courier.backlog.alerts.isEmpty)
  }
}
