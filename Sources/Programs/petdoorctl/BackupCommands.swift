import DoorBackup
import DoorClient
import DoorConfig
import DoorProtocol
import DoorSetup
import LinuxSystem

func backup(_ arguments: some Collection<String>, socket: String) throws -> ExitStatus {
  let path = try file(in: arguments, of: .backup)
  try printLines(Transfer(socket: socket).backUp(to: path))
  return .done
}

func restore(_ arguments: some Collection<String>, socket: String) throws -> ExitStatus {
  let path = try file(in: arguments, of: .restore)
  let transfer = try Transfer(socket: socket)
  try printLines(transfer.restore(from: path))
  guard transfer.configPath == ConfigFile.defaultPath else { return .done }
  // An older backup can have a secret in its config, and the other services have yet to hear of the new settings.
  try printLines(protectSecrets())
  _ = OtherProcesses.run("systemctl", "--quiet", "try-reload-or-restart", "petdoord", "petdoor-mqtt")
  return .done
}

private func file(in arguments: some Collection<String>, of verb: Verb) throws -> String {
  guard arguments.count == 1, let path = arguments.first, !path.isEmpty, !path.hasPrefix("-") else {
    throw Failure(.usage, "usage: \(verb.synopsis)")
  }
  return path
}
