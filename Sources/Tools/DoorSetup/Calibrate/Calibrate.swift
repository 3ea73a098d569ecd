import DoorClient
import DoorConfig
import DoorCore
import DoorProtocol
import DoorText
import LinuxSystem

/// `calibrate [--config FILE]`
public func calibrate(_ arguments: some Collection<String>, socket: String) throws -> ExitStatus {
  let flags = try checkingUsage { try Flags(arguments, options: ["--config"]).alone() }
  let client = try ControlClient.ifRunning(at: socket)
  let status = try client?.status()
  let doorsPath = status?.service.config ?? ConfigFile.defaultPath
  let path = flags["--config"] ?? doorsPath
  let config = try SettingsFile(path: path)
  let file = try config.load().file
  try client?.expect("pause")
  Terminal.say("Ctrl-C quits without saving.")
  if client != nil { Terminal.say("The door's rules are paused until this ends.") }

  var settings = file.settings
  // It may have been `set` on top of the file.
  if let status { settings.rules.light.threshold = status.thresholds.light }
  func interview(_ settings: Settings, section: String, fault: Fault) throws -> Interview {
    let hasAngles = ["locked_angle", "unlocked_angle"].allSatisfy { file.lines["\(section).\($0)"] != nil }
    return Interview(
      settings: settings, section: section, knowsAngles: hasAngles || (client != nil && fault == .latch),
      hardware: try client.map { DaemonHardware(client: $0, fault: fault, section: section) }
        ?? DirectHardware(settings: settings, on: Workbench()))
  }
  var first = try interview(settings, section: "latch", fault: .latch)
  var answers: [Setting] = []
  if settings.ofEntryLatch != nil { Terminal.say("", "First the catch that bars the way out.") }
  try first.askAboutLatch()
  if let entrySettings = settings.ofEntryLatch {
    Terminal.say("", "Now the entry latch, which bars the way in.")
    var second = try interview(entrySettings, section: "entry_latch", fault: .entryLatch)
    try second.askAboutLatch()
    answers = second.answers
  }
  try first.askAboutLight()
  try first.askWhatItBars()
  answers = first.answers + answers
  try save(answers, to: config)

  guard path == doorsPath || Files.resolve(path) == Files.resolve(doorsPath) else {
    Terminal.say("The door reads \(doorsPath), so it does not use these settings yet.")
    return .done
  }
  guard let client else { return try offerToStart() }
  try client.expect("reload")
  try client.dropOverrides(of: answers)
  Terminal.say("The door is running with these settings, and its rules apply again.")
  return .done
}

private func save(_ answers: [Setting], to config: SettingsFile) throws {
  let lines = answers.map { "  \($0.key) = \($0.value)" }
  do {
    try config.write(answers)
  } catch {
    try printLines(["", "These could not be written to \(config.path):"] + lines)
    throw error
  }
  try printLines(["", "Written to \(config.path):"] + lines + [""])
  for warning in try config.settings.warnings(in: .system, at: .now) { Terminal.say("Warning: \(warning).", "") }
}

private func offerToStart() throws -> ExitStatus {
  guard try Terminal.confirm("Start the door now, and at every boot? It may lock at once.", unlessTold: true) else {
    Terminal.say("When you are ready: sudo systemctl enable --now petdoord")
    return .done
  }
  guard OtherProcesses.run("systemctl", "--quiet", "enable", "--now", "petdoord") else {
    throw Failure(.failed, "the service did not start; run: sudo petdoorctl doctor")
  }
  Terminal.say(
    "The door is running. Next:", "  sudo petdoorctl status    what it is doing, and why",
    "  sudo petdoorctl pair Me   let your phone in; until then, Bluetooth is closed")
  return .done
}
