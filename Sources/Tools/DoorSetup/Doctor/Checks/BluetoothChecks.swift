import DoorConfig
import DoorProtocol
import DoorText
import LinuxSystem
import PlainText

/// From bluetoothd up to advertising.
struct BluetoothChecks {
  private let settings: BluetoothSettings
  private let status: Status?
  private let boot: BootChecks?
  private let bluez: BlueZConfig

  private static let upgrade: String = "sudo apt update && sudo apt full-upgrade && sudo reboot"

  init(settings: BluetoothSettings, status: Status?, boot: BootChecks?, bluez: BlueZConfig) {
    self.settings = settings
    self.status = status
    self.boot = boot
    self.bluez = bluez
  }

  var findings: [Finding] {
    let kernel = Self.kernel(Machine.kernel, isAdvertising: status?.service.advertising == true)
    let basis = [service, rfkill, adapter, kernel]
    return basis + [advertising(failed: basis.first { $0.level == .failure })] + bluez.findings
      + (access.map { [$0] } ?? [])
  }

  var repairs: [Repair] {
    let unblocks = blocked("soft").map { path in
      Repair(description: ["Unblock the Bluetooth radio (\(path))."]) {
        try Files.write("0", to: path)
        return ["Unblocked the radio."]
      }
    }
    guard let old = bluez.bytes, let new = bluez.mended else { return unblocks }
    return unblocks + [
      Repair(editing: BlueZConfig.path, from: old, to: new, note: "bluetoothd is then restarted") {
        OtherProcesses.run("systemctl", "try-restart", "bluetooth")
          ? "The Bluetooth settings are in force." : "Now: sudo systemctl restart bluetooth"
      }
    ]
  }

  private var service: Finding {
    guard bluez.isInstalled else {
      return .failure("bluetoothd", "is not installed", cure: .run("sudo apt install bluez"))
    }
    guard bluez.daemonArguments == nil else { return .good("bluetoothd", "is running") }
    return .failure(
      "bluetoothd", "is not running",
      cure: .run("sudo systemctl unmask bluetooth", "sudo systemctl enable --now bluetooth"))
  }

  private func blocked(_ how: String) -> [String] {
    Files.names(in: "/sys/class/rfkill").map { "/sys/class/rfkill/\($0)" }
      .filter { Files.line("\($0)/type") == "bluetooth" && Files.line("\($0)/\(how)") == "1" }.map { "\($0)/\(how)" }
  }

  private var rfkill: Finding {
    if !blocked("hard").isEmpty {
      return .failure("rfkill", "a switch blocks the radio", cure: .advise("Turn the wireless switch on."))
    }
    return blocked("soft").isEmpty
      ? .good("rfkill", "does not block the radio")
      : .failure("rfkill", "blocks the radio", cure: .run("sudo rfkill unblock bluetooth"))
  }

  private var adapter: Finding {
    let all = BluetoothAdapter.all
    let allowed = all.filter { [nil, $0.name, $0.address.lowercased()].contains(settings.adapter) }
    guard let adapter = allowed.first(where: \.hasLE) ?? allowed.first else { return missingAdapter(among: all) }
    guard adapter.isUp else {
      if bluez.daemonArguments == nil { return .skipped("adapter", until: "bluetoothd runs") }
      if rfkill.level == .failure { return .skipped("adapter", until: "the radio is unblocked") }
      return .failure("adapter", "\(adapter.name) is down", cure: .run("sudo bluetoothctl power on"))
    }
    guard adapter.hasLE else {
      return .failure(
        "adapter", "\(adapter.name) has no Bluetooth LE",
        cure: .advise("Plug in an adapter for Bluetooth 4.0 or later, and name it in bluetooth.adapter."))
    }
    return .good("adapter", "\(adapter.name) (\(adapter.address)) is up and has LE")
  }

  private func missingAdapter(among others: [BluetoothAdapter]) -> Finding {
    let cure: Finding.Cure =
      if !others.isEmpty {
        .advise("Set bluetooth.adapter to auto or \(others.map(\.name).joined(separator: " or ")).")
      } else if let boot, let line = boot.config.overlay("disable-bt") {
        .advise("Remove the line dtoverlay=\(line.printable) and reboot.", "sudoedit \(boot.path)")
      } else {
        .advise(
          "Plug one in, or set bluetooth.enabled = no. If it is built in, the kernel may say why it failed:",
          "sudo dmesg | grep -i bluetooth")
      }
    return .failure("adapter", "there is no Bluetooth adapter\(settings.adapter.map { " \($0)" } ?? "")", cure: cure)
  }

  private func advertising(failed cause: Finding?) -> Finding {
    guard let status else { return .skipped("advertising", until: "petdoord answers") }
    if let cause { return .skipped("advertising", until: "\(cause.subject) is mended") }
    if status.service.advertising { return .good("advertising", "as \(settings.name)") }
    guard status.access != .off else {
      return .failure(
        "advertising", "petdoord still runs with Bluetooth off", cure: .run("sudo systemctl reload petdoord"))
    }
    guard let problem = status.problem(.bluetooth)?.description else {
      return .warning(
        "advertising", "has not begun",
        cure: .advise("A Pi may not advertise while a phone is connected; close the app."))
    }
    return .failure(
      "advertising", problem, cure: .run("sudo systemctl restart bluetooth"))
  }

  /// 6.12.87 and 6.12.107 are known to be good and 6.12.93 bad; those between are not known.
  static func kernel(_ release: String, isAdvertising: Bool) -> Finding {
    let numbers = release.split { !$0.isNumber }.prefix(3).compactMap { Int($0) }
    if isAdvertising { return .good("kernel", "\(release) allows advertising") }
    if [[6, 12, 93], [6, 18, 34]].contains(numbers) {
      return .failure("kernel", "\(release) refuses all advertising from BlueZ before 5.87", cure: .run(upgrade))
    }
    if numbers == [6, 18, 35] || (88...106).contains(where: { numbers == [6, 12, $0] }) {
      return .warning(
        "kernel", "\(release) is close to ones that refuse all advertising",
        cure: .advise("If advertising fails:", upgrade))
    }
    return .good("kernel", "\(release) is not known to break advertising")
  }

  private var access: Finding? {
    if status?.warnings.contains(Status.noPhoneIsPaired) == true {
      return .warning(
        "access", "no phone can use Bluetooth until one is paired",
        cure: .advise("If you want none to, set bluetooth.enabled = no. Otherwise:", "sudo petdoorctl pair NAME"))
    }
    guard status?.access == .anyone else { return nil }
    let first = settings.access == .open ? "set bluetooth.access = paired, reload, and " : ""
    return .warning(
      "access", "anyone in Bluetooth range can lock the door",
      cure: .advise("To end that, \(first)pair a phone:", "sudo petdoorctl pair"))
  }
}
