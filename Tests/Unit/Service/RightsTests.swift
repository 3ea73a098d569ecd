import DoorCore
import DoorProtocol
import DoorText
import PlainText
import Testing
import Timekeeping

struct RightsTests {
  enum Who: CaseIterable, Sendable {
    case user, pairedPhone, openDoor, beforePairing, afterPairing, mqtt, trustedMQTT, guest, web, webGuest, webServer,
      notifier
  }

  /// One column for each `Who`, on a door that is locked by hand.
  static let table: [(line: String, allowed: String)] = [
    ("status", "x x x x - x x x x x - x"),
    ("help", "x x x x - - - x x x - x"),
    ("1", "x x x - - - x - x - - -"),
    ("0", "x x x - - - x - x - - -"),
    ("lock", "x x x - - - x - x - - -"),
    ("lock 1s", "x x x - - - x - x - - -"),
    ("unlock", "x x x - - - x - x - - -"),
    ("auto", "x x x - - - x - x - - -"),
    ("get light.margin", "x x x - - x x x x x - x"),
    ("get mqtt.user", "x - - - - - - - - - - -"),
    ("set light.margin 1", "x x x - - - x - x - - -"),
    ("set bluetooth.access open", "- - - - - - - - - - - -"),
    ("reset light.margin", "x x x - - - x - x - - -"),
    ("pets", "x x x - - x x x x x - x"),
    ("pet pet out", "x x x - - - x x x x - -"),
    ("pet pet indoor", "x x x - - x x - x - - -"),
    ("pet pet reset", "x x x - - - x - x - - -"),
    ("pet pet outdoor", "x x x - - x x - x - - -"),
    ("keep-in", "x x x - - - x - x - - -"),
    ("keep-in off", "x x x - - x x x x x - -"),
    ("away", "x x x - - - x - x - - -"),
    ("away off", "x x x - - - x - x - - -"),
    ("pet pet curfew none", "x x x - - - x - x - - -"),
    ("history", "x x x - - - - x x x - x"),
    ("stats", "x x x - - - - x x x - x"),
    ("archive paths", "- - - - - - - - - - - -"),
    ("watch", "x - - - - x x - x x - x"),
    ("sim jam", "x - - - - - - - - - - -"),
    ("pair", "x - - - - - - - - - - -"),
    ("invite Zoe", "x - - - - - - - x - - -"),
    ("alerts", "x - - - - - - - - - - x"),
    ("alerts press code", "- - - - - - - - - - - -"),
    (#"report {"passesAlertsOn":true}"#, "x - - - - - - - - - - x"),
    ("phones", "x - - - - - - - x - - -"),
    ("forget Zoe", "x - - - - - - - x - - -"),
    ("me", "x x x - - - - x x x - x"),
    ("pets add Leo", "x x x - - - x - x - - -"),
    ("unlock off", "x x x - - x x x x x - -"),
    ("lock off", "x x x - - x x x x x - -"),
    ("pause", "x - - - - - - - - - - -"),
    ("jog 90", "x - - - - - - - - - - -"),
    ("reload", "x - - - - - - - - - - -"),
    ("via mqtt", "x - - - - x x - - - - -"),
  ]

  static func door(for who: Who) throws -> (RunningDoor, Origin) {
    let config =
      who == .openDoor
      ? "[bluetooth]\naccess = open"
      : who == .trustedMQTT ? "[mqtt]\nallow_unlock = yes" : "[bluetooth]\naccess = guarded"
    let door = try RunningDoor(withFlap + withOutside + "[web]\nlisten = 8080\n" + config)
    if who != .beforePairing { try door.pair("AA") }
    return switch who {
    case .user: (door, .user("ann"))
    case .pairedPhone: (door, .phone(door.stored.access.phones[0]))
    case .openDoor, .beforePairing, .afterPairing: (door, .stranger(address: "CC"))
    case .guest: (door, try door.pair("BB", "--guest"))
    case .web, .webGuest:
      (door, try door.logIn(with: door.ask(who == .web ? "invite Me" : "invite Me --guest").lines[0]))
    case .webServer: (door, Origin(user: "petdoor-web"))
    case .notifier: (door, Origin(user: "petdoor-notify"))
    case .mqtt, .trustedMQTT: (door, Origin(user: "petdoor-mqtt"))
    }
  }

  @Test(arguments: Who.allCases.enumerated().map { ($0, $1) }) func eachOriginMayDoOnlyItsPart(column: Int, who: Who)
    throws
  {
    let (door, origin) = try Self.door(for: who)
    for (line, allowed) in Self.table {
      try door.ask("lock")
      let client = Listener()
      if line.hasPrefix("jog") { try door.begin("pause", for: client) }
      let before = door.stored
      try door.begin(line, from: origin, for: client)
      door.time.run(for: .seconds(2))
      // `watch` and `pair` stay open without a reply.
      let isAllowed = client.reply.map { $0.outcome == .done } ?? (client.role != .ordinary)
      #expect(isAllowed == (allowed.words[column] == "x"), "\(line): \(client.reply?.summary ?? "")")
      #expect(isAllowed || (door.stored.door.manual, door.stored.overrides) == (.locked, before.overrides))
      door.service.clientLeft(client)
    }
  }

  @Test func theTableHasEveryVerb() {
    let verbs = Self.table.compactMap { try? Command($0.line).verb }
    #expect(Verb.allCases.filter { !verbs.contains($0) } == [.replay, .setup, .backup, .restore, .doctor, .calibrate])
  }

  @Test func mqttMayAskForAutoWhenThatLiftsNothing() throws {
    #expect(try RunningDoor().ask("auto", from: .mqtt).outcome == .done)
  }

  @Test(arguments: [
    ("keep-in", ["keep-in", "keep-in 1s", "keep-in off", "auto", "lock", "unlock"]),
    ("lock 1h", ["keep-in", "auto", "lock"]),
    ("unlock 1h", ["keep-in", "lock", "auto"]),
    ("pet Tom indoor 1h", ["pet Tom indoor", "pet Tom outdoor"]), ("auto", ["pet Kit indoor", "pet Kit outdoor"]),
  ])
  func mqttCannotLiftOrTakeOverWhatWasSetElsewhere(owners: String, refused: [String]) throws {
    let door = try RunningDoor(withTom + withKitten + "[mqtt]\nallow_unlock = yes")
    try door.ask(owners)
    let strict = Origin.mqtt.viaMQTT(mayUnlock: false).viaMQTT(mayUnlock: true)
    for line in refused { #expect(try door.ask(line, from: strict).summary.hasPrefix("mqtt.allow_unlock is off")) }
    for line in refused { #expect(try door.ask(line, from: .mqtt).outcome == .done) }
  }

  @Test(arguments: [
    ("keep-in", "keep-in off"), ("keep-in 1h", "auto"), ("lock", "unlock 10m"), ("lock", "auto"),
    ("pet Tom indoor", "pet Tom outdoor"),
  ])
  func mqttMayEndWhatItBeganEvenAfterARestart(start: String, end: String) throws {
    let door = try RunningDoor(withTom)
    #expect(try door.ask(start, from: .mqtt).outcome == .done && door.status.latch == .locked)
    try door.start()
    #expect(try door.ask(end, from: .mqtt).outcome == .done && door.status.reason == .clear)
  }

  @Test func theOriginalAppLeavesKeepInAlone() throws {
    let (door, phone) = try Self.door(for: .beforePairing)
    try door.ask("keep-in")
    for digit in ["1", "0"] { #expect(try door.ask(digit, from: phone).fields.isEmpty) }
    #expect(try door.status.mode == .auto && door.status.reason == .keepIn)
  }

  @Test(arguments: [(false, Reason.letIn), (true, .manual)]) func onlyTrustedMQTTBarsTheWayHome(
    isTrusted: Bool, reason: Reason
  ) throws {
    let door = try RunningDoor(withMia + "[mqtt]\nallow_unlock = \(isTrusted)")
    try door.ask("lock", from: .mqtt)
    try door.ask("sim tag \(miaTag)")
    #expect(try door.status.reason == reason)
  }

  @Test func byDefaultAPhoneThatIsNotPairedMovesNothingAndStatusSaysWhatToRun() throws {
    let door = try RunningDoor()
    for line in ["1", "0", "status", "help"] {
      #expect(try door.ask(line, from: .stranger(address: "CC")).summary.hasSuffix("run petdoorctl pair"))
    }
    #expect(try door.status.mode == .auto && door.status.warnings.contains(Status.noPhoneIsPaired))
    try door.pair("AA")
    #expect(try door.status.warnings.isEmpty)
  }

  @Test func aStrangersZeroEndsOnlyAStrangersOneAndItHearsNoName() throws {
    let door = try RunningDoor(withFlap + "[pet Mia]\n[bluetooth]\naccess = guarded")
    let phone = Origin.stranger(address: "CC")
    for line in ["pet Mia out", "unlock"] { try door.ask(line) }
    #expect(try door.ask("0", from: phone).isForbidden && door.status.mode == .unlocked)
    let replies = try ["1", "status"].map { try door.ask($0, from: phone) }
    #expect(try door.status.mode == .locked && replies[0].fields == [Field("warning", "a pet may be outside")])
    #expect(!replies.flatMap(\.uartFields).contains { $0.value.contains("Mia") })
    try door.start()
    try door.ask("lock 1h")
    #expect(try door.ask("0", from: phone).outcome == .done && door.status.mode == .locked)
    door.time.run(for: .hours(1))
    #expect(try door.status.mode == .auto)
  }

  @Test func aWrongTokenLeavesNoRightsAndAnInvitationDoesNotCloseBluetooth() throws {
    let door = try RunningDoor("[web]\nlisten = 8080\n[bluetooth]\naccess = guarded")
    let invitation = try door.ask("invite Me").lines[0]
    let me = try door.logIn(with: invitation)
    #expect(try door.logIn(with: invitation + "x") == .webServer && door.ask("lock", from: me).outcome == .done)
    #expect(try door.status.access == .anyone && door.snapshot?.access.phones == [])
    #expect(try door.ask("via token \(invitation.suffix(43))", from: .mqtt).isForbidden)
    try door.ask("forget me")
    #expect(try door.ask("watch", from: me).isForbidden)
  }

  @Test func aFloodIsRefusedButCannotKeepAPetOut() throws {
    let (door, phone) = try Self.door(for: .pairedPhone)
    let flood = Listener()
    for _ in 0..<120 { try door.begin("lock", from: phone, for: flood) }
    door.time.run(for: .zero)
    #expect(flood.replies.count { $0.outcome == .done } == 100 && door.log.count { $0.hasPrefix("Refused") } == 5)
    #expect(try door.ask("unlock 1s", from: phone).outcome == .failed)
    #expect(try door.ask("auto", from: phone).outcome == .done && door.ask("lock").outcome == .done)
  }
}
