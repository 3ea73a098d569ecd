import LinuxSystem
import PlainText

/// Whether the Pi comes back by itself from a frozen kernel, and from a lost Wi-Fi network.
struct HealthChecks {
  let tree: SystemTree
  /// Runs a program, and returns whether it succeeded.
  var run: ([String]) -> Bool = { OtherProcesses.run($0) }

  /// The names sort last, so that they win over other drop-ins.
  static let watchdogFile: String = "/etc/systemd/system.conf.d/zz-petdoor.conf"
  static let wifiFile: String = "/etc/NetworkManager/conf.d/zz-petdoor.conf"
  private static let timer: String = "petdoor-reconnect.timer"
  private static let fix: Finding.Cure = .run("sudo petdoorctl doctor --fix")

  var findings: [Finding] { [watchdog].compactMap { $0 } + wifi }

  var repairs: [Repair] {
    var all: [Repair] = []
    if hasWatchdog, !watchdogIsArmed {
      // A Pi's watchdog can count no further than 15 s.
      let text = "[Manager]\nRuntimeWatchdogSec=15\n"
      all.append(
        writing(text, to: Self.watchdogFile, note: "restarts a frozen Pi", then: ["systemctl", "daemon-reexec"]))
    }
    guard hasWiFi, hasNetworkManager else { return all }
    if savesPower {
      let text = "[connection]\nwifi.powersave=2\n"
      let note = "turns Wi-Fi power saving off, from the next connection on"
      all.append(writing(text, to: Self.wifiFile, note: note, then: ["systemctl", "reload", "NetworkManager"]))
    }
    if !reconnects {
      all.append(
        Repair(description: ["Turn on \(Self.timer), which reconnects Wi-Fi that NetworkManager has given up on."]) {
          [outcome(of: ["systemctl", "enable", "--now", Self.timer])]
        })
    }
    return all
  }

  private var hasWatchdog: Bool { tree.exists("/dev/watchdog") }

  private var watchdogIsArmed: Bool {
    let value = tree.setting("RuntimeWatchdogSec", in: "Manager", of: "systemd/system.conf") ?? "off"
    return value == "default" || value.contains { $0.isDigit && $0 != "0" }
  }

  private var watchdog: Finding? {
    guard hasWatchdog else {
      guard tree.model?.hasPrefix("Raspberry Pi") == true else { return nil }
      return .warning(
        "watchdog", "the Pi's is turned off, so a frozen Pi would stay frozen, with the bolt where it is",
        cure: .advise("Take dtparam=watchdog=off out of /boot/firmware/config.txt, and reboot."))
    }
    guard !watchdogIsArmed else { return .good("watchdog", "restarts the Pi if it freezes") }
    return .warning(
      "watchdog", "is not armed, so a frozen Pi would stay frozen, with the bolt where it is", cure: Self.fix)
  }

  private var hasWiFi: Bool {
    tree.names(in: "/sys/class/net").contains { tree.exists("/sys/class/net/\($0)/phy80211") }
  }
  private var hasNetworkManager: Bool { tree.exists("/usr/bin/nmcli") }
  private var reconnects: Bool { tree.exists("/etc/systemd/system/multi-user.target.wants/\(Self.timer)") }

  /// NetworkManager's 2 is off. With no value it leaves the driver's default, which on a Pi is on.
  private var savesPower: Bool {
    tree.setting(
      "wifi.powersave", in: "connection", of: "NetworkManager/NetworkManager.conf", dropIns: "NetworkManager/conf.d")
      != "2"
  }

  private var wifi: [Finding] {
    guard hasWiFi else { return [] }
    guard hasNetworkManager else { return [.skipped("Wi-Fi", until: "NetworkManager runs it")] }
    let problems = [
      savesPower ? "may save power, which is known to leave a Pi unreachable" : nil,
      reconnects ? nil : "may stay disconnected after a drop, so that no alert gets out",
    ].compactMap { $0 }
    guard !problems.isEmpty else { return [.good("Wi-Fi", "does not save power, and reconnects by itself")] }
    return problems.map { .warning("Wi-Fi", $0, cure: Self.fix) }
  }

  private func writing(_ text: String, to path: String, note: String, then command: [String]) -> Repair {
    let old = tree.bytes(of: path) ?? []
    let edit = Repair(editing: tree.root + path, from: old, to: Array(text.utf8), note: note) { outcome(of: command) }
    return Repair(description: edit.description) {
      try Files.makeDirectory(Files.directory(of: tree.root + path), mode: 0o755)
      return try edit.apply()
    }
  }

  private func outcome(of command: [String]) -> String {
    let line = command.joined(separator: " ")
    return run(command) ? "Ran \(line)." : "That is not in force yet, because this failed: \(line)"
  }
}
