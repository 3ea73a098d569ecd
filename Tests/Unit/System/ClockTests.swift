import LinuxSystem
import Testing
import Timekeeping

struct ClockTests {
  @Test(arguments: [([0], false), ([0, 30], true), ([30], true), ([0, 3600], false), ([], false)])
  func anyBatteryClockCanVouchForTheTime(ahead: [Int], isTrusted: Bool) throws {
    let (scratch, now) = (try Scratch(), utc(2026, 3, 2))
    for (number, seconds) in ahead.enumerated() {
      // 0 stands for a clock with no battery, which has begun again in 1970.
      let kept = seconds == 0 ? 9 : now.sinceEpoch.seconds + seconds
      try Files.makeDirectory("\(scratch.path)/rtc\(number)", mode: 0o755)
      try Files.replace("\(scratch.path)/rtc\(number)/since_epoch", with: Array("\(kept)\n".utf8))
    }
    #expect(SystemClock.agreesWithBatteryClock(among: scratch.path, at: now) == isTrusted)
  }

  @Test(arguments: [(true, false), (false, false), (true, true)])
  func aJumpIsJudgedByTheBatteryClockWithoutWaitingForIt(batteryAgrees: Bool, hangs: Bool) throws {
    let scratch = try Scratch()
    let time = VirtualScheduler()
    var base = utc(2026, 3, 2)
    func wall() -> WallTime { base + (time.now - .zero) }
    func setBattery() throws {
      try Files.makeDirectory(scratch.path + "/rtc0", mode: 0o755)
      try Files.replace(scratch.path + "/rtc0/since_epoch", with: Array("\(wall().sinceEpoch.seconds)\n".utf8))
    }
    try setBattery()
    let clock = Clock(scheduler: time, batteryClocks: scratch.path, readWall: wall, isSynchronised: { false })
    let before = clock.now
    base = base + .hours(5)
    #expect(before.clockIsTrusted && clock.now == before)

    if batteryAgrees { try setBattery() }
    time.workersHang = hangs
    time.run(for: .seconds(2))
    #expect(clock.now.wall == wall() && clock.now.clockIsTrusted == (batteryAgrees && !hangs))
    time.workersHang = false
    time.run(for: .zero)
    #expect(clock.now.clockIsTrusted == batteryAgrees)
  }
}
