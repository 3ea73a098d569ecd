import DoorClient
import DoorProtocol
import DoorSetup
import DoorText

runProgram { arguments in
  let flags = try checkingUsage {
    try Flags(arguments, switches: ["--help", "-h", "--version"], options: ["--socket"])
  }
  let socket = flags["--socket"] ?? ControlLine.defaultSocket
  let verb = flags.rest.first?.lowercased()
  let rest = flags.rest.dropFirst()
  if try answerAbout(flags, program: "petdoorctl", help: Usage.reply.lines) { return .done }
  switch verb {
  case "help":
    try printLines(Usage.reply.lines)
    return .done
  case nil: throw Failure(.usage, "no command\n" + Usage.reply.lines.joined(separator: "\n"))
  case "replay": return try replay(rest)
  case "doctor": return try doctor(rest, socket: socket)
  case "calibrate": return try calibrate(rest, socket: socket)
  default: return try send(flags.rest.joined(separator: " "), to: socket)
  }
}
