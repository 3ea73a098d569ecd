import DoorCore
import DoorSimulator
import ShutOutModel
import Testing
import Timekeeping

struct WeatherTests {
  @Test(arguments: [
    (699, 20.0, Reason.dark), (700, 20, .clear), (900, 1.5, .cold), (900, 2, .clear), (900, 33, .clear),
    (900, 33.5, .hot), (10, -5, .cold),
  ])
  func firstReadingsDecideAtOnceAgainstBareThresholds(light: Int, celsius: Double, reason: Reason) throws {
    #expect(try VirtualDoor(light: light, celsius: celsius).reason == reason)
  }

  @Test func duskAndDawnWaitForTheirDelaysAndMargins() throws {
    var door = try VirtualDoor()
    door.live(.hours(1), .light(670))
    door.live(.seconds(59), .light(669))
    #expect(door.reason == .clear)
    door.run(for: .seconds(1))
    #expect(door.narrator.decisionEntries.confirmed.text == "Locked: dark (light 669, below 670 for 1 min)")
    #expect(door.narrator.next == "unlocks when light stays above 730 for 2 min")
    door.live(.hours(1), .light(730))
    door.live(.seconds(119), .light(731))
    #expect(door.latch == .locked)
    door.run(for: .seconds(3))
    #expect(door.latch == .unlocked)
    #expect(door.moves == [.locked, .unlocked])
  }

  @Test(arguments: [(1.5, 2.5, 3.0, Reason.cold), (33.5, 32.5, 32, .hot)])
  func temperatureEndsOnlyPastItsMargin(past: Double, near: Double, back: Double, reason: Reason) throws {
    var door = try VirtualDoor()
    door.live(.minutes(1), .temperature(past))
    door.live(.hours(1), .temperature(near))
    #expect(door.reason == reason)
    door.live(.minutes(1), .temperature(back))
    #expect(door.reason == .clear)
  }

  @Test func headlightsDoNotUnlockTheDoor() throws {
    var door = try VirtualDoor(light: 40)
    door.live(.seconds(20), .light(900))
    door.live(.minutes(10), .light(40))
    #expect(door.moves.isEmpty && door.latch == .locked)
  }

  @Test(arguments: [1.5, 2.0]) func aBorderlineReadingMovesTheLatchAtMostOnce(first: Double) throws {
    var door = try VirtualDoor(celsius: first)
    for step in 0..<360 { door.live(.seconds(10), .temperature(step % 2 == 0 ? 1.5 : 2)) }
    #expect(door.moves.count <= 1)
  }

  @Test(arguments: [false, true]) func aStormLocksAndReopensButNeverWithAPetOut(petIsOut: Bool) throws {
    var door = try VirtualDoor(withFlap)
    if petIsOut { door.live(.minutes(1), .goOut) }
    door.live(.minutes(40), .light(300))
    #expect(door.reason == (petIsOut ? .petOutside : .dark))
    door.live(.minutes(3), .light(900))
    #expect(door.reason == .clear)
    #expect(door.moves == (petIsOut ? [] : [.locked, .unlocked]))
  }

  @Test(arguments: [("ignore", Reason.clear), ("lock", .sensor)])
  func theLastReadingStandsUntilTheTimeout(policy: String, after: Reason) throws {
    var door = try VirtualDoor("[temperature]\non_failure = \(policy)", celsius: -5)
    door.live(.seconds(59), .temperature(nil))
    #expect(door.reason == .cold && door.door.symptoms.isEmpty)
    door.run(for: .seconds(1))
    #expect(door.reason == after && door.door.weather.temperature.value == nil)
    #expect(Array(door.door.symptoms.keys) == [.temperature])
    door.restart()
    #expect(door.reason == after)
    door.live(.seconds(2), .temperature(20))
    #expect(door.reason == .clear && door.door.symptoms.isEmpty)
  }

  @Test func aSensorThatLockedOnFailureAndRecoversAtNightOpensNothing() throws {
    var door = try VirtualDoor("[light]\non_failure = lock")
    door.live(.hours(1), .light(nil))
    door.live(.hours(1), .light(40))
    #expect(door.moves == [.locked] && door.reason == .dark)
  }

  @Test(arguments: [25, 119, 3600, 7100, 14000]) func aDoorThatKeepsCrashingStillCountsHalfOfTheDarkness(seconds: Int)
    throws
  {
    var door = try VirtualDoor(light: 0)
    let began = door.now.uptime
    while door.reason == .dark, door.now.uptime - began < .days(3) {
      door.run(for: .seconds(seconds))
      door.restart(afterCrash: true)
    }
    #expect((.hours(20) ... .hours(42)).contains(door.now.uptime - began))
    #expect(!door.said(.lockedTooLong).isEmpty)
  }

  @Test func aNightChangesWhatIsStoredOnlyEveryTwoHours() throws {
    var door = try VirtualDoor(light: 0)
    var stored: [Memory] = []
    for _ in 0..<11 * 60 {
      door.run(for: .minutes(1))
      let memory = door.door.memory(at: door.now, isExact: false)
      if memory != stored.last { stored.append(memory) }
    }
    #expect(stored.count == 6)
  }

  @Test func endlessDarknessIsAFailureEvenAcrossRestarts() throws {
    var door = try VirtualDoor(light: 0)
    for _ in 0..<19 {
      door.run(for: .hours(1))
      door.restart()
    }
    #expect(door.reason == .dark && door.said(.lockedTooLong).count == 1)
    door.run(for: .minutes(61))
    #expect(door.reason == .clear && door.door.symptoms[.light] != nil)
    door.restart()
    #expect(door.reason == .clear)
    door.live(.minutes(2), .light(900))
    #expect(door.door.symptoms.isEmpty)
  }

  @Test func aPolarWinterCanSwitchThatOff() throws {
    var door = try VirtualDoor("[light]\nmax_dark = 0", light: 0)
    door.run(for: .days(60))
    #expect(door.reason == .dark)
  }

  @Test func aSensorThatIsNotInUseIsNoFault() throws {
    var door = try VirtualDoor("[light]\nenabled = no\non_failure = lock", light: nil)
    door.run(for: .hours(1))
    #expect(door.reason == .clear && door.door.symptoms.isEmpty)
  }

  @Test func withoutDelaysItIsTheArduinosRule() throws {
    var door = try VirtualDoor("[light]\ndark_delay=0\nlight_delay=0\nmax_dark=0\n[temperature]\ndelay=0\nmargin=0")
    var (dice, isDark) = (Dice(seed: 1), false)
    for _ in 0..<2000 {
      let (light, celsius) = (dice.roll(640...760), Double(dice.roll(0...70)) / 2)
      door.live(.seconds(5), .light(light), .temperature(celsius))
      isDark = light < 670 || (isDark && light <= 730)
      #expect(door.latch == (isDark || celsius < 2 || celsius > 33 ? .locked : .unlocked))
    }
  }
}
