import DoorConfig
import DoorDevices
import Glibc
import LinuxSystem

/// Whether the service's account can open the devices. It disturbs none, so the daemon may be running.
struct PermissionCheck {
  let settings: Settings
  let board: KernelBoard

  private static let rules: String = "60-petdoor.rules"

  var finding: Finding {
    guard Machine.hasUser else {
      return .failure(
        "permissions", "there is no user \(Machine.user)", cure: .advise("Install the package, or run Scripts/install.")
      )
    }
    guard Machine.isRoot else { return .skipped("permissions", until: "this is run with sudo") }
    let denied = Machine.asServiceUser { deniedPaths }
    guard !denied.isEmpty else { return .good("permissions", "user \(Machine.user) can open the devices") }
    let hasRules = ["/usr/lib", "/lib", "/etc"].contains { Files.exists("\($0)/udev/rules.d/\(Self.rules)") }
    let subsystems = ["spidev", "gpio", "pwm"] + (settings.wiring.reader.devices.isEmpty ? [] : ["tty"])
    let isReader = settings.wiring.reader.devices.contains(where: denied.contains)
    let advice = [
      hasRules ? nil : "\(Self.rules) is missing: install the package again.",
      isReader ? "The reader's port must belong to group dialout, with no login console on it (raspi-config)." : nil,
    ].compactMap { $0 }
    return .failure(
      "permissions", "user \(Machine.user) cannot open \(denied.joined(separator: ", "))",
      cure: Finding.Cure(
        advice: advice.isEmpty ? nil : advice.joined(separator: " "),
        commands: [
          "sudo udevadm control --reload",
          "sudo udevadm trigger -w " + subsystems.map { "-s \($0)" }.joined(separator: " "),
        ]))
  }

  private var deniedPaths: [String] {
    let rules = settings.rules
    let wiring = settings.wiring
    var denied: [String] = []
    func attempt(_ body: () throws -> Void) {
      do { try body() } catch { if let error = error as? SystemError, error.isDenied { denied.append(error.subject) } }
    }
    if rules.light.sensor.isEnabled { attempt { _ = try Descriptor(opening: wiring.light.device, flags: O_RDWR) } }
    attempt { _ = try Descriptor(opening: ChipSearch.gpio(wiring.gpioChip, on: board), flags: O_RDWR) }
    for latch in settings.latches where latch.rule.driver == .servo {
      attempt { try PWMChannel(latch.wiring.servo, files: board.files).checkAccess() }
    }
    for port in wiring.reader.devices { attempt { _ = try Descriptor(opening: port, flags: O_RDONLY | O_NONBLOCK) } }
    return denied
  }
}
