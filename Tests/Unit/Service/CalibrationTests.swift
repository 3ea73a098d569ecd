import DoorText
import Testing
import Timekeeping

struct CalibrationTests {
  let door: RunningDoor
  let calibrator = Listener()

  init() throws {
    door = try RunningDoor()
    try door.ask("pause", for: calibrator)
  }

  @Test func onlyTheHolderMayTurnTheServoAndTheRulesResumeWhenItLeaves() throws {
    #expect(try door.ask("pause").summary == "someone else is calibrating" && door.ask("jog 180").outcome == .failed)
    #expect(try door.ask("jog 180", for: calibrator).summary == "moved")
    door.time.run(for: .minutes(5))
    #expect(try door.board.world.bolt == .locked && door.status.paused && calibrator.role == .holding)
    door.service.clientLeft(calibrator)
    door.time.run(for: .seconds(5))
    #expect(try door.board.world.bolt == .unlocked && !door.status.paused)
  }

  @Test func tenSilentMinutesEndIt() throws {
    door.time.run(for: .minutes(9))
    try door.begin("status", for: calibrator)
    door.time.run(for: .minutes(10) - .seconds(1))
    #expect(try door.status.paused)
    door.time.run(for: .seconds(1))
    #expect(try !door.status.paused && door.ask("jog 180", for: calibrator).outcome == .failed)
  }

  @Test func theReleaseInputTakesTheLatchBack() throws {
    try door.ask("jog 180", for: calibrator)
    try door.ask("sim release on")
    #expect(try door.ask("jog 180", for: calibrator).outcome == .failed && door.board.world.bolt == .unlocked)
  }
}
