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
      ("Sam 2h --GUEST", "Sam", true, 7200), ("--guest 90s", nil, true, 90),
    ] as [(String, String?, Bool, Int?)])
  func pairTakesANameAndATime(typed: String, name: String?, isGuest: Bool, seconds: Int?) throws {
    guard case .pair(let invitation) = try Command("pair \(typed)") else { throw CancellationError() }
    #expect(
      invitation.name == name && invitation.isGuest == isGuest
        && invitation.until == seconds.map { .after(.seconds($0)) })
  }

  @Test(arguments: [
    "Sam 7d", "Sam --gust", "Sam --guest 7x", "--guest 0s", "Sam --guest 7", "all", "AA:BB:CC:DD:EE:FF",
  ])
  func aWrongPairIsRefused(typed: String) {
    #expect(throws: (any Error).self) { try Command("pair \(typed)") }
  }

  @Test func historyAndForgetGoByName() throws {
    try door.ask("keep-in 1h", from: door.pair("AA", "Aunt May"))
    #expect(door.log.contains("Command from phone AA (Aunt May): keep-in 1h"))
    #expect(try door.ask("pair aunt may").summary.contains("already"))
    #expect(try door.ask("forget aunt MAY").summary == "forgot AA (Aunt May)" && door.stored.access.phones.isEmpty)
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
    ("keep-in", ["lock", "1", "0", "unlock", "auto", "keep-in", "keep-in off"]),
    ("pet Tom indoor", ["unlock"]), ("auto", []),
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

  @Test(arguments: [("lock", "auto"), ("1", "0"), ("lock 1h", "keep-in off")])
  func aGuestsLockIsAKeepInThatTheGuestMayEnd(start: String, end: String) throws {
    let door = try RunningDoor(withMia)
    let sam = try door.pair("AA", "--guest")
    try door.ask(start, from: sam)
    #expect(try door.status.reason == .keepIn && door.status.mode == .auto)
    try door.ask("sim tag \(miaTag)")
    #expect(try door.status.reason == .letIn && door.ask(end, from: sam).outcome == .done && door.status.keepIn == nil)
  }

  @Test func aGuestsAutoEndsItsOwnKeepInAndNotTheOwnersUnlockOrTheButtons() throws {
    let sam = try door.pair("AA", "--guest")
    for owners in ["unlock 1h", "sim button"] {
      try door.ask("keep-in", from: sam)
      try door.ask(owners)
      #expect(
        try door.ask("auto", from: sam).outcome == .done && door.status.keepIn == nil && door.status.mode == .unlocked)
      try door.ask("auto")
    }
  }

  @Test func aGuestsUnlockEndsWhenAnIndoorPetIsHome() throws {
    let sam = try door.pair("AA", "--guest")
    for line in ["pet Tom indoor", "pet Tom out"] { try door.ask(line) }
    #expect(try door.ask("unlock", from: sam).outcome == .done)
    try door.ask("pet Tom home")
    #expect(try door.status.reason == .indoorPet && door.status.latch == .locked)
  }

  @Test func anExitAndAnEntryLeaveAGuestsWordAsWeakAsItWas() throws {
    let door = try RunningDoor(withFlap + "[pet Mia]\n[pet Kit]")
    try door.ask("pet Mia out", from: door.pair("AA", "Sam --guest"))
    try door.ask("sim out")
    door.time.run(for: .minutes(1))
    try door.ask("keep-in")
    #expect(try door.status.reason == .petOutside)
    try door.ask("sim in")
    door.time.run(for: .minutes(1))
    #expect(try door.status.reason == .keepIn && door.status.openAlerts.first?.alert == .shutOut)
  }

  @Test(arguments: [("Mia", "Kit"), ("Kit", "Mia")])
  func anExitStandsWhenOneOfTwoPetsTurnsOutToBeHome(said: String, other: String) throws {
    let door = try RunningDoor(withFlap + "[pet Mia]\n[pet Kit]")
    try door.ask("pet \(said) out", from: door.pair("AA", "Sam --guest"))
    try door.ask("sim out")
    door.time.run(for: .minutes(1))
    for line in ["keep-in", "pet \(other) home"] { try door.ask(line) }
    #expect(try door.status.reason == .petOutside)
  }

  @Test func mqttsIndoorPetIsNoRuleOfAnOwners() throws {
    let door = try RunningDoor(withFlap + "[pet Mia]\n[pet Kit]")
    try door.ask("pet Kit indoor", from: .mqtt)
    #expect(try door.status.reason == .indoorPet)
    try door.ask("pet Mia out", from: door.pair("AA", "Sam --guest"))
    #expect(try door.status.reason == .petOutside)
  }

  @Test func aGuestLearnsNeitherTheHomesPositionNorOfEarlierTags() throws {
    let door = try RunningDoor(withMia + "[curfew]\nlatitude = 51.4778\nlongitude = 0.0014")
    try door.ask("sim tag 0F00000099")
    door.time.run(for: .minutes(1))
    for (phone, isTold) in [(try door.pair("AA", "Sam --guest"), false), (try door.pair("BB", "Me"), true)] {
      #expect(try door.ask("get", from: phone).lines.joined().contains("51.4778") == isTold)
      #expect(try door.ask("get curfew.longitude", from: phone).isForbidden != isTold)
      #expect(try door.ask("pets", from: phone).lines.joined().contains("0F00000099") == isTold)
    }
  }

  @Test(arguments: ["keep-in", "pet Mia indoor", "lock"])
  func aGuestsWordDoesNotOpenTheDoorAgainstAnOwnerButRaisesShutOut(owners: String) throws {
    let door = try RunningDoor(withFlap + "[pet Mia]")
    let sam = try door.pair("AA", "Sam --guest")
    try door.ask(owners)
    try door.ask("pet Mia out", from: sam)
    #expect(try door.ask("unlock", from: sam).isForbidden && door.status.pets[0].where == .out)
    try door.ask("forget Sam")
    try door.start()
    #expect(try door.status.latch == .locked && door.status.openAlerts.first?.alert == .shutOut)
    try door.ask("pet Mia out")
    #expect(try door.status.latch == (owners == "lock" ? .locked : .unlocked))
  }

  @Test func aGuestIsBelievedWhereNoOwnersRuleHoldsAndMayTakeThatBack() throws {
    let door = try RunningDoor(withFlap + "[pet Mia]")
    let sam = try door.pair("AA", "Sam --guest")
    for line in ["keep-in", "pet Mia out"] { try door.ask(line, from: sam) }
    #expect(try door.status.reason == .petOutside)
    #expect(try door.ask("pet Mia home", from: sam).outcome == .done && door.status.reason == .keepIn)
  }

  @Test(arguments: [[], ["pet Mia out"], ["pet Tom out"], ["pet Mia out", "pet Tom out"]], [true, false])
  func aGuestCannotUndoAnExitThatTheDoorSaw(claims: [String], claimsComeFirst: Bool) throws {
    let door = try RunningDoor(withFlap + "[pet Mia]\n[pet Tom]")
    let sam = try door.pair("AA", "Sam --guest")
    for line in claims where claimsComeFirst { try door.ask(line, from: sam) }
    try door.ask("sim out")
    door.time.run(for: .minutes(1))
    for line in claims where !claimsComeFirst { try door.ask(line, from: sam) }
    for name in ["Mia", "Tom"] { #expect(try door.ask("pet \(name) home", from: sam).isForbidden) }
    try door.ask("keep-in")
    #expect(try door.status.reason == .petOutside)
  }

  @Test func aGuestsHistoryBeginsAtTheInvitation() throws {
    let door = try RunningDoor(withFlap + withTom + "[web]\nlisten = 8080")
    for line in ["sim out", "sim in", "keep-in 1m"] {
      try door.ask(line)
      door.time.run(for: .hours(1))
    }
    let sam = try door.logIn(with: door.ask("invite Sam --guest 1h").lines[0])
    try door.ask("unlock 1m")
    for form in ["", "--json", "--trace", "--chart", "--pet Tom --json"] {
      let hasEarlierTime = { (lines: [String]) in lines.contains { $0.contains(/[T ]1[234]:\d\d/) } }
      #expect(try hasEarlierTime(door.lines(of: "history --since 1d \(form)")), "\(form)")
      #expect(try !hasEarlierTime(door.lines(of: "history --since 1d \(form)", from: sam)), "\(form)")
    }
    #expect(try door.lines(of: "history --json", from: sam).contains { $0.contains("unlock 1m") })
    #expect(
      try door.lines(of: "stats").joined().contains("1 trip")
        && !door.lines(of: "stats", from: sam).joined().contains("1 trip"))
    let paired = try door.pair("AA", "--guest")
    #expect(try !door.ask("history", from: paired).fields.contains { $0.value.contains("unlock 1m") })
  }

  @Test func accessThatRanOutDuringAPowerCutIsGoneAtTheStart() throws {
    try door.ask("lock", from: door.pair("AA", "Sam --guest 2h"))
    #expect(try door.ask("phones").lines == ["AA  paired 2026-03-02  Sam  guest until 14:01"])
    door.clockAtBoot = door.clockAtBoot + .hours(3)
    try door.start()
    #expect(door.stored.access.phones.isEmpty && door.outputs.contains(.phonesForgotten(["AA"])))
    #expect(try door.status.mode == .auto && door.log.contains("Guest access has ended for AA (Sam)"))
  }

  @Test func withNoClockAccessIsCountedInRunningTime() throws {
    door.clockIsTrusted = false
    try door.pair("AA", "Sam --guest 40m")
    door.time.run(for: .minutes(15))
    try door.start()
    door.time.run(for: .minutes(24))
    #expect(door.stored.access.phones.count == 1)
    door.time.run(for: .minutes(10))
    #expect(door.stored.access.phones.isEmpty && door.snapshot?.access.phones == [])
  }
}
