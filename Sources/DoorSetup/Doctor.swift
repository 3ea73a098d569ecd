import DoorClient
import DoorConfig
import DoorDevices
import DoorProtocol
import LinuxSystem

/// `doctor [--fix] [--config FILE]`
public func doctor(_ arguments: some Collection<String>, socket: String) throws -> ExitStatus {
  let flags = try checkingUsage { try Flags(arguments, switches: ["--fix"], options: ["--config"]).alone() }
  let (findings, repairs) = try examine(configPath: flags["--config"], socket: socket)
  try printLines(findings.flatMap { $0.lines(width: Terminal.width, inColour: Terminal.hasColour) })
  let (failures, warnings) = (findings.count { $0.level == .failure }, findings.count { $0.level == .warning })
  Terminal.say("", "\(failures) failure\(failures == 1 ? "" : "s"), \(warnings) warning\(warnings == 1 ? "" : "s").")
  guard flags.has("--fix") else { return failures == 0 ? .done : .failed }
  guard let repairs else { throw Failure(.badConfiguration, "mend the config first: it says what --fix must turn on") }
  guard !repairs.isEmpty else {
    Terminal.say("There is nothing for --fix to change.")
    return failures == 0 ? .done : .failed
  }
  try printLines(repairs.flatMap { [""] + $0.description } + [""])
  guard Machine.isRoot else { throw Failure(.failed, "these changes need root: sudo petdoorctl doctor --fix") }
  guard try Terminal.confirm("Make these changes? A backup of each file is kept.", unlessTold: false) else {
    Terminal.say("Nothing was changed.")
    return .failed
  }
  for repair in repairs { try printLines(repair.apply()) }
  return .done
}

/// The repairs are nil while the config is bad: overlays chosen from the defaults could take pins that are in use.
private func examine(configPath: String?, socket: String) throws -> ([Finding], [Repair]?) {
  let service = ServiceChecks(socket: socket)
  let config = ConfigCheck(status: service.status).examine(fileAt: configPath)
  let settings = config.settings ?? Settings()
  var findings = [service.daemon] + config.findings
  if let advice = config.settings?.safetyAdvice { findings.append(finding(for: advice)) }

  let loop = try EventLoop()
  let board = KernelBoard(loop: loop)
  let boot = service.status?.service.simulated == true ? nil : BootChecks(settings: settings, files: board.files)
  // Before the probe is read: a thread that hangs in the kernel would hold up the change of user.
  let permissions = boot.map { _ in PermissionCheck(settings: settings, board: board).finding }
  findings += (boot?.findings ?? []) + [permissions].compactMap { $0 }

  var survey =
    service.status.map(DeviceSurvey.init)
    ?? (service.isAbsent ? DeviceSurvey(trying: settings, on: board, loop: loop) : nil)
  if boot != nil { survey?.readSensors(settings, on: board, loop: loop) }
  findings +=
    survey.map { DeviceChecks(settings: settings, survey: $0, boot: boot, permissions: permissions?.level).findings }
    ?? [.skipped("devices", until: "petdoord answers")]

  let bluetooth =
    settings.bluetooth.isEnabled
    ? BluetoothChecks(settings: settings.bluetooth, status: service.status, boot: boot) : nil
  findings += bluetooth?.findings ?? []
  findings += [SystemChecks.clock(hasCurfew: !settings.rules.curfew.windows.isEmpty), SystemChecks.journal]
  // The boot file comes last, so that the last word is to reboot.
  return (findings, config.settings.map { _ in (bluetooth?.repairs ?? []) + [boot?.repair].compactMap { $0 } })
}

func finding(for advice: SafetyAdvice) -> Finding {
  let cure = advice.addition.map { "To make it safer, \($0). See /usr/share/doc/petdoord/safety.md" }
  return Finding(
    level: advice.isSerious ? .warning : .good, subject: "safety", text: advice.risk, cure: Finding.Cure(advice: cure))
}
