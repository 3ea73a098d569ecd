import Testing

@testable import DoorSetup

struct HealthTests {
  @Test func aStockPiIsWarnedOfAndFixed() throws {
    let pi = try FakePi(.zero2)
    for path in [
      "/dev/watchdog", "/sys/class/net/wlan0/phy80211", "/usr/bin/nmcli", "/etc/NetworkManager/NetworkManager.conf",
    ] {
      try pi.put(path)
    }
    try pi.put("/etc/systemd/system.conf", "[Manager]\n#RuntimeWatchdogSec=off\n")
    try pi.put("/usr/lib/NetworkManager/conf.d/default-wifi-powersave-on.conf", "[connection]\nwifi.powersave = 3\n")
    var commands: [String] = []
    let checks = HealthChecks(tree: pi.tree) { command in
      commands.append(command.dropFirst().joined(separator: " "))
      return true
    }
    #expect(checks.findings.map(\.level) == [.warning, .warning, .warning])
    for repair in checks.repairs { _ = try repair.apply() }
    #expect(commands == ["daemon-reexec", "reload NetworkManager", "enable --now petdoor-reconnect.timer"])
    try pi.put("/etc/systemd/system/multi-user.target.wants/petdoor-reconnect.timer")
    #expect(checks.findings.map(\.level) == [.good, .good] && checks.repairs.isEmpty)
  }

  @Test(arguments: [("1m", Finding.Level.good), ("0", .warning), ("off", .warning)])
  func aWatchdogThatTheSystemArmsIsLeftAlone(value: String, level: Finding.Level) throws {
    let pi = try FakePi(.pi5)
    #expect(HealthChecks(tree: pi.tree).findings.first?.text.contains("turned off") == true)
    try pi.put("/dev/watchdog")
    try pi.put("/usr/lib/systemd/system.conf.d/40-watchdog.conf", "[Manager]\nRuntimeWatchdogSec=\(value)\n")
    #expect(HealthChecks(tree: pi.tree).findings.map(\.level) == [level])
  }
}
