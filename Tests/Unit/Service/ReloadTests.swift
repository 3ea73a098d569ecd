import DoorText
import Synchronization
import Testing
import Timekeeping

struct ReloadTests {
  @Test func aGoodFileAppliesAndKeepsWhatWasSetOnOtherKeys() throws {
    let door = try RunningDoor()
    try door.ask("set temperature.low 5")
    try door.ask("set light.threshold 600")
    try door.write("[light]\nthreshold = 950\ndark_delay = 0\n[bluetooth]\nname = Back door")
    #expect(try door.ask("reload").outcome == .done && door.status.reason == .dark)
    #expect(Array(door.stored.overrides.keys) == ["temperature.low"])
    #expect(door.snapshot?.access.settings.name == "Back door")
  }

  @Test func aBadFileIsAFaultAndTheLastGoodOneOutlastsARestart() throws {
    let door = try RunningDoor("[light]\nthreshold = 500")
    try door.write("[light]\nthreshold = dusk\nmargin = wide")
    #expect(try door.ask("reload").outcome == .badConfiguration)
    #expect(door.outputs.count { if case .furtherMistake = $0 { true } else { false } } == 1)
    try door.start()
    #expect(try door.status.faults == [.config] && door.status.thresholds.light == 500)
    try door.write("")
    #expect(try door.ask("reload").outcome == .done && door.status.faults.isEmpty)
  }

  @Test func aReadThatStallsHoldsUpNothingElse() throws {
    let door = try RunningDoor("[light]\ndark_delay = 0")
    door.time.workersHang = true
    let owner = try door.begin("reload")
    try door.ask("sim light 40")
    #expect(owner.reply == nil && door.board.world.bolt == .locked)
  }

  @Test func aCurfewFollowsTheTimeZoneWithoutAReload() throws {
    let hours = Mutex(0)
    let door = try RunningDoor("[curfew]\nwindow = 20:00 to 06:00", zone: Zone { _ in .hours(hours.withLock { $0 }) })
    #expect(door.board.world.bolt == .unlocked)
    hours.withLock { $0 = 9 }
    door.time.run(for: .seconds(6))
    #expect(door.board.world.bolt == .locked)
  }

  @Test func aDoorThatCanNeverBeDarkSaysSoAndPromisesNoDusk() throws {
    let door = try RunningDoor()
    try door.ask("set light.margin 0")
    try door.ask("set light.threshold 10")
    #expect(try door.ask("reset light.margin").lines.last?.hasSuffix("could never be dark") == true)
    #expect(try !door.status.next.contains("light"))
  }
}
