import DoorProtocol
import DoorText
import Testing
import Timekeeping

struct GuestTests {
  let door = try! RunningDoor(withFlap + withTom)

  @Test(
    arguments: [
      ("Sam", "Sam", false, nil), ("Pixel 7", "Pixel 7", false, nil), ("--guest", nil, true, nil),
      ("Aunt May --guest 7 days", "Aunt May", true, 604_800), ("--guest Sam for 1h 30m", "Sam", true, 5400),
      ("Sam 2h --GUEST", "Sam", true, 7200), ("--guest 90", nil, true, 90),
    ] as [(String, String?, Bool, Int?)])
  func pairTakesANameAndATime(typed: String, name: String?, isGuest: Bool, seconds: Int?) throws {
    guard case .pair(let invitation) = try Command("pair \(typed)") else { throw CancellationError() }
    #expect(invitation.name == name && invitation.isGuest == isGuest && invitation.length?.seconds == seconds)
  }

  @Test(arguments: ["Sam 7d", "Sam --gust", "Sam --guest 7x", "--guest 0s", "all", "AA:BB:CC:DD:EE:FF"])
  func aWrongPairIsRefused(typed: String) {
    #expect(throws: (any Error).self) { try Command("pair \(typed)") }
  }

  @Test func historyAndForgetGoByName() throws {
    try door.ask("keep-in 1h", from: door.pair("AA", "Aunt May"))
    #expect(door.log.contains("Command from phone AA (Aunt May): keep-in 1h"))
    #expect(try door.ask("pair aunt may").summary.contains("already"))
    #expect(try door.ask("forget aunt MAY").summary == "forgot AA (Aunt May)" && door.stored.phones.isEmpty)
    #expect(try door.status.reason == .keepIn)
  }

  @Test(arguments: ["lock", "1", "unlock 3d", "keep-in"], [("7d", "2026-03-03T12:01"), ("2h", "2026-03-02T14:01")])
  func whatAGuestSetsEndsWithinADayAndWithTheAccess(line: String, access: (length: String, end: String)) throws {
    try door.ask(line, from: door.pair("AA", "Sam --guest \(access.length)"))
    #expect(try (door.status.until ?? door.status.keepIn?.until)?.hasPrefix(access.end) == true)
  }

  @Test(arguments: ["lock", "keep-in"]) func forgettingAGuestEndsWhatTheySet(line: String) throws {
    let sam = try door.pair("AA", "Sam --guest")
    try door.ask(line, from: sam)
    try door.ask("forget Sam")
    #expect(try door.status.reason == .clear && door.ask("status", from: sam).outcome == .failed)
  }

  /// What the owner has set, and the commands of a guest's that would lift it.
  @Test(arguments: [
    ("lock", ["lock", "1", "0", "unlock", "auto", "keep-in"]),
    ("lock 9d", ["lock", "1", "0", "unlock", "auto", "keep-in"]),
    ("unlock", ["lock", "1", "0", "unlock", "auto", "keep-in"]),
    ("keep-in", ["unlock", "auto", "keep-in", "keep-in off"]), ("pet Tom indoor", ["unlock"]), ("auto", []),
  ])
  func aGuestCannotLiftWhatAnOwnerSet(owners: String, refused: [String]) throws {
    let sam = try door.pair("AA", "--guest")
    for line in ["lock", "1", "0", "unlock", "auto", "keep-in", "keep-in off"] {
      for line in ["auto", owners] { try door.ask(line) }
      let before = door.stored.door
      let reply = try door.ask(line, from: sam)
      #expect(reply.summary.hasPrefix("a guest cannot lift") == refused.contains(line), "\(line)")
      #expect(reply.outcome == .done || door.stored.door == before)
    }
  }

  @Test func aGuestsAutoEndsItsOwnLockAndNotTheOwnersKeepIn() throws {
    let sam = try door.pair("AA", "--guest")
    try door.ask("keep-in")
    for line in ["lock", "auto"] { #expect(try door.ask(line, from: sam).outcome == .done) }
    #expect(try door.status.reason == .keepIn)
  }

  @Test func accessThatRanOutDuringAPowerCutIsGoneAtTheStart() throws {
    try door.ask("lock", from: door.pair("AA", "Sam --guest 2h"))
    #expect(try door.ask("phones").lines == ["AA  paired 2026-03-02  Sam  guest until 14:01"])
    door.clockAtBoot = door.clockAtBoot + .hours(3)
    try door.start()
    #expect(door.stored.phones.isEmpty && door.outputs.contains(.phonesForgotten(["AA"])))
    #expect(try door.status.mode == .auto && door.log.contains("Guest access has ended for AA (Sam)"))
  }

  @Test func withNoClockAccessIsCountedInRunningTime() throws {
    door.clockIsTrusted = false
    try door.pair("AA", "Sam --guest 40m")
    door.time.run(for: .minutes(15))
    try door.start()
    door.time.run(for: .minutes(24))
    #expect(door.stored.phones.count == 1)
    door.time.run(for: .minutes(10))
    #expect(door.stored.phones.isEmpty && door.snapshot?.access.phones == [])
  }
}
