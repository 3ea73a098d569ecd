import DoorCore
import DoorProtocol
import DoorText
import Testing
import Timekeeping

struct RosterCommandTests {
  static let house =
    withFlap + "[rfid]\ndevice = /dev/serial0\n[web]\nlisten = 8080\n[pet Mia]\ntag = 0F00A1B2C3\n[pet Mr Tibbs]\n"

  func names(_ door: RunningDoor) throws -> [String] { try door.status.pets.map(\.name) }

  @Test func aTagThatIsNamedOpensTheDoorEvenAfterACrash() throws {
    let door = try RunningDoor(Self.house)
    try door.ask("keep-in")
    try door.ask("sim tag 0F00A1B2C9")
    #expect(try door.status.unknownTags.map(\.tag) == ["0F00A1B2C9"])
    #expect(try door.ask("pets add Leo last").summary == "added Leo, with the tag 0F00A1B2C9")
    #expect(try door.status.unknownTags.isEmpty)
    try door.start()
    try door.ask("sim tag 0F00A1B2C9")
    #expect(try door.status.atDoor == "Leo")
    #expect(try door.status.pets.last?.where == .out)
  }

  @Test(arguments: [("Mia", "Mimi"), ("Mr Tibbs", "Sir Tibbs")])
  func aRenamedPetKeepsAllThatIsKnownOfIt(old: String, new: String) throws {
    let door = try RunningDoor(Self.house)
    for line in [
      "pet \(old) out", "pet \(old) indoor", "pet \(old) curfew 18:00 to 07:00", "pets rename \(old) \(new)",
    ] {
      #expect(try door.ask(line).outcome == .done, "\(line)")
    }
    try door.restart(after: .seconds(5))
    let pet = try #require(try door.status.pets.first { $0.name == new })
    #expect(pet.where == .out && pet.certain && pet.keptIn?.by == .order && pet.curfew == "18:00 to 07:00")
    #expect(try door.status.pets.filter { $0.where == .home && $0.certain }.count == 1)
  }

  @Test func twoPetsCanChangeNames() throws {
    let door = try RunningDoor(Self.house)
    for line in ["Mia Spare", "Mr Tibbs to Mia", "Spare Mr Tibbs"] { try door.ask("pets rename \(line)") }
    try door.start()
    #expect(try door.status.pets.map(\.hasTag) == [true, false])
    #expect(try names(door) == ["Mr Tibbs", "Mia"])
  }

  @Test func aLostCollarIsReplaced() throws {
    let door = try RunningDoor(Self.house)
    #expect(try door.ask("pets add mia 0F00A1B2C9").summary == "noted: Mia's tag is now 0F00A1B2C9")
    try door.ask("sim tag 0F00A1B2C3")
    #expect(try door.status.unknownTags.map(\.tag) == ["0F00A1B2C3"])
  }

  @Test func removingAPetThatIsOutSaysWhatFollows() throws {
    let door = try RunningDoor(Self.house)
    try door.ask("pet Mia out")
    let warnings = try door.ask("pets remove Mia").fields.map(\.value)
    #expect(warnings.count == 2 && warnings[0].contains("may be outside") && warnings[1].contains("no longer opens"))
    #expect(try names(door) == ["Mr Tibbs"])
  }

  @Test(arguments: [
    ("pets add Mia", "already a pet"), ("pets add Leo 0F00A1B2C3", "already Mia's"),
    ("pets add Leo 0010597059", "already Mia's"), ("pets add Leo 985 123 456 789 012", "cannot read"),
    ("pets add Leo 0000000000", "by mistake"), ("pets add Leo last", "no unknown tag"),
    ("pets rename Mia mr tibbs", "already a pet"), ("pets rename Mio Leo", "did you mean Mia"),
    ("pets remove Leo", "no pet is called"), ("pets add " + String(repeating: "x", count: 65), "longer than 64"),
  ])
  func aMistakeChangesNothing(line: String, cause: String) throws {
    let door = try RunningDoor(Self.house)
    let reply = try door.ask(line)
    #expect(reply.outcome == .failed && reply.summary.contains(cause), "\(reply.summary)")
    #expect(door.stored.petChanges == nil)
  }

  @Test func aMistypedTagDoesNotBecomePartOfTheName() throws {
    #expect(throws: (any Error).self) { try Command("pets add Leo 0F00A1B2") }
    #expect(try Command("pets add Agent 007") == .roster(.add("Agent 007", tag: nil)))
    #expect(try Command(#"pets add "The \"last\" 12345" last"#) == .roster(.add(#"The "last" 12345"#, tag: "last")))
  }

  @Test func theFileWinsOnceItHasThePet() throws {
    let door = try RunningDoor(Self.house)
    try door.ask("pets add Leo 0F00A1B2C9")
    try door.ask("pets rename Mia Mimi")
    try door.write(Self.house + "[pet Leon]\ntag = 0F00A1B2C9\n")
    try door.ask("reload")
    #expect(try names(door) == ["Mimi", "Mr Tibbs", "Leon"])
  }

  @Test func anEditOfTheFileChangesOnlyWhatWasEdited() throws {
    let door = try RunningDoor(Self.house)
    for line in ["pets add Kit 0F00A1B2C7", "pets rename Mia Mimi", "pet Mimi indoor"] { try door.ask(line) }
    try door.write(Self.house.replacing("B2C3", with: "B2C9") + "[pet Kit]\nout_alert = 6h\n")
    #expect(
      try door.ask("reload").lines.last == "Note: Mimi was edited in the file, and is now Mimi, with the tag 0F00A1B2C9"
    )
    #expect(
      try door.status.pets.map { "\($0.name) \($0.hasTag) \($0.indoor)" } == [
        "Mimi true true", "Mr Tibbs false false", "Kit true false",
      ])
  }

  @Test func theNextPetDoesNotInheritTheOrdersOfOneThatWasRemoved() throws {
    let door = try RunningDoor(withFlap + "[pet Mia]\n")
    for line in ["pet Mia indoor", "pet Mia curfew 00:00 to 23:00", "pets remove Mia", "pets add Rex"] {
      try door.ask(line)
    }
    #expect(try door.status.pets.map { "\($0.name) \($0.indoor) \($0.curfew ?? "none")" } == ["Rex false none"])
  }

  @Test func namingTheNewestTagTwiceDoesNotTakeAnOlderOne() throws {
    let door = try RunningDoor(Self.house)
    for line in ["sim tag 0F00A1B2C8", "sim tag 0F00A1B2C9", "pets add Bo last"] { try door.ask(line) }
    #expect(try door.ask("pets add Bo last").outcome == .failed)
  }

  @Test func offEndsOnlyItsOwnKindOfOrder() throws {
    let door = try RunningDoor(Self.house)
    for line in ["lock", "unlock 10m", "unlock off", "unlock off"] { try door.ask(line) }
    #expect(try door.status.mode == .locked)
    try door.ask("lock off")
    let guest = try door.logIn(with: door.ask("invite Sam --guest").lines[0])
    for line in ["lock", "lock off"] { try door.ask(line, from: guest) }
    #expect(try door.status.reason == .clear)
  }

  @Test func aPetOutlivesAReaderThatCannotReadItsTag() throws {
    let door = try RunningDoor(withFlap + "[rfid]\ndevice = /dev/serial0\n")
    try door.ask("pets add Leo 0F00A1B2C9")
    #expect(try names(door) == ["Leo"])
    try door.write(withFlap + "[rfid]\ndevice = /dev/serial0\nformat = fdx-b\n")
    try door.ask("reload")
    #expect(try door.status.pets.map { [$0.name: $0.hasTag] } == [["Leo": false]])
  }

  @Test func aGuestIsNotShownUnknownTags() throws {
    let door = try RunningDoor(Self.house)
    let guest = try door.logIn(with: door.ask("invite Sam --guest").lines[0])
    let watcher = try door.begin("watch --json", from: guest)
    try door.ask("sim tag 0F00A1B2C9")
    let statuses = try (watcher.lines + door.ask("status --json", from: guest).lines).filter {
      $0.contains("\"parts\"")
    }
    #expect(statuses.count >= 3 && !statuses.contains { $0.contains("0F00A1B2C9") })
  }

  @Test func endingAnUnlockGoesBackToKeepIn() throws {
    let door = try RunningDoor(Self.house)
    for line in ["keep-in", "unlock 10m", "unlock off"] { try door.ask(line) }
    #expect(try door.status.reason == .keepIn)
  }

  @Test func helpHasAWorkingExampleOfEachCommand() throws {
    let examples = Help.tasks.flatMap(\.examples)
    #expect(Set(examples.map(\.verb)) == Set(Verb.listed))
    for example in examples {
      if case .command = example.verb?.declaration.action { #expect(try Command(example.line).verb == example.verb) }
    }
  }
}
