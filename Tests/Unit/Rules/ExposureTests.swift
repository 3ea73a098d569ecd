import DoorCore
import DoorSimulator
import Testing
import Timekeeping

/// A tag that is trusted can still go unread, and in frost or heat a pet cannot wait for the door to find that out.
struct ExposureTests {
  static let config = withFlap + withMia + withTom

  @Test(arguments: [(-10.0, "cold"), (40, "heat")]) func theDoorWaitsOpenAfterTwoHours(celsius: Double, word: String)
    throws
  {
    var door = try VirtualDoor(Self.config)
    door.live(.minutes(1), .goOut)
    door.live(.minutes(120), .temperature(celsius))
    #expect(door.latch == .locked)
    door.run(for: .minutes(2))
    #expect(door.narrator.why().hasPrefix("Mia or Tom is outside in the \(word) after 2 h of a locked door"))
    door.restart(afterCrash: true)
    #expect(door.latch == .unlocked)
    door.live(.minutes(1), .comeIn)
    #expect(door.latch == .locked)
  }

  @Test func theHoursBeforeTheFrostCountAndAPassingAnimalDoesNotEndThem() throws {
    var door = try VirtualDoor(Self.config + withOutside)
    door.live(.minutes(1), .goOut)
    door.apply([.light(40)])
    for _ in 0..<5 { door.visit(then: .hours(1)) }
    #expect(door.reason == .dark)
    door.live(.minutes(2), .temperature(-3))
    #expect(door.reason == .petOutside)
  }

  @Test func aPetThatLeftWhileTheDoorWaitedForAnotherHasItsOwnTwoHours() throws {
    var door = try VirtualDoor(Self.config, celsius: -10)
    door.tell(.correction(pet: "Mia", .out))
    door.run(for: .hours(3))
    door.live(.minutes(30), .goOut)
    door.live(.seconds(1), .tag(miaTag))
    door.live(.minutes(89), .comeIn)
    #expect(door.reason == .cold && door.whereabouts == [.home, .out])
    door.run(for: .minutes(2))
    #expect(door.reason == .petOutside)
  }

  @Test func aThermometerThatFailsDoesNotEndTheFrostForAPetOutside() throws {
    var door = try VirtualDoor(Self.config, light: 40, celsius: -10)
    door.tell(.correction(pet: "Mia", .out))
    #expect(door.narrator.next.hasSuffix(", or at 14:00 to wait for a pet that is out in the cold"))
    door.live(.hours(1), .temperature(nil))
    door.restart()
    door.run(for: .hours(2))
    #expect(door.reason == .petOutside)
    #expect(try door.order("keep-in").contains { $0.hasSuffix("and the door will open only if asked") })
  }

  @Test func doubtAloneOpensNothingButAnExitDuringItDoes() throws {
    var door = try VirtualDoor(Self.config, celsius: -10)
    door.tell(.staleMemory)
    door.run(for: .hours(5))
    #expect(door.reason == .cold)
    door.command(.unlocked, for: .minutes(1))
    door.live(.hours(3), .goOut)
    #expect(door.reason == .petOutside)
  }

  @Test func downtimeDoesNotMakeTheDoorForgetThatItSawAPetLeave() throws {
    var door = try VirtualDoor(Self.config)
    door.live(.minutes(1), .goOut)
    door.halt(byCrash: true)
    door.run(for: .hours(1))
    door.start()
    door.live(.hours(3), .temperature(-10))
    #expect(door.reason == .petOutside)
  }

  @Test(arguments: [("keep-in", "for keep-in"), ("pet Tom indoor", "because Tom is to stay in")])
  func aHouseRuleHoldsAndTheOwnerIsToldEachHour(rule: String, cause: String) throws {
    var door = try VirtualDoor(Self.config + withOutside, celsius: -10)
    door.tell(.correction(pet: "Mia", .out))
    try door.order(rule)
    for _ in 0..<5 { door.visit(then: .hours(1)) }
    let told =
      "Mia is outside in the cold after 2 h of a locked door: it stays locked \(cause), and opens only if asked"
    #expect(door.said(.shutOut) == Array(repeating: told, count: 4))
    #expect(door.latch == .locked && door.narrator.petWarnings.contains(told))
  }

  @Test(arguments: [Setter.guest(id: "Sam"), .mqtt]) func onlyAnOwnersKeepInHoldsAndAnOwnersLockDoes(setter: Setter)
    throws
  {
    var door = try VirtualDoor(Self.config, celsius: -10)
    door.tell([.correction(pet: "Mia", .out), .keepIn(Term(setter: setter))])
    door.run(for: .hours(3))
    #expect(door.reason == .petOutside)
    door.command(.locked)
    #expect(door.latch == .locked && door.said(.shutOut).count == 1)
  }

  @Test func aKittenThatIsOutItselfIsWaitedFor() throws {
    var door = try VirtualDoor(withFlap + withMia + withKitten, celsius: -10)
    door.live(.hours(3), .tag(kitTag))
    #expect(door.reason == .petOutside)
  }
}
