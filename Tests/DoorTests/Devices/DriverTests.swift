import DoorCore
import DoorDaemon
import DoorDevices
import DoorProtocol
import DoorSimulator
import Glibc
import LinuxSystem
import Testing
import Timekeeping

/// The real drivers and the core on the simulated board, whose PWM writes are logged and can be made to fail.
private final class Bench: Board, DeviceFiles, SPIPort, @unchecked Sendable {
  let time = VirtualScheduler()
  let board: SimulatedBoard
  var runner: DoorRunner!
  var writes: [(at: Uptime, text: String)] = []
  var pwmError: Int32?
  var transfers = 0
  var probeReads = 0
  var story: [String] = []
  private var teller = Storyteller()

  init(_ config: String = "", pwmError: Int32? = nil) throws {
    let settings = try parse(config).settings
    (board, self.pwmError) = (SimulatedBoard(settings: settings, bolt: .unlocked, scheduler: time), pwmError)
    runner = DoorRunner(rules: settings.rules, memory: Memory(), zone: .utc, board: self, scheduler: time) { [time] in
      Moment(uptime: time.now, wall: utc(2026, 3, 2) + (time.now - .zero), clockIsTrusted: true)
    }
    runner.afterStep = { [unowned self] notices in
      let narrator = Narrator(door: runner.door, unit: .celsius, now: runner.now)
      story += teller.entries(for: notices, problems: problems, narrator: narrator).map(\.text)
    }
    try configure(config)
  }

  var problems: [Fault: String] { runner.door.problems.merging(runner.hardware.problems) { $1 } }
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
    let bench = try Bench("[light]\nadc = \(adc)\nchannel = 1")
    try bench.live(.minutes(5), .light(412))
    try bench.live(.minutes(5), .light(800))
    #expect(
      bench.story == [
        "Unlocked: clear (light 900, 20 °C)", "Locked: dark (light 412, below 670 for 1 min)",
        "Unlocked: clear (light 800, 20 °C)",
      ])
    #expect(
      bench.writes.map(\.text).filter { $0.hasSuffix("000") } == [
        "period 20000000", "duty_cycle 2400000", "duty_cycle 1214000",
      ])
  }

  @Test func pulsesStopWithDutyZeroThenAPeriodThenDisable() throws {
    let bench = try Bench()
    bench.runner.tell(.manual(.locked, duration: nil))
    try bench.live(.seconds(60))
    #expect(
      bench.writes.map(\.text) == ["period 20000000", "duty_cycle 2400000", "enable 1", "duty_cycle 0", "enable 0"])
    #expect(bench.writes[4].at - bench.writes[3].at >= .milliseconds(20))
  }

  @Test func failingWritesAreAFaultAndThePositionStaysTheSwitchs() throws {
    let bench = try Bench()
    try bench.live(.minutes(2), .light(40))
    (bench.pwmError, bench.story) = (EIO, [])
    bench.runner.tell(.manual(.unlocked, duration: nil))
    try bench.live(.minutes(5))
    #expect(bench.latch == .locked && bench.problems[.latch]?.contains("Input/output error") == true)
    #expect(bench.story.count <= 3 && !bench.story.contains { $0.hasPrefix("Unlocked") })
    bench.pwmError = nil
    try bench.live(.seconds(10))
    #expect(bench.latch == .unlocked && bench.problems.isEmpty)
  }

  @Test func aFailedDriveIsNoLongerAFaultOnceWritesWorkAndNoMoveIsNeeded() throws {
    let bench = try Bench()
    bench.pwmError = EIO
    bench.runner.tell(.manual(.locked, duration: nil))
    bench.runner.tell(.manual(nil, duration: nil))
    try bench.live(.minutes(1))
    #expect(bench.problems[.latch] != nil)
    bench.pwmError = nil
    try bench.live(.minutes(1))
    #expect(bench.problems.isEmpty)
  }

  @Test(arguments: [true, false]) func aJamHasRecoveredOnlyOnceTheBoltGetsThrough(isFreed: Bool) throws {
    let bench = try Bench()
    try bench.live(.minutes(3), .jam(true), .light(40))
    bench.story = []
    try bench.live(.minutes(10), isFreed ? .jam(false) : .light(900))
    #expect(bench.problems.isEmpty == isFreed && !bench.story.contains { $0.hasPrefix("Fault") })
    #expect(bench.story.contains("Recovered: latch") == isFreed)
  }

  @Test func aQuietDoorReadsTheLightEveryFiveSecondsAndOtherwiseEverySecond() throws {
    func readings(in span: Span, of bench: Bench, after events: WorldEvent...) throws -> Int {
      for event in events { try bench.board.apply(event) }
      try bench.live(.seconds(5))
      let before = bench.transfers
      try bench.live(span)
      return (bench.transfers - before) / 5
    }
    let bench = try Bench()
    #expect(try readings(in: .minutes(1), of: bench) == 12)
    #expect(try readings(in: .seconds(30), of: bench, after: .light(40)) == 30)
    #expect(try readings(in: .minutes(1), of: bench, after: .light(900)) == 12)
    #expect(try readings(in: .minutes(2), of: bench, after: .light(nil)) == 120)
    #expect(try readings(in: .minutes(1), of: bench, after: .light(900)) == 12)
    bench.runner.isWatched = { true }
    #expect(try readings(in: .minutes(1), of: bench) == 60)
    #expect(try readings(in: .minutes(1), of: Bench("[light]\ndark_delay = 10s")) == 60)
  }

  @Test(arguments: [(20.0, 4), (5.5, 12), (29.5, 12), (-5, 12)])
  func theProbeIsSparedOnlyFarFromTheLimits(celsius: Double, readsAMinute: Int) throws {
    let bench = try Bench()
    try bench.live(.minutes(5), .temperature(celsius))
    let before = bench.probeReads
    try bench.live(.minutes(1))
    #expect(bench.probeReads - before == readsAMinute)
  }

  @Test func permissionJustAfterExportIsWaitedFor() throws {
    let bench = try Bench(pwmError: EACCES)
    bench.runner.tell(.manual(.locked, duration: nil))
    try bench.live(.milliseconds(100))
    bench.pwmError = nil
    try bench.live(.seconds(2))
    #expect(bench.latch == .locked && !bench.story.contains { $0.hasPrefix("Fault") })
  }

  @Test func permissionThatNeverComesNamesTheFileAndTheGroup() throws {
    let bench = try Bench(pwmError: EACCES)
    try bench.live(.seconds(5))
    let problem = try #require(bench.problems[.latch])
    #expect(problem.contains("pwmchip0/pwm0/period") && problem.contains("group petdoor"))
  }

  @Test func emptyReadsAreRiddenOutThenAFaultThenRecover() throws {
    let bench = try Bench()
    try bench.live(.seconds(20), .temperature(nil))
    try bench.live(.seconds(6), .temperature(12))
    #expect(bench.story.count == 1)
    try bench.live(.minutes(5), .temperature(nil))
    #expect(bench.problems[.temperature] != nil && bench.runner.door.decision?.reason == .clear)
    try bench.live(.seconds(6), .temperature(12))
    #expect(bench.story.count == 3 && bench.story.last == "Recovered: temperature")
  }

  @Test func aReadThatHangsDelaysNothingElse() throws {
    let bench = try Bench()
    bench.time.workersHang = true
    try bench.live(.minutes(2), .light(40))
    #expect(bench.latch == .locked && bench.problems[.temperature] == "a read of the probe does not return")
    bench.time.workersHang = false
    try bench.live(.seconds(6))
    #expect(bench.problems.isEmpty)
  }

  @Test func aReloadMovesNothingEvenWithNewAnglesAndPins() throws {
    let bench = try Bench()
    try bench.live(.minutes(2), .light(40))
    bench.writes = []
    try bench.configure("[latch]\nlocked_angle = 170\nswitch_gpio = 5\n[button]\ngpio = 17")
    try bench.live(.minutes(2))
    #expect(bench.latch == .locked && !bench.writes.contains { $0.text == "enable 1" })
  }

  @Test func theReleaseIsDrivenOnceItsContactIsDebounced() throws {
    let bench = try Bench()
    try bench.live(.minutes(2), .light(40))
    try bench.live(.milliseconds(20), .release(true))
    #expect(bench.writes.suffix(2).map(\.text) == ["duty_cycle 1214000", "enable 1"])
  }

  @Test(arguments: ["high", "low"]) func aRelayGivesOnePulseOfItsLength(active: String) throws {
    let bench = try Bench("[latch]\ndriver = relay\nrelay_mode = pulse\nrelay_active = \(active)")
    bench.runner.tell(.manual(.locked, duration: nil))
    try bench.live(.milliseconds(1499))
    #expect(bench.board.outputs[16] == (active == "high"))
    try bench.live(.milliseconds(1))
    #expect(bench.board.outputs[16] == (active != "high") && bench.latch == .locked)
  }

  @Test(arguments: Position.allCases) func aRelayHoldsItsLevel(energised: Position) throws {
    let bench = try Bench("[latch]\ndriver = relay\nrelay_energised = \(energised.rawValue)")
    #expect(bench.board.outputs[16] == (energised == .unlocked))
    try bench.live(.hours(1), .light(40))
    #expect(bench.board.outputs[16] == (energised == .locked) && bench.latch == .locked)
  }

  @Test(arguments: [("em4100", miaTag), ("fdx-b", "985123456789012")])
  func aTagAndAPassageGoThroughTheDrivers(format: String, tag: String) throws {
    let bench = try Bench(withFlap + "[rfid]\ndevice = /dev/serial0\nformat = \(format)\n[pet Mia]\ntag = \(tag)")
    try bench.live(.minutes(1), .tag(tag), .goOut)
    try bench.live(.minutes(2), .light(40))
    #expect(bench.latch == .locked && bench.story.contains("Mia went out"))
    try bench.live(.seconds(3), .reader(works: false))
    #expect(bench.latch == .unlocked && bench.problems[.reader] != nil)
    try bench.live(.seconds(3), .reader(works: true))
    #expect(bench.latch == .locked && bench.problems.isEmpty)
  }
}
