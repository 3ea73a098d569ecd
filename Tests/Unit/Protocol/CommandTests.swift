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
