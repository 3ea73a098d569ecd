import DoorClient
import DoorProtocol
import DoorText
import LinuxSystem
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
  return try ControlClient(path: socket).run(line, mayStaySilent: mayStaySilent) { lines in
    try printLines(lines.compactMap { if case .output(let text) = $0 { text } else { nil } })
    showNotes(in: lines)
  }
}

func showNotes(in lines: [ControlLine]) {
  let prefix = lines.last == .end(.done) ? "" : "petdoorctl: "
  for case .note(let text) in lines { Descriptor.standardError.say(prefix + text) }
}
