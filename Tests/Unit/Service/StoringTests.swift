import DoorProtocol
import DoorStore
import DoorText
import Testing
import Timekeeping

struct StoringTests {
  @Test func aCommandMovesTheLatchFirstIsStoredNextAndIsAcknowledgedLast() throws {
    let door = try RunningDoor()
    door.time.workersHang = true
    let owner = try door.begin("lock")
    door.time.run(for: .seconds(2))
    #expect(door.board.world.bolt == .locked && door.stored.door.manual == nil)
    #expect(owner.reply == nil && !door.outputs.contains(.lockedByHand(true)))
    door.time.workersHang = false
    door.time.run(for: .zero)
    #expect(owner.reply?.outcome == .done && door.outputs.contains(.lockedByHand(true)))
  }

  @Test(arguments: ["1", "unlock 1h", "set light.margin 9", "pet pet out", "forget all"])
  func whatIsAcknowledgedIsOnDisk(line: String) throws {
    let door = try RunningDoor(withFlap)
    try door.pair("AA")
    let before = door.stored
    var atReply: StoredState?
    let command = line == "1" ? .digit(locks: true) : try Command(line)
    door.service.handle(command, from: .user("ann"), for: SingleReply { _ in atReply = door.stored })
    door.time.run(for: .zero)
    #expect(atReply != before && atReply == door.stored)
  }

  @Test func aStalledDiskIsOwnedUpToAndTheDoorStillObeys() throws {
    let door = try RunningDoor()
    door.time.workersHang = true
    let owner = try door.begin("lock")
    door.time.run(for: .seconds(5))
    #expect(owner.reply?.summary.hasPrefix("done, but not stored") == true)
    #expect(try door.status.latch == .locked && door.status.faults == [.storage])
  }

  @Test func aWatcherSeesTheCauseBeforeItsEffectUntilItLeaves() throws {
    let door = try RunningDoor()
    let watcher = try door.begin("watch")
    try door.ask("lock")
    let told = watcher.lines.map { $0.dropFirst(21) }.filter { !$0.hasPrefix("[") }
    #expect(told == ["Command from user ann: lock", "Locked: manual (by hand)"])
    door.service.clientLeft(watcher)
    watcher.lines = []
    try door.ask("auto")
    #expect(watcher.lines.isEmpty)
  }

  @Test func whatAFrontEndReportsDuringAnOutputWaitsForTheNextTurn() throws {
    let door = try RunningDoor()
    var depth = 0
    door.onOutput = { [unowned door] _ in
      depth += 1
      #expect(depth == 1)
      door.service.bluetoothChanged(BluetoothState(problem: "no adapter"))
      depth -= 1
    }
    try door.ask("lock")
    #expect(door.log.contains("Fault: bluetooth (no adapter)"))
  }
}
