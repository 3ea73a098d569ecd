import DoorCore
import DoorProtocol
import DoorStore
import DoorText
import Testing
import Timekeeping

/// The troubles that only a running service knows of, and the buttons in alerts.
struct ServiceAlertTests {
  static let config = withFlap + "[pet Mia]\n[notify]\nurl = http://127.0.0.1:1/door\nbuttons = yes\n"

  func told(_ door: RunningDoor) -> [String] {
    (door.stored.outbox?.alerts ?? []).map {
      [$0.event.alert, $0.event.ends].compactMap { $0?.rawValue }.joined(separator: " ")
    }
  }

  func shutOut(_ door: RunningDoor) throws -> [Handling.Button] {
    for line in ["lock 8h", "pet Mia out"] { try door.ask(line) }
    return try #require(door.stored.outbox?.alerts.last?.handling?.buttons)
  }

  @Test func threeCrashesInAnHourAreToldOnceAndRestartsAreNot() throws {
    let door = try RunningDoor(Self.config)
    for _ in 0..<5 { try door.restart(after: .seconds(10)) }
    for _ in 0..<2 { try door.start() }
    #expect(told(door).isEmpty)
    for _ in 0..<10 { try door.start() }
    #expect(try told(door) == ["restarts"] && door.status.openAlerts.map(\.alert) == [.restarts])
    door.time.run(for: .minutes(61))
    #expect(told(door) == ["restarts", "all-clear restarts"])
    #expect(try door.lines(of: "history --json").last?.contains("\"ends\":\"restarts\"") == true)
  }

  @Test func aTypoAndARebootIsAFaultThatStaysOpenUntilItIsMended() throws {
    let door = try RunningDoor(Self.config)
    try door.write("[nonsense]")
    for _ in 0..<2 {
      try door.restart(after: .seconds(10))
      door.time.run(for: .minutes(1))
    }
    #expect(try told(door) == ["fault"] && door.status.openAlerts.map(\.fault) == [.config])
    try door.write(Self.config)
    try door.ask("reload")
    door.time.run(for: .seconds(10))
    #expect(told(door) == ["fault", "all-clear fault"])
  }

  @Test func oneDipOfTheSupplyIsAFaultAndAFewAreAnAlert() throws {
    let door = try RunningDoor(Self.config)
    for dip in 1...3 {
      try door.ask("sim power low")
      #expect(try door.status.faults == [.power])
      try door.ask("sim power ok")
      door.time.run(for: .seconds(20))
      #expect(try door.status.faults.isEmpty)
      if dip == 1 { #expect(told(door).isEmpty) }
    }
    #expect(told(door) == ["fault"])
  }

  @Test func whatIsOpenIsToldToAReceiverThatIsSetUpLater() throws {
    let door = try RunningDoor()
    try door.ask("sim release on")
    try door.write(Self.config)
    try door.ask("reload")
    #expect(told(door) == ["released"])
  }

  @Test func theUnlockButtonWorksOnceAndTheLockGoesOn() throws {
    let door = try RunningDoor(Self.config)
    let buttons = try shutOut(door)
    #expect(buttons.map(\.label) == ["Unlock for 10 min", "Mia is home"])
    try door.start()
    #expect(try door.ask("alerts press \(buttons[0].code)", from: .notifier).outcome == .done)
    #expect(
      try door.status.latch == .unlocked && door.log.contains("Command from a button in the shut-out alert: unlock 10m")
    )
    door.time.run(for: .minutes(11))
    #expect(try door.status.latch == .locked && told(door) == ["shut-out", "all-clear shut-out", "shut-out"])
    for button in buttons { #expect(try door.ask("alerts press \(button.code)", from: .notifier).outcome == .failed) }
  }

  @Test func theOtherButtonMarksItsPetHomeAndNobodyElseSeesOrPressesEither() throws {
    let door = try RunningDoor(Self.config)
    let watcher = try door.begin("watch --json")
    let code = try shutOut(door)[1].code
    let shown = try watcher.lines + door.lines(of: "history --json") + door.lines(of: "status --json") + door.log
    #expect(!shown.contains { $0.contains(code) })
    for origin in try [Origin.mqtt, door.pair("AA")] {
      #expect(try door.ask("alerts press \(code)", from: origin).isForbidden)
    }
    #expect(try door.ask("alerts press \(code)", from: .notifier).summary == "noted: Mia is home")
    #expect(try door.status.mode == .locked && door.status.openAlerts.isEmpty)
  }

  @Test func thereIsNoButtonByDefaultAndNoUnlockForAJam() throws {
    #expect(try shutOut(RunningDoor(Self.config.replacing("buttons = yes", with: ""))).isEmpty)
    let door = try RunningDoor(Self.config)
    let unlock = try shutOut(door)[0]
    for line in ["sim jam", "auto"] { try door.ask(line) }
    door.time.run(for: .seconds(30))
    #expect(door.stored.outbox?.alerts.last?.handling?.buttons.map(\.label) == ["Mia is home"])
    #expect(try door.ask("alerts press \(unlock.code)", from: .notifier).outcome == .failed)
  }

  @Test func aReaderThatStopsReportingIsAProblem() throws {
    let door = try RunningDoor(Self.config)
    let notifier = try door.begin("alerts", from: .notifier)
    door.time.run(for: .seconds(45))
    #expect(try door.status.alerts.problem?.hasSuffix("petdoor-notify does not answer") == true)
    try door.ask(#"report {"passesAlertsOn":true}"#, from: .notifier)
    #expect(try door.status.alerts.problem == nil && !notifier.lines.isEmpty)
  }
}
