import DoorConfig
import DoorProtocol
import DoorText
import LinuxSystem

/// What bluetoothd's main.conf must say for phones to get on with the door.
struct BlueZConfig {
  let bytes: [UInt8]?
  /// Nil while bluetoothd is not running.
  let daemonArguments: [String]?
  /// Such as "5.66"; nil if it is not installed.
  let version: String?

  static let path: String = "/etc/bluetooth/main.conf"
  private static let intervalKeys: [String] = ["MinAdvertisementInterval", "MaxAdvertisementInterval"]
  /// 152.5 ms, in units of 0.625 ms.
  private static let interval: Int = 244

  static var installed: BlueZConfig {
    let program = ["/usr/libexec/bluetooth/bluetoothd", "/usr/sbin/bluetoothd"].first(where: Files.exists)
    return BlueZConfig(
      bytes: Files.exists(path) ? try? Files.read(path, limit: 1 << 20) : [],
      daemonArguments: OtherProcesses.commandLine(of: "bluetoothd"),
      version: program.flatMap { OtherProcesses.firstLine(from: $0, "--version") })
  }

  var isInstalled: Bool { daemonArguments != nil || version != nil }

  var findings: [Finding] {
    guard isInstalled else { return [.skipped("iPhone", until: "bluetoothd is installed")] }
    let prompts: Finding =
      asksPhonesToPair
      ? .warning(
        "iPhone", "bluetoothd's reverse discovery makes iPhones ask to pair again and again",
        cure: cure("ReverseServiceDiscovery = false under [General]"))
      : .good("iPhone", "will not be asked to pair for no reason")
    let settings = Self.intervalKeys.joined(separator: " and ") + " = \(Self.interval) under [LE]"
    let slow = Finding.warning(
      "finding", "BlueZ \(version ?? "") advertises so seldom that a phone takes seconds to find the door",
      cure: cure(settings))
    return [prompts] + (advertisesSlowly ? [slow] : [])
  }

  /// Nil if there is nothing to change.
  var mended: [UInt8]? {
    guard isInstalled, asksPhonesToPair || advertisesSlowly, var editor else { return nil }
    if asksPhonesToPair { editor.set("ReverseServiceDiscovery", in: "General", to: "false") }
    if advertisesSlowly { for key in Self.intervalKeys { editor.set(key, in: "LE", to: "\(Self.interval)") } }
    return editor.bytes
  }

  private var editor: ConfigEditor? { bytes.flatMap { try? ConfigEditor($0) } }

  private func cure(_ settings: String) -> Finding.Cure {
    .advise("Set \(settings) in \(Self.path), and restart bluetoothd, or:", "sudo petdoorctl doctor --fix")
  }

  /// bluetoothd reads a connected iPhone's battery level, and the phone answers by asking to pair.
  private var asksPhonesToPair: Bool {
    let arguments: [Substring] = (daemonArguments ?? []).joined(separator: ",").split { $0 == "=" || $0 == "," }
    if arguments.contains("battery"), arguments.contains("-P") || arguments.contains("--noplugin") { return false }
    let value = editor?.value(of: "ReverseServiceDiscovery", in: "General")
    return value != "false" && value != "0"
  }

  /// From 5.77 on, the door can ask for its own interval.
  private var advertisesSlowly: Bool {
    guard let numbers = version?.split(separator: ".").compactMap({ Int($0) }), numbers.count == 2,
      numbers.lexicographicallyPrecedes([5, 77])
    else { return false }
    return !Self.intervalKeys.allSatisfy { key in
      let text = editor?.value(of: key, in: "LE") ?? ""
      let value = text.hasPrefix("0x") ? Int(text.dropFirst(2), radix: 16) : Int(text)
      return value.map { $0 <= 2 * Self.interval } ?? false
    }
  }
}
