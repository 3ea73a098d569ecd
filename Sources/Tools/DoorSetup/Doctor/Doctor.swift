import DoorClient
import DoorProtocol
import DoorText

/// `doctor [--fix | --report | --protect-secrets] [--config FILE]`
public func doctor(_ arguments: some Collection<String>, socket: String) throws -> ExitStatus {
  let flags = try checkingUsage {
    try Flags(arguments, switches: ["--fix", "--report", "--protect-secrets"], options: ["--config"]).alone()
  }
  if flags.has("--fix"), flags.has("--report") { throw Failure(.usage, "give --fix or --report, not both") }
  if flags.has("--protect-secrets") {
    guard Machine.isRoot else { throw Failure(.failed, "that needs root; use sudo") }
    try printLines(protectSecrets())
    return .done
  }
  let examination = try Examination(configPath: flags["--config"], socket: socket)
  if flags.has("--report") {
    try printLines(examination.bugReport.lines)
    return .done
  }
  let findings = examination.findings
  let repairs = examination.repairs
  try Terminal.show(findings)
  let failures = findings.count { $0.level == .failure }
  let warnings = findings.count { $0.level == .warning }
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
