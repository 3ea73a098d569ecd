import DoorText
import Testing

@testable import DoorSetup

struct FindingTests {
  @Test(arguments: [
    ("6.12.93+rpt-rpi-v8", "FAIL"), ("6.18.34+rpt-rpi-2712", "FAIL"), ("6.12.88-v8+", "warn"), ("6.12.106", "warn"),
    ("6.18.35", "warn"), ("6.12.87+rpt-rpi-v8", "ok"), ("6.12.107", "ok"), ("6.18.33", "ok"), ("6.18.36", "ok"),
    ("6.12.9-3", "ok"), ("6.6.93", "ok"), ("", "ok"),
  ])
  func aKernelIsBlamedOnlyWhileAdvertisingIsNotSeenToWork(release: String, level: String) {
    #expect(BluetoothChecks.kernel(release, isAdvertising: false).level.rawValue == level)
    #expect(BluetoothChecks.kernel(release, isAdvertising: true).level == .good)
  }

  @Test func wordsAreWrappedAndCommandsAreNot() {
    let finding = Finding.failure("rfkill", "blocks the radio for now", cure: .run("sudo rfkill unblock bluetooth"))
    #expect(
      finding.lines(width: 39, inColour: false) == [
        "FAIL  rfkill       blocks the radio for",
        "                   now",
        "                   $ sudo rfkill unblock bluetooth",
      ])
  }

  @Test func aRepairShowsTheLineThatItReplaces() {
    let changes = Repair.changes(from: Array("[General]\na = true\n".utf8), to: Array("[General]\na = false\n".utf8))
    #expect(changes == ["  - a = true", "  + a = false"])
  }

  @Test func aPathInACommandCanBePasted() {
    #expect("/etc/petdoor.conf".shellWord == "/etc/petdoor.conf")
    #expect("/home/Mia's door".shellWord == #"'/home/Mia'\''s door'"#)
  }
}
