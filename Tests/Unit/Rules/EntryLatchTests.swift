import DoorConfig
import DoorCore
import DoorProtocol
import DoorSimulator
import Testing
import Timekeeping

struct EntryLatchTests {
  static let selective = withEntryLatch + "[rfid]\nselective = yes\n" + withMia

  @Test func theNightBarsOnlyTheWayOutAndALockBothWays() throws {
    var house = try VirtualDoor(withEntryLatch, light: 100)
    house.run(for: .minutes(2))
    #expect(house.world.bars(.outward) && !house.world.bars(.inward))
    try house.order("lock")
    #expect(house.world.bars(.inward) && house.entryReason == .manual)
    house.live(.seconds(2), .button)
    #expect(!house.world.bars(.outward) && !house.world.bars(.inward))
  }

  @Test func aTagOpensOnlyTheWayIn() throws {
    var house = try VirtualDoor(withFlap + Self.selective)
    #expect(house.reason == .clear && house.entryReason == .selective && house.world.bars(.inward))
    house.live(.minutes(1), .goOut)
    try house.order("keep-in")
    house.live(.seconds(2), .tag(miaTag))
    #expect(house.entryReason == .letIn && house.world.bars(.outward))
    house.live(.seconds(10), .comeIn)
    #expect(house.whereabouts == [.home] && house.world.bars(.inward) && house.reason == .keepIn)
  }

  @Test(arguments: [withFlap, ""]) func itStandsOpenForAPetWithNoTag(flap: String) throws {
    var house = try VirtualDoor(flap + Self.selective + "[pet Tom]\nindoor = yes\n")
    #expect(house.world.bars(.inward) == !flap.isEmpty)
    if !flap.isEmpty { house.tell(.correction(pet: "Tom", .out)) }
    try house.order("keep-in")
    #expect(house.entryReason == .petOutside && !house.world.bars(.inward) && house.world.bars(.outward))
  }

  @Test func aFailedReaderOpensIt() throws {
    var house = try VirtualDoor(Self.selective)
    house.live(.seconds(10), .reader(works: false))
    #expect(!house.world.bars(.inward))
  }

  @Test func frostOpensItAfterTwoHoursWhateverTheHouseRules() throws {
    var house = try VirtualDoor(withFlap + Self.selective)
    house.live(.minutes(1), .goOut)
    try house.order("keep-in")
    house.live(.minutes(115), .temperature(-10))
    #expect(house.world.bars(.inward))
    house.run(for: .minutes(10))
    #expect(house.entryReason == .petOutside && house.world.bars(.outward))
  }

  @Test func aPushOpensItOnlyIfItCouldBeAPets() throws {
    var house = try VirtualDoor(withFlap + Self.selective)
    house.live(.minutes(6), .knock)
    #expect(house.world.bars(.inward))
    house.live(.minutes(1), .goOut)
    house.live(.minutes(6), .tag("0F00000099"), .knock)
    #expect(house.world.bars(.inward))
    for _ in 0..<2 { house.live(.minutes(2), .knock) }
    #expect(house.world.bars(.inward))
    house.live(.minutes(2), .knock)
    house.restart(afterCrash: true)
    house.run(for: .minutes(40))
    #expect(house.entryReason == .petOutside && !house.world.bars(.inward))
    house.run(for: .minutes(10))
    #expect(house.world.bars(.inward))
    house.live(.minutes(6), .knock)
    house.live(.minutes(1), .comeIn)
    #expect(house.world.bars(.inward) && house.whereabouts == [.home])
  }

  @Test func aJamRaisesShutOutAndKeepsTheOthersFromBeingLetOut() throws {
    var house = try VirtualDoor(withFlap + withInsideReader + Self.selective + withTom + withKitten)
    house.tell(.correction(pet: "Mia", .out))
    house.live(.seconds(30), .jamEntry(true), .tag(miaTag))
    #expect(house.openAlerts.first == .shutOut && house.door.symptoms.keys.map(\.self) == [.entryLatch])
    house.live(.seconds(3), .tagInside(tomTag))
    #expect(house.world.bars(.outward))
    house.live(.minutes(2), .jamEntry(false))
    #expect(house.door.symptoms.isEmpty && !house.openAlerts.contains(.shutOut))
  }

  @Test func twoServosNeverStartTogether() throws {
    var house = try VirtualDoor(withEntryLatch)
    for line in ["lock", "unlock", "away", "auto"] { try house.order(line) }
    house.apply([.jam(true), .jamEntry(true)])
    try house.order("lock")
    house.run(for: .minutes(20))
    let starts = house.happenings.compactMap { time, effect -> (Uptime, Bool)? in
      switch effect {
      case .drive: (time.uptime, false)
      case .driveEntry: (time.uptime, true)
      default: nil
      }
    }
    let gaps = zip(starts, starts.dropFirst()).filter { $0.1 != $1.1 }.map { $1.0 - $0.0 }
    #expect(gaps.count > 10 && gaps.allSatisfy { $0 >= .milliseconds(250) })
  }

  @Test(arguments: ["servo", "relay", "relay\nrelay_mode = pulse"])
  func aStopOpensItEvenUnderALockAndARestartMovesNothing(driver: String) throws {
    let door = try RunningDoor("[latch]\nblocks = exit\n[entry_latch]\ndriver = \(driver)\n")
    try door.ask("lock")
    door.time.run(for: .seconds(5))
    #expect(try door.status.entry?.latch == .locked && door.board.world.bars(.inward))
    if driver == "servo" {
      try door.start()
      #expect(door.board.world.bars(.inward) && door.board.world.entryLatch.target == nil)
    }
    door.service.stop(isForGood: true)
    door.time.run(for: .seconds(10))
    #expect(!door.board.world.bars(.inward) && door.board.world.bars(.outward))
  }

  @Test func takingItOutOfTheConfigOpensItFirst() throws {
    let door = try RunningDoor(Self.selective)
    door.time.run(for: .seconds(5))
    #expect(door.board.world.entryLatch.position == .locked)
    try door.write("[latch]\nblocks = exit\n")
    try door.ask("reload")
    door.time.run(for: .seconds(5))
    #expect(try door.board.world.entryLatch.position == .unlocked && door.status.entry == nil)
  }

  @Test(arguments: [false, true]) func theOwnerHearsIfItLeavesTheConfigWhileShut(byRestart: Bool) throws {
    let door = try RunningDoor(Self.selective)
    door.time.run(for: .seconds(5))
    try door.write("[latch]\nblocks = exit\n")
    if byRestart { try door.start() } else { try door.ask("reload") }
    #expect(door.log.count { $0.hasPrefix("The entry latch has left the settings while it was shut") } == 1)
  }

  @Test(arguments: [(Self.selective, "jam entry"), (withMia, "jam")])
  func itLocksAgainOnceAJamIsOver(config: String, jam: String) throws {
    var house = try VirtualDoor(config)
    try house.order("keep-in")
    house.live(.minutes(10), try WorldEvent(jam), .tag(miaTag))
    house.live(.minutes(2), try WorldEvent("un" + jam))
    #expect(house.world.bars(.inward))
  }

  @Test(arguments: [
    ("[entry_latch]\ndriver = servo", "needs latch.blocks = exit"), ("[entry_latch]\nretries = 1", "needs driver"),
    (withEntryLatch + "pwm_channel = 0", "both servos are on PWM channel 0"),
    (withEntryLatch + "switch_gpio = 17", "GPIO 17 is both"),
    (withEntryLatch + "on_stop = lock", "belongs under [latch]"),
    (withEntryLatch + "[button]\ngpio = 13", "the servo of [entry_latch]"),
    (withEntryLatch + "locked_angle = 65", "entry_latch.locked_angle and"),
    ("[latch]\nblocks = exit\n[entry_latch]\ndriver = relay\nrelay_energised = unlocked", "power cut"),
  ])
  func aMistakeGetsOneLine(config: String, cause: String) {
    #expect { try parse(config) } throws: {
      let problems = ($0 as? ConfigError)?.problems ?? []
      return problems.count == 1 && problems[0].contains(cause)
    }
  }
}

extension VirtualDoor {
  fileprivate var entryReason: Reason? { door.entry?.decision?.reason }
}
