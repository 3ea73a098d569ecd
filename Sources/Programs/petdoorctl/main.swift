import DoorClient
import DoorProtocol
import DoorSetup
import DoorText

runProgram { arguments in
  let flags = try checkingUsage {
    try Flags(arguments, switches: ["--help", "-h", "--version"], options: ["--socket"])
  }
  let socket = flags["--socket"] ?? ControlLine.defaultSocket
  let verb = flags.rest.first.flatMap(Verb.init(typed:))
  if try answerAbout(flags, program: "petdoorctl", help: Help.about(verb).lines) { return .done }
  guard !flags.rest.isEmpty else {
    throw Failure(.usage, "no command\n" + Help.overview.lines.joined(separator: "\n"))
  }
  guard case .tool(let tool) = verb?.declaration.action else {
    return try send(flags.rest.joined(separator: " "), to: socket)
  }
  let rest = flags.rest.dropFirst()
  switch tool {
  case .replay: return try replay(rest)
  case .backup: return try backup(rest, socket: socket)
  case .restore: return try restore(rest, socket: socket)
  case .doctor: return try doctor(rest, socket: socket)
  case .setup: return try setUp(rest, socket: socket)
  case .calibrate: return try calibrate(rest, socket: socket)
  }
}
