import DoorCore
import DoorDevices
import DoorProtocol
import DoorSimulator
import DoorText
import Glibc
import LinuxSystem
import Testing
import Timekeeping

@testable import DoorService

/// The real drivers and the core on the simulated board, whose PWM writes are logged and can be made to fail.
private final class WiredDoor: Board, DeviceFiles, SPIPort, @unchecked Sendable {
  let time = VirtualScheduler()
  let board: SimulatedBoard
  var runner: DoorRunner!
  var writes: [(at: Uptime, text: String)] = []
  var pwmError: Int32?
  var transfers = 0
  var probeReads = 0
  var story: [String] = []
  private var composer = LogComposer()

  init(_ config: String = "", pwmError: Int32? = nil) throws {
    let settings = try parse(config).settings
    (board, self.pwmError) = (SimulatedBoard(settings: settings, bolt: .unlocked, scheduler: time), pwmError)
    runner = DoorRunner(rules: settings.rules, memory: Memory(), zone: .utc, board: self, scheduler: time) { [time] in
      Moment(uptime: time.now, wall: utc(2026, 3, 2) + (time.now - .zero), clockIsTrusted: true)
    }
    runner.afterStep = { [unowned self] notices in
      let narrator = Narrator(door: runner.door, unit: .celsius, now: runner.now)
      story += composer.entries(
        for: notices, problems: narrator.problems.merging(runner.deviceProblems) { $1 }, narrator: narrator
      ).map(\.text)
    }
    try configure(config)
  }

  var problems: [Fault: String] {
    Narrator(door: runner.door, unit: .celsius, now: runner.now).problems.merging(runner.deviceProblems) { $1 }
      .mapValues(\.description)
  }
  var latch: LatchState { runner.door.latch.state(runner.door.rules.latch) }
  var files: any DeviceFiles { self }

  func configure(_ config: String) throws {
    let settings = try parse(config).settings
    runner.configure(board.wire(as: settings), rules: settings.rules)
    time.run(for: .zero)
  }

  func live(_ span: Span, _ events: WorldEvent...) throws {
    for event in events { try board.apply(event) }
    time.run(for: span)
  }

  func write(_ text: String, to path: String) throws {
    if path.contains("/pwm0/") {
      if let pwmError { throw SystemError("write", path, code: pwmError) }
      writes.append((time.now, "\(path.split(separator: "/").last!) \(text)"))
    }
    try board.files.write(text, to: path)
  }

  func read(_ path: String) throws -> String {
    if path.hasSuffix("w1_slave") { probeReads += 1 }
    return try board.files.read(path)
  }
  func names(in directory: String) -> [String] { board.files.names(in: directory) }
  func resolve(_ path: String) -> String? { board.files.resolve(path) }
  func openSPI(_ path: String) -> any SPIPort { self }

  func transfer(_ sent: [UInt8]) throws -> [UInt8] {
    transfers += 1
    return try board.openSPI("").transfer(sent)
  }
  func label(ofChip path: String) -> String { board.label(ofChip: path) }
  func openOutput(_ pin: Int, chip: String, level: Bool) -> any OutputLine {
    board.openOutput(pin, chip: chip, level: level)
  }

  func openInput(_ pin: Int, chip: String, pull: GPIOLine.Pull, onEdge: @escaping () -> Void) -> any InputLine {
    board.openInput(pin, chip: chip, pull: pull, onEdge: onEdge)
  }

  func openSerial(_ path: String, receive: @escaping (Result<[UInt8], any Error>) -> Void) throws -> AnyObject {
    try board.openSerial(path, receive: receive)
  }
}

struct DriverTests {
  @Test(arguments: ["mcp3008", "mcp3208", "mcp3002"]) func aDayIsOneLineForEachDecision(adc: String) throws {
    let door = try WiredDoor("[light]\nadc = \(adc)\nchannel = 1")
    try door.live(.minutes(5), .light(412))
    try door.live(.minutes(5), .light(800))
    #expect(
      door.story == [
        "Unlocked: clear (light 900, 20 °C)", "Locked: dark (light 412, below 670 for 1 min)",
        "Unlocked: clear (light 800, 20 °C)",
      ])
    #expect(
      door.writes.map(\.text).filter { $0.hasSuffix("000") } == [
        "period 20000000", "duty_cycle 2400000", "duty_cycle 1214000",
      ])
  }

  @Test func pulsesStopWithDutyZeroThenAPeriodThenDisable() throws {
    let door = try WiredDoor()
    door.runner.tell(.manual(.locked, Term()))
    try door.live(.seconds(60))
    #expect(
      door.writes.map(\.text) == ["period 20000000", "duty_cycle 2400000", "enable 1", "duty_cycle 0", "enable 0"])
    #expect(door.writes[4].at - door.writes[3].at >= .milliseconds(20))
  }

  @Test func failingWritesAreAFaultAndThePositionStaysTheSwitchs() throws {
    let door = try WiredDoor()
    try door.live(.minutes(2), .light(40))
    (door.pwmError, door.story) = (EIO, [])
    door.runner.tell(.manual(.unlocked, Term()))
    try door.live(.minutes(5))
    #expect(door.latch == .locked && door.problems[.latch]?.contains("Input/output error") == true)
    #expect(door.story.count <= 3 && !door.story.contains { $0.hasPrefix("Unlocked") })
    door.pwmError = nil
    try door.live(.seconds(10))
    #expect(door.latch == .unlocked && door.problems.isEmpty)
  }

  @Test func aFailedDriveIsNoLongerAFaultOnceWritesWorkAndNoMoveIsNeeded() throws {
    let door = try WiredDoor()
    door.pwmError = EIO
    door.runner.tell(.manual(.locked, Term()))
    door.runner.tell(.manual(nil, Term()))
    try door.live(.minutes(1))
    #expect(door.problems[.latch] != nil)
    door.pwmError = nil
    try door.live(.minutes(1))
    #expect(door.problems.isEmpty)
  }

  @Test(arguments: [true, false]) func aJamHasRecoveredOnlyOnceTheBoltGetsThrough(isFreed: Bool) throws {
    let door = try WiredDoor()
    try door.live(.minutes(3), .jam(true), .light(40))
    door.story = []
    try door.live(.minutes(10), isFreed ? .jam(false) : .light(900))
    #expect(door.problems.isEmpty == isFreed && !door.story.contains { $0.hasPrefix("Fault") })
    #expect(door.story.contains("Recovered: latch") == isFreed)
  }

  @Test func aQuietDoorReadsTheLightEveryFiveSecondsAndOtherwiseEverySecond() throws {
    func readings(in span: Span, of door: WiredDoor, after events: WorldEvent...) throws -> Int {
      for event in events { try door.board.apply(event) }
      try door.live(.seconds(5))
      let before = door.transfers
      try door.live(span)
      return (door.transfers - before) / 5
    }
    let door = try WiredDoor()
    #expect(try readings(in: .minutes(1), of: door) == 12)
    #expect(try readings(in: .seconds(30), of: door, after: .light(40)) == 30)
    #expect(try readings(in: .minutes(1), of: door, after: .light(900)) == 12)
    #expect(try readings(in: .minutes(2), of: door, after: .light(nil)) == 120)
    #expect(try readings(in: .minutes(1), of: door, after: .light(900)) == 12)
    door.runner.isWatched = true
    #expect(try readings(in: .minutes(1), of: door) == 60)
    #expect(try readings(in: .minutes(1), of: WiredDoor("[light]\ndark_delay = 10s")) == 60)
  }

  @Test(arguments: [(20.0, 4), (5.5, 12), (29.5, 12), (-5, 12)])
  func theProbeIsSparedOnlyFarFromTheLimits(celsius: Double, readsAMinute: Int) throws {
    let door = try WiredDoor()
    try door.live(.minutes(5), .temperature(celsius))
    let before = door.probeReads
    try door.live(.minutes(1))
    #expect(door.probeReads - before == readsAMinute)
  }

  @Test func permissionJustAfterExportIsWaitedFor() throws {
    let door = try WiredDoor(pwmError: EACCES)
    door.runner.tell(.manual(.locked, Term()))
    try door.live(.milliseconds(100))
    door.pwmError = nil
    try door.live(.seconds(2))
    #expect(door.latch == .locked && !door.story.contains { $0.hasPrefix("Fault") })
  }

  @Test func permissionThatNeverComesNamesTheFileAndTheGroup() throws {
    let door = try WiredDoor(pwmError: EACCES)
    try door.live(.seconds(5))
    let problem = try #require(door.problems[.latch])
    #expect(problem.contains("pwmchip0/pwm0/period") && problem.contains("group petdoor"))
  }

  @Test func emptyReadsAreRiddenOutThenAFaultThenRecover() throws {
    let door = try WiredDoor()
    try door.live(.seconds(20), .temperature(nil))
    try door.live(.seconds(6), .temperature(12))
    #expect(door.story.count == 1)
    try door.live(.minutes(5), .temperature(nil))
    #expect(door.problems[.temperature] != nil && door.runner.door.decision?.reason == .clear)
    try door.live(.seconds(6), .temperature(12))
    #expect(door.story.count == 3 && door.story.last == "Recovered: temperature")
  }

  @Test func aReadThatHangsDelaysNothingElse() throws {
    let door = try WiredDoor()
    door.time.workersHang = true
    try door.live(.minutes(2), .light(40))
    #expect(door.latch == .locked && door.problems[.temperature] == "a read of the probe does not return")
    door.time.workersHang = false
    try door.live(.seconds(6))
    #expect(door.problems.isEmpty)
  }

  @Test func aReloadMovesNothingEvenWithNewAnglesAndPins() throws {
    let door = try WiredDoor()
    try door.live(.minutes(2), .light(40))
    door.writes = []
    try door.configure("[latch]\nlocked_angle = 170\nswitch_gpio = 5\n[button]\ngpio = 17")
    try door.live(.minutes(2))
    #expect(door.latch == .locked && !door.writes.contains { $0.text == "enable 1" })
  }

  @Test func theReleaseIsDrivenOnceItsContactIsDebounced() throws {
    let door = try WiredDoor()
    try door.live(.minutes(2), .light(40))
    try door.live(.milliseconds(20), .release(true))
    #expect(door.writes.suffix(2).map(\.text) == ["duty_cycle 1214000", "enable 1"])
  }

  @Test func theOutsideSensorIsDrivenAtItsFirstEdge() throws {
    let door = try WiredDoor("[outside]\ngpio = 26")
    try door.live(.minutes(2), .light(40))
    try door.live(.milliseconds(1), .outside(true))
    #expect(door.writes.suffix(2).map(\.text) == ["duty_cycle 1214000", "enable 1"])
  }

  @Test(arguments: ["high", "low"]) func aRelayGivesOnePulseOfItsLength(active: String) throws {
    let door = try WiredDoor("[latch]\ndriver = relay\nrelay_mode = pulse\nrelay_active = \(active)")
    door.runner.tell(.manual(.locked, Term()))
    try door.live(.milliseconds(1499))
    #expect(door.board.outputs[16] == (active == "high"))
    try door.live(.milliseconds(1))
    #expect(door.board.outputs[16] == (active != "high") && door.latch == .locked)
  }

  @Test(arguments: Position.allCases) func aRelayHoldsItsLevel(energised: Position) throws {
    let door = try WiredDoor("[latch]\ndriver = relay\nrelay_energised = \(energised.rawValue)")
    #expect(door.board.outputs[16] == (energised == .unlocked))
    try door.live(.hours(1), .light(40))
    #expect(door.board.outputs[16] == (energised == .locked) && door.latch == .locked)
  }

  @Test(arguments: [("em4100", miaTag), ("fdx-b", "985123456789012")])
  func aTagAndAPassageGoThroughTheDrivers(format: String, tag: String) throws {
    let door = try WiredDoor(withFlap + "[rfid]\ndevice = /dev/serial0\nformat = \(format)\n[pet Mia]\ntag = \(tag)")
    try door.live(.minutes(1), .tag(tag), .goOut)
    try door.live(.minutes(2), .light(40))
    #expect(door.latch == .locked && door.story.contains("Mia went out"))
    try door.live(.seconds(3), .reader(works: false))
    #expect(door.latch == .unlocked && door.problems[.reader] != nil)
    try door.live(.seconds(3), .reader(works: true))
    #expect(door.latch == .locked && door.problems.isEmpty)
  }
}
