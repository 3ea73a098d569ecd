import DoorBackup
import DoorClient
import DoorProtocol

func backup(_ arguments: some Collection<String>, socket: String) throws -> ExitStatus {
  let path = try file(in: arguments, of: .backup)
  try printLines(Transfer(socket: socket).backUp(to: path))
  return .done
}

func restore(_ arguments: some Collection<String>, socket: String) throws -> ExitStatus {
  let path = try file(in: arguments, of: .restore)
  try printLines(Transfer(socket: socket).restore(from: path))
  return .done
}

private func file(in arguments: some Collection<String>, of verb: Verb) throws -> String {
  guard arguments.count == 1, let path = arguments.first, !path.isEmpty, !path.hasPrefix("-") else {
    throw Failure(.usage, "usage: \(verb.synopsis)")
  }
  return path
}
