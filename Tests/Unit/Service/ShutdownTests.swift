import DoorCore
import DoorService
import DoorStore
import DoorText
import Testing
import Timekeeping

struct ShutdownTests {
  func steps(_ door: RunningDoor) -> [ServiceOutput] {
    door.outputs.filter { $0 == .stopping || $0 == .closing || $0 == .stopped }
  }

  @Test(arguments: [true, false]) func onlyAStopForGoodAppliesOnStop(isForGood: Bool) throws {
    let door = try RunningDoor("[light]\ndark_delay = 0")
    try door.ask("sim light 40")
    door.service.stop(isForGood: isForGood)
    door.time.run(for: .seconds(2))
    let position: Position = isForGood ? .unlocked : .locked
    #expect(steps(door) == [.stopping, .closing, .stopped])
    #expect(door.board.world.bolt == position && door.stored.door.bolt.arrived == position)
    #expect(try HistoryDatabase(path: door.directory.historyPath).latestRecords(1)[0].entry.text.hasPrefix("Stopped"))
  }

  @Test func aMoveIsFinishedFirstAndNoChangeIsTakenMeanwhile() throws {
    let door = try RunningDoor()
    try door.begin("lock")
    door.service.stop(isForGood: false)
    door.time.run(for: .milliseconds(500))
    #expect(steps(door) == [.stopping])
    #expect(try door.ask("unlock").summary == "the door is stopping")
    #expect(door.log.last == "Stopped for a restart; the latch is locked")
  }

  @Test func neitherAnOpenFlapNorAStalledDiskHoldsItUpForEver() throws {
    let door = try RunningDoor(withFlap)
    try door.ask("sim flap open")
    try door.ask("lock")
    door.time.workersHang = true
    door.service.stop(isForGood: true)
    door.time.run(for: .seconds(19))
    #expect(steps(door) == [.stopping])
    door.time.run(for: .seconds(5))
    #expect(steps(door) == [.stopping, .closing])
    door.time.run(for: .seconds(1))
    #expect(steps(door).last == .stopped)
  }
}
