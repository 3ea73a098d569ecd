import DoorClient
import DoorConfig
import DoorDevices
import LinuxSystem

/// What `doctor --fix` does, for the door as it is planned.
extension Setup {
  func prepareSystem() throws {
    guard !door.isSimulated else { return }
    let settings = try config.settings(with: plan.steps.flatMap(\.settings))
    let boot = BootChecks(
      settings: settings, usesHeaderPins: ChipSearch.isHeaderGPIO(settings.wiring.gpioChip, on: bench.board))
    let bluetooth =
      settings.bluetooth.isEnabled
      ? BluetoothChecks(settings: settings.bluetooth, status: try door.client?.status(), boot: boot, bluez: .installed)
      : nil
    let repairs = HealthChecks(tree: SystemTree()).repairs + (bluetooth?.repairs ?? []) + boot.repairs
    let failures = boot.findings.filter { $0.level == .failure }
    guard !repairs.isEmpty || !failures.isEmpty else { return }
    Terminal.heading("Preparing the Pi")
    let isRepaired = try offer(repairs)
    let awaitsReboot = failures.contains { $0.cure.commands == ["sudo reboot"] }
    if isRepaired, !boot.repairs.isEmpty { return try offerReboot() }
    guard !failures.isEmpty else { return }
    try Terminal.show(failures)
    guard try !Terminal.confirm("Carry on without mending that?", unlessTold: false) else { return }
    if awaitsReboot { return try offerReboot() }
    throw Pause(advice: "When that is mended, run sudo petdoorctl setup again.")
  }

  /// Returns whether they were made.
  private func offer(_ repairs: [Repair]) throws -> Bool {
    guard !repairs.isEmpty else { return false }
    try printLines(repairs.flatMap { $0.description + [""] })
    guard try Terminal.confirm("Make these changes? A backup of each file is kept.", unlessTold: true) else {
      return false
    }
    for repair in repairs { try printLines(repair.apply()) }
    return true
  }

  private func offerReboot() throws {
    let advice = "After the reboot, run sudo petdoorctl setup again, and it carries on from here."
    Terminal.say("", advice)
    guard try Terminal.confirm("Reboot now?", unlessTold: true), OtherProcesses.run("systemctl", "reboot") else {
      throw Pause(advice: "When you are ready: sudo reboot")
    }
    throw Pause(advice: "Rebooting.")
  }
}
