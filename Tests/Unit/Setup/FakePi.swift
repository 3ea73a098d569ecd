import DoorConfig
import Foundation

@testable import DoorSetup

/// The files of a Pi with Raspberry Pi OS, in a directory of their own. It has no code in common with `doctor`:
/// `boot` makes the devices that each model's firmware and kernel would make from config.txt.
final class FakePi {
  enum Model: String, CaseIterable {
    case zero2 = "Raspberry Pi Zero 2 W Rev 1.0"
    case pi3 = "Raspberry Pi 3 Model B Plus Rev 1.3"
    case pi4 = "Raspberry Pi 4 Model B Rev 1.5"
    case pi5 = "Raspberry Pi 5 Model B Rev 1.0"
  }

  static let config = "/boot/firmware/config.txt"
  static let cmdline = "/boot/firmware/cmdline.txt"
  static let stockCmdline = "console=serial0,115200 console=tty1 root=PARTUUID=5e3da3da-02 rootwait\n"
  static let wired = "dtparam=spi=on\ndtoverlay=w1-gpio\ndtoverlay=pwm,pin=12,func=4\n"

  let model: Model
  let tree: SystemTree
  private let files = FileManager.default

  /// `lines` go after a config.txt like the stock one, which has analogue audio on unless `isQuiet`.
  init(_ model: Model, lines: String = "", isQuiet: Bool = false) throws {
    self.model = model
    tree = SystemTree(root: files.temporaryDirectory.resolvingSymlinksInPath().path + "/pi-\(UUID())")
    try put("/proc/device-tree/model", model.rawValue + "\0")
    let audio = isQuiet ? "" : "dtparam=audio=on\n"
    try put(Self.config, audio + "dtoverlay=vc4-kms-v3d\n[cm4]\notg_mode=1\n[all]\n" + lines)
    try put(Self.cmdline, Self.stockCmdline)
    try boot()
  }

  deinit { try? files.removeItem(atPath: tree.root) }

  func text(of path: String) throws -> String { try String(contentsOfFile: tree.root + path, encoding: .utf8) }

  func put(_ path: String, _ text: String = "") throws {
    try makeParent(of: path)
    try text.write(toFile: tree.root + path, atomically: false, encoding: .utf8)
  }

  func boot() throws {
    for directory in ["/dev", "/sys"] { try? files.removeItem(atPath: tree.root + directory) }
    let lines = try text(of: Self.config).split(separator: "\n")
    func has(_ start: String) -> Bool { lines.contains { $0.hasPrefix(start) } }
    if has("dtparam=spi=on") { for name in ["spidev0.0", "spidev0.1"] { try put("/dev/\(name)") } }
    if has("dtoverlay=spi1-") { try put("/dev/spidev1.0") }
    if has("dtoverlay=w1-gpio") { try put("/sys/bus/w1/devices/w1_bus_master1") }

    let header = model == .pi5 ? "1f00098000.pwm" : model == .pi4 ? "fe20c000.pwm" : "3f20c000.pwm"
    let chips = (model == .pi5 ? ["107d517a80.pwm"] : []) + (has("dtoverlay=rpi-poe") ? ["soc:firmware:pwm"] : [])
    for (number, chip) in (chips + (has("dtoverlay=pwm") ? [header] : [])).enumerated() {
      try put("/sys/devices/\(chip)")
      try link("/sys/class/pwm/pwmchip\(2 * number)/device", to: "/sys/devices/\(chip)")
    }

    var primary: String?
    if model == .pi5 {
      primary = "ttyAMA10"
      for name in ["spidev10.0", "ttyS0"] + (has("dtparam=uart0=on") ? ["ttyAMA0"] : []) { try put("/dev/\(name)") }
    } else {
      try put("/dev/ttyAMA0")
      primary = has("dtoverlay=disable-bt") ? "ttyAMA0" : has("enable_uart=1") ? "ttyS0" : nil
    }
    if let primary {
      try put("/dev/\(primary)")
      try link("/dev/serial0", to: "/dev/\(primary)")
    }
    let hasConsole = try text(of: Self.cmdline).contains("console=serial0")
    try put("/sys/class/tty/console/active", (hasConsole ? "\(primary ?? "") " : "") + "tty1\n")
  }

  func check(_ config: String = "") throws -> BootChecks {
    BootChecks(settings: try ConfigFile(Array(config.utf8), path: "door.conf").settings, tree: tree)
  }

  func fix(_ config: String = "") throws { for repair in try check(config).repairs { _ = try repair.apply() } }

  private func link(_ path: String, to target: String) throws {
    try makeParent(of: path)
    try files.createSymbolicLink(atPath: tree.root + path, withDestinationPath: tree.root + target)
  }

  private func makeParent(of path: String) throws {
    let parent = URL(fileURLWithPath: tree.root + path).deletingLastPathComponent()
    try files.createDirectory(at: parent, withIntermediateDirectories: true)
  }
}

extension BootChecks {
  /// Each failure as "subject: text cure".
  var failures: [String] {
    findings.filter { $0.level == .failure }.map { "\($0.subject): \($0.text). \($0.cure.advice ?? "")" }
  }

  func fails(onlyWith words: String...) -> Bool { failures.count == 1 && words.allSatisfy(failures[0].contains) }
}
