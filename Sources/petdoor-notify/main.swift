import DoorAlerts
import DoorClient
import DoorConfig
import DoorProtocol
import LinuxSystem
import PlainText
import Timekeeping

let help: String = """
  Usage: petdoor-notify [OPTIONS]
  Passes petdoord's alerts on to ntfy, a webhook or a command, and keeps a heartbeat, as [notify] in the config says.

    --config FILE    the settings (default \(ConfigFile.defaultPath))
    --socket PATH    petdoord's control socket (default \(ControlLine.defaultSocket))
    --state-dir DIR  where alerts wait (default \(BacklogFile.defaultDirectory))
    --test           send one message, and explain any failure
    --version, --help
  """

func sendTest(to outlets: [Destinations.Outlet]) throws -> ExitStatus {
  var status = ExitStatus.done
  for outlet in outlets {
    if let failure = outlet.deliver(Message(testAt: .now, in: .system)) {
      Descriptor.standardError.say("petdoor-notify: the test was not delivered: \(failure)".printable)
      status = .failed
    } else {
      try printLines(["Sent a test to \(outlet.name)."])
    }
  }
  return status
}

runProgram { arguments in
  let flags = try checkingUsage {
    try Flags(
      arguments, switches: ["--version", "--help", "-h", "--test"], options: ["--config", "--socket", "--state-dir"]
    ).alone()
  }
  if try answerAbout(flags, program: "petdoor-notify", help: [help]) { return .done }
  let path = flags["--config"] ?? ConfigFile.defaultPath
  let settings = try ConfigFile.load(path).file.settings
  let destinations = try Destinations(settings)
  guard !destinations.outlets.isEmpty || (destinations.heartbeat != nil && !flags.has("--test")) else {
    throw ConfigError(problems: ["\(path): alerts have nowhere to go; set url or command under [notify]"])
  }
  HTTPRequest.prepare()
  if flags.has("--test") { return try sendTest(to: destinations.outlets) }
  EventLoop.block(Notifier.stopSignals)
  try Notifier(
    settings.notify, destinations: destinations, socket: flags["--socket"] ?? ControlLine.defaultSocket,
    directory: flags["--state-dir"] ?? BacklogFile.defaultDirectory
  ).run()
  return .done
}
