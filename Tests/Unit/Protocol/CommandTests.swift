import DoorCore
import DoorProtocol
import PlainText
import Testing
import Timekeeping

struct CommandTests {
  @Test(arguments: [
    ("  LOCK ", Command.manual(.locked, duration: nil)),
    ("Unlock 1h 30 min", .manual(.unlocked, duration: .minutes(90))),
    ("set curfew.window = sat 9pm to 6am", .set("curfew.window", to: "sat 9pm to 6am")),
    ("pet Mr Tom OUT", .pet("Mr Tom", .out)),
    ("history --since=2d --json", .history(since: .days(2), .json)), ("sim temperature −3,5", .sim(.temperature(-3.5))),
    ("forget all", .forget(nil)),
  ])
  func parses(line: String, command: Command) throws {
    #expect(try Command(line) == command)
    if let change = command.change { #expect(try Command(change) == command) }
  }

  @Test(arguments: [
    "", "lokc", "lock 0", "lock -5m", "lock soon", "auto now", "set light.margin", "pet home", "history --json --trace",
    "sim light 1024", "doctor",
  ])
  func refuses(line: String) { #expect(throws: InputError.self) { try Command(line) } }

  func allowed(_ origin: Origin, manual: Position? = .locked) throws -> [String] {
    let lines = [
      "status", "lock", "lock 1s", "unlock", "auto", "get", "set light.margin 1", "pet a home", "history", "sim jam",
      "pair", "forget all", "pause", "jog 9", "reload",
    ]
    return try lines.filter { origin.refusal(of: try Command($0), isDigit: false, manual: manual) == nil }
  }

  @Test func eachOriginMayDoOnlyItsPart() throws {
    #expect(try allowed(.phone("x", .none)).isEmpty && allowed(.phone("x", .basic)) == ["status"])
    #expect(try allowed(.phone("x", .full)).last == "history" && allowed(.phone("x", .full)).count == 9)
    #expect(try allowed(.mqtt(mayUnlock: false)) == ["status", "lock", "get"])
    #expect(try allowed(.mqtt(mayUnlock: true)).last == "pet a home" && allowed(.user("root")).count == 15)
    #expect(Origin.phone("x", .basic).refusal(of: .manual(.locked, duration: nil), isDigit: true, manual: nil) == nil)
  }

  @Test func aBucketAllowsItsBurstAndThenItsRate() {
    var bucket = TokenBucket(burst: 3, thenEvery: .seconds(10))
    #expect(
      [0, 0, 0, 0, 9, 10, 10].map { bucket.take(at: .zero + .seconds($0)) } == [
        true, true, true, false, false, true, false,
      ])
  }

  @Test func textCannotForgeALineOnTheSocket() {
    #expect(ControlLine.output("Mia\nexit:0").bytes.filter { $0 == 0x0A }.count == 1)
  }
}
