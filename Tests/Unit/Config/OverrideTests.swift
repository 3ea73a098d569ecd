import DoorConfig
import DoorProtocol
import DoorText
import PlainText
import Testing

struct OverrideTests {
  var configuration: Configuration

  init() throws {
    configuration = Configuration(file: try parse("[light]\nthreshold = 600"))
    try configuration.set(Key.named("light.threshold"), to: "500")
    try configuration.set(Key.named("Temperature.Low"), to: "50F")
  }

  func reloading(_ text: String) throws -> (Configuration, [String]) {
    var dropped: [String] = []
    return (Configuration(file: try parse(text), overrides: configuration.overrides, dropped: &dropped), dropped)
  }

  @Test mutating func setSitsOnTopOfTheFileUntilReset() throws {
    let key = try Key.named("light.threshold")
    #expect(configuration.line(for: key) == "light.threshold = 500 (set)")
    try configuration.set(key, to: nil)
    #expect(configuration.line(for: key) == "light.threshold = 600 (file)")
    #expect(configuration.line(for: try Key.named("light.margin")) == "light.margin = 30 (default)")
  }

  @Test func onlyEditingThatKeyMakesTheFileWin() throws {
    let (kept, none) = try reloading("# new\n[light]\nmargin = 5\nthreshold = 600.0")
    #expect(kept.settings.rules.light.threshold == 500 && none.isEmpty)
    let (edited, dropped) = try reloading("[light]\nthreshold = 650")
    #expect(edited.settings.rules.light.threshold == 650 && edited.settings.rules.temperature.low == 10)
    #expect(dropped == ["light.threshold was edited in the file, so 650 replaces 500, which was set by command"])
  }

  @Test func anOverrideThatTheNewFileContradictsIsDropped() throws {
    let (result, dropped) = try reloading("[light]\nthreshold = 600\n[temperature]\nhigh = 8")
    #expect(result.settings.rules.temperature.low == 2 && dropped.count == 1)
  }

  @Test(arguments: [
    ("temperature.high", "9"), ("light.margin", "x"), ("latch.locked_angle", "90"), ("bluetooth.access", "open"),
  ])
  mutating func aRefusedSetChangesNothing(key: String, value: String) throws {
    let before = configuration
    #expect(throws: InputError.self) { try configuration.set(Key.named(key), to: value) }
    #expect(configuration == before)
  }

  @Test mutating func nowTakesThePresentLight() throws {
    _ = try configuration.set("light.threshold", to: "now", light: 412)
    #expect(configuration.settings.rules.light.threshold == 412)
    #expect(throws: InputError.self) { try configuration.set("light.threshold", to: "now", light: nil) }
  }

  @Test(arguments: [
    ("threshold", "now", 20.0), ("threshold", "now", 0), ("threshold", "30", 900), ("margin", "500", 900),
  ])
  mutating func aSettingThatCouldNeverBeDarkIsRefused(key: String, value: String, light: Double) {
    let before = configuration
    do {
      _ = try configuration.set("light.\(key)", to: value, light: light)
      Issue.record("it was accepted")
    } catch {
      #expect("\(error)".hasSuffix("could never be dark") && configuration == before)
    }
  }

  @Test mutating func zeroStillMeansNeverAndAFileThatCanNeverBeDarkStillLoads() throws {
    _ = try configuration.set("light.threshold", to: "0", light: nil)
    #expect(configuration.settings.rules.light.threshold == 0)
    #expect(try parse("[light]\nthreshold = 20").warnings.last?.hasSuffix("could never be dark") == true)
  }
}
