import DoorConfig
import Testing

@testable import DoorSetup

struct SetupTests {
  @Test func aTimeZoneGivesItsCity() {
    let table = ["# a comment", "DE\t+5230+01322\tEurope/Berlin\tmost of it", "AR\t-343600-0582700\tAmerica/Example"]
    #expect(ZonePlace(zone: "Europe/Berlin", in: table)?.latitude == 52.5)
    #expect(ZonePlace(zone: "America/Example", in: table)?.longitude == -58.45)
    #expect(ZonePlace(zone: "UTC", in: table) == nil)
  }

  @Test(arguments: ["40.7 -74.5", "40.7, -74.5", "40.7,-74.5", "40,7 -74,5", "40.7° N, 74.5° W", "40.7N; 74.5W"])
  func aPlaceIsTakenAsMapsShowIt(text: String) throws {
    let lines = try TypedPlace(text).settings.map { "\($0.key.dropFirst("curfew.".count)) = \($0.value)\n" }
    let curfew = try parse("[curfew]\n" + lines.joined()).settings.rules.curfew
    #expect(curfew.latitude == 40.7 && curfew.longitude == -74.5)
  }

  @Test func anUnchangedBuildKeepsTheOwnersPins() throws {
    let build = Build(try parse("[latch]\nswitch_gpio = 19\n[outside]\ngpio = 21\n").settings)
    let change = build.steps(from: build, untried: [], readerPort: "/dev/serial0")
    #expect(change.atOnce.isEmpty && change.steps.isEmpty)
  }

  @Test func aNewCurfewReplacesEveryLineOfTheOld() throws {
    var editor = try ConfigEditor(Array("[curfew]\nwindow = sat 20:00 to 08:00\nwindow = 22:00 to 06:00\n".utf8))
    editor.set("window", in: "curfew", to: "none")
    #expect(try ConfigFile(editor.bytes, path: "").settings.rules.curfew.windows.isEmpty)
  }
}
