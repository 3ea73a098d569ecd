import DoorCore
import DoorSimulator
import ShutOutModel
import Testing
import Timekeeping

struct DoubtTests {
  @Test func twoSwingsOutBeforeTheFlapSettlesAreTwoPets() throws {
    var door = try VirtualDoor(withFlap + "pets = 2")
    door.swing((.outward, 0, 900), (.outward, 2700, 3600))
    door.live(.minutes(5), .light(40))
    door.live(.minutes(1), .comeIn)
    #expect(door.reason == .petOutside)
    door.live(.minutes(1), .comeIn)
    #expect(door.latch == .locked)
  }

  @Test(arguments: [
    ["[pet Mia]\n[pet Tim]"], ["[pet Tom]"], ["[pet Mia]"], ["[pet A]\n[pet B]"],
    ["[pet Mia]\ntag = \(miaTag)\n[pet Tom]", "[pet Mia]\ntag = \(miaTag)\n" + withTom],
  ])
  func editingThePetsDoesNotMakeAGuessCertain(edits: [String]) throws {
    var door = try VirtualDoor(withFlap + "[pet Mia]\n[pet Tom]")
    door.live(.minutes(1), .goOut)
    door.live(.minutes(5), .light(40))
    for pets in edits { try door.reload(withFlap + pets) }
    #expect(door.reason == .petOutside && door.members.allSatisfy { !$0.isCertain })
  }

  @Test(arguments: ["pet1", "pet2"]) func namingOneOfTwoPetsDoesNotSayWhichIsOut(home: String) throws {
    var door = try VirtualDoor(withFlap + "pets = 2")
    door.live(.minutes(1), .goOut)
    door.tell(.correction(pet: home, .home))
    try door.reload(withFlap + "pets = 2\n" + withMia)
    door.live(.minutes(5), .light(40))
    #expect(door.reason == .petOutside && door.members.allSatisfy { !$0.isCertain })
  }

  @Test func aPetThatIsPutBackInTheConfigMayBeAnywhere() throws {
    var door = try VirtualDoor(withFlap + "[pet Mia]\n[pet Tom]")
    try door.reload(withFlap + "[pet Tom]")
    try door.reload(withFlap + "[pet Mia]\n[pet Tom]")
    #expect(door.members.map(\.mayBeOutside) == [true, false])
  }

  @Test func swappedCollarsMoveNoHouseRuleAndLeaveBothPetsInDoubt() throws {
    var door = try VirtualDoor(withFlap + withMia + withTom)
    try door.order("pet Tom indoor")
    door.tell(.correction(pet: "Mia", .out))
    try door.reload(withFlap + withMia.replacing(miaTag, with: tomTag) + withTom.replacing(tomTag, with: miaTag))
    #expect(door.door.indoor.pets.map(\.name) == ["Tom"] && door.members.map(\.mayBeOutside) == [true, true])
  }

  @Test func aPetThatIsRenamedAsItAsksOrLeavesIsStillHeard() throws {
    let renamed = withFlap + withMia.replacing("Mia", with: "Mimi") + withTom
    var door = try VirtualDoor(withFlap + withMia + withTom)
    door.live(.milliseconds(300), .goOut)
    door.apply([.tag(miaTag)])
    try door.reload(renamed)
    door.live(.minutes(5), .light(40))
    #expect(door.said(.wentOut) == ["Mimi went out"] && door.whereabouts == [.out, .home])
    door.apply([.tag(miaTag)])
    try door.reload(withFlap + withMia + withTom)
    #expect(door.narrator.why() == "Mia is at the door")
  }

  @Test func aReadOfAPetThatIsOutDoesNotUndoAnothersExit() throws {
    var door = try VirtualDoor(withFlap + withMia + withTom)
    door.tell(.correction(pet: "Mia", .out))
    door.live(.seconds(4), .goOut)
    door.live(.minutes(1), .tag(miaTag))
    #expect(door.members.map(\.mayBeOutside) == [true, true])
  }

  @Test func anExitWithAnUnknownTagIsOnlyPerhapsThePets() throws {
    var door = try VirtualDoor(withFlap + withMia)
    door.live(.milliseconds(300), .goOut)
    door.live(.minutes(5), .tag("00000000FF"), .light(40))
    #expect(door.said(.stillOut) == ["Mia may still be outside at locking time (dark)"])
    #expect(door.said(.wentOut) == ["A pet went out"])
  }

  @Test func aPetStaysOutThroughAConfigWithoutFlapSwitches() throws {
    var door = try VirtualDoor(withFlap + "[pet Mia]")
    door.live(.minutes(1), .goOut)
    try door.reload("[pet Mia]")
    door.restart()
    try door.reload(withFlap + "[pet Mia]")
    #expect(door.whereabouts == [.out])
  }

  @Test(arguments: [
    (179, 900, "both", false), (180, 900, "both", true), (3600, 40, "both", false), (3600, 40, "exit", true),
  ])
  func downtimeAddsDoubtUnlessItIsShortOrTheFlapWasBarred(seconds: Int, light: Int, blocks: String, doubts: Bool) throws
  {
    var door = try VirtualDoor(withFlap + "[latch]\nblocks = \(blocks)", light: light)
    door.halt(byCrash: true)
    door.run(for: .seconds(seconds))
    door.start()
    #expect(door.members.map(\.mayBeOutside) == [doubts])
  }

  @Test(arguments: [
    (true, 30, Span?.some(.seconds(50)), Downtime.short), (true, 30, .hours(1), .long), (true, 30, nil, .short),
    (true, 200, nil, .long), (false, 30, .seconds(50), .short), (false, 30, nil, .long),
  ])
  func aRebootAddsNoDoubtButAPowerCutOfUnknownLengthDoes(
    wasReboot: Bool, secondsUp: Int, byClock: Span?, downtime: Downtime
  ) {
    let then = utc(2026, 3, 2)
    var last = LifeSign(at: Moment(uptime: .zero + .days(9), wall: then, clockIsTrusted: true))
    last.expectsReturn = wasReboot
    let now = Moment(
      uptime: .zero + .seconds(secondsUp), wall: then + (byClock ?? .zero), clockIsTrusted: byClock != nil)
    #expect(Downtime(from: last, to: LifeSign(at: now), isSameBoot: false) == downtime)
  }

  @Test func statusAsksTheOwnerToSettleDoubtPetByPet() throws {
    var door = try VirtualDoor(withFlap + "[pet Mia]\n[pet Tom]", light: 40)
    door.halt(byCrash: true)
    door.start(isDamaged: true)
    door.restart()
    #expect(door.narrator.petWarnings.first?.contains("not sure where Mia and Tom are") == true)
    door.tell(.correction(pet: "Mia", .home))
    #expect(door.narrator.petWarnings.first?.contains("not sure where Tom is") == true)
    door.tell(.correction(pet: "Tom", .home))
    #expect(door.narrator.petWarnings.isEmpty && door.reason == .dark)
  }

  @Test func noEditRestartOrDamageTurnsMayBeOutsideIntoHome() throws {
    var petsInDoubt = 0
    for seed in 0..<300 {
      var edits = try RandomEdits(seed: seed)
      for _ in 0..<40 { try edits.takeTurn() }
      petsInDoubt += edits.doubtsChecked
    }
    #expect(petsInDoubt > 5000)
  }
}
