import DoorProtocol
import PlainText
import Testing
import Timekeeping

struct CommandTests {
  @Test(arguments: [
    ("  LOCK ", Command.manual(.locked, nil)),
    ("Unlock 1h 30 min", .manual(.unlocked, .after(.minutes(90)))),
    ("set curfew.window = sat 9pm to 6am", .set("curfew.window", to: "sat 9pm to 6am")),
    ("pet Mr Tom OUT", .pet("Mr Tom", .out)),
    ("history --since=2d --json", .history(since: .ago(.days(2)), .json)),
    ("sim temperature −3,5", .sim(.temperature(-3.5))),
    ("forget all", .forget(nil)), ("open", .manual(.unlocked, nil)),
    ("Close for 5 min", .manual(.locked, .after(.minutes(5)))), ("pet Mia in", .pet("Mia", .home)),
    ("pet Mia outside", .pet("Mia", .out)), ("help lock", .help(.lock)), ("help me", .help(nil)),
    ("log", .history(since: nil, .text)),
  ])
  func parses(line: String, command: Command) throws {
    #expect(try Command(line) == command)
    if let change = command.change { #expect(try Command(change) == command) }
  }

  @Test(arguments: [
    "", "lokc", "lock 0", "lock -5m", "lock soon", "auto now", "set light.margin", "pet home", "history --json --trace",
    "sim light 1024", "doctor", "lock for", "history --since tomorrow", "history --since 2026-02-30",
  ])
  func refuses(line: String) { #expect(throws: InputError.self) { try Command(line) } }

  @Test(arguments: [
    ("yesterday", utc(2026, 3, 28, 23)), ("Today", utc(2026, 3, 29, 22)), ("2026-03-01", utc(2026, 2, 28, 23)),
    ("7am", utc(2026, 3, 30, 5)), ("22:30", utc(2026, 3, 29, 20, 30)), ("3 days ago", utc(2026, 3, 27, 12)),
    ("60s", utc(2026, 3, 30, 11, 59)), ("2026-02", utc(2026, 1, 31, 23)), ("2026", utc(2025, 12, 31, 23)),
    ("2y", utc(2024, 3, 30, 12)), ("all", utc(2026, 3, 30, 12) - .days(36500)),
  ])
  func historyBeginsWhereTheOwnerMeant(typed: String, start: WallTime) throws {
    guard case .history(let since?, _, _) = try Command("history --since \(typed)") else { throw InputError(typed) }
    #expect(try since.start(seenFrom: utc(2026, 3, 30, 12), in: .berlin) == start)
  }

  @Test(arguments: [
    "unlock 10", "lock for 8", "keep-in 2,5", "pet Mia indoor 3", "invite Sam --guest 7", "history --since 10",
  ])
  func aBareNumberIsAskedForItsUnit(line: String) {
    #expect { try Command(line) } throws: { "\($0)".contains("needs a unit") }
  }

  @Test(arguments: [
    ("keep in", "keep-in"), ("Keep In until 7am", "keep-in"), ("keep", "keep-in"), ("stauts", "status"),
    ("satus", "status"),
    ("stat", "stats"), ("unlcok", "unlock"), ("lcok", "lock"), ("hlep", "help"),
  ])
  func aSlipIsAnsweredWithWhatWasMeant(line: String, meant: String) {
    #expect { try Command(line) } throws: { "\($0)".hasSuffix("did you mean \(meant)?") }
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
