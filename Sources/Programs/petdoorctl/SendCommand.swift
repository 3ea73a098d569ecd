import DoorClient
import DoorProtocol
import DoorSetup
import DoorText
import PlainText

/// Hands a command to the daemon and prints its answer.
func send(_ line: String, to socket: String) throws -> ExitStatus {
  let command = try checkingUsage {
    guard line.utf8.count <= ControlLine.longestCommand else {
      throw InputError("the command is longer than \(ControlLine.longestCommand) bytes")
    }
    guard !line.hasControlCharacters else {
      throw InputError("the command has a line end or another control character in it")
    }
    return try Command(line)
  }
  // Help needs no daemon.
  if case .help(let verb) = command {
    try printLines(Help.about(verb).lines)
    return .done
  }
  if command.verb == .invite { return try invite(line, through: ControlClient(path: socket)) }
  let mayStaySilent = command.verb == .pair || command.verb == .watch
  return try ControlClient(path: socket).show(line, mayStaySilent: mayStaySilent)
}
