import DoorProtocol
import DoorText
import Testing
import Timekeeping

/// Commands and settings that could be taken for something that the owner did not mean.
struct MisreadTests {
  @Test(
    arguments: [
      (87.6, -6, "west of Greenwich it is -87.6"), (-151.2, 10, "east of Greenwich it is 151.2"),
      (-87.6, 0, "set-timezone"), (-87.6, 3, "changed places"),
      (-87.6, -6, nil), (76, 8, nil), (-171.8, 13, nil), (-8.5, 1, nil),
    ] as [(Double, Int, String?)])
  func aLongitudeThatIsHoursFromTheTimeZoneIsNamed(longitude: Double, hours: Int, cure: String?) throws {
    let door = try RunningDoor("[curfew]\nlatitude = 41.9\nlongitude = \(longitude)", zone: .changing(from: hours))
    let said = try door.log + door.ask("set curfew.window sunset to sunrise").lines + door.status.warnings
    let warnings = said.filter { $0.contains("hours from this machine's time zone") }
    #expect(warnings.count == (cure == nil ? 0 : 3) && warnings.allSatisfy { $0.contains(cure!) })
  }

  @Test(arguments: [("30", true), ("30F", false), ("12", false)])
  func aLimitThatHasLostItsFIsNamed(low: String, isNamed: Bool) throws {
    let door = try RunningDoor("[temperature]\nunit = F\nhigh = 95")
    let said = try door.ask("set temperature.low \(low)").lines + door.status.warnings
    #expect(said.count { $0.contains("write temperature.low as 30F") } == (isNamed ? 2 : 0))
  }

  @Test(
    arguments: [
      ("name:1883", "host = name, and below it port = 1883"), ("[::1]:1884", "host = ::1,"), ("fe80::1", nil),
    ] as [(String, String?)])
  func aBrokersHostWithAPortGetsItsCure(host: String, cure: String?) throws {
    let warning = try parse("[mqtt]\nhost = \(host)").warnings.first { $0.hasPrefix("mqtt.host") }
    #expect(cure.map { warning?.contains($0) == true } ?? (warning == nil))
  }

  @Test(arguments: ["lock 5s", "keep-in 5s"]) func aReplyIsInWholeSeconds(line: String) throws {
    let door = try RunningDoor()
    door.clockCreep = .milliseconds(1)
    let reply = try door.ask(line).summary
    door.time.run(for: .milliseconds(1))
    #expect(reply.hasSuffix(" 5 s") || reply.contains(" 5 s "))
    #expect(try !door.lines(of: "status").joined().contains(" ms"))
  }

  @Test func aDoorThatLockedTooEarlyOpensWhenThisLightIsMadeItsThreshold() throws {
    let door = try RunningDoor()
    try door.ask("sim light 600")
    door.time.run(for: .minutes(2))
    try door.ask("set light.threshold 650")
    #expect(try door.status.reason == .dark)
    try door.ask("set light.threshold now")
    try door.ask("sim light 590")
    door.time.run(for: .minutes(10))
    #expect(try door.status.latch == .unlocked)
    try door.ask("sim light 560")
    door.time.run(for: .minutes(2))
    #expect(try door.status.reason == .dark)
  }

  @Test(arguments: ["", "--json", "--pet Tom --json"]) func historyEndsNowAfterTheClockWasAhead(form: String) throws {
    let door = try RunningDoor(withFlap + withTom)
    door.clockAtBoot = door.clockAtBoot + .days(800)
    try door.ask("pet Tom indoor 1m")
    door.clockAtBoot = door.clockAtBoot - .days(800)
    try door.ask("pet Tom outdoor")
    let lines = try door.lines(of: "history --since 10m \(form)").joined()
    #expect(lines.contains("Tom outdoor") && !lines.contains("2028"))
  }
}
