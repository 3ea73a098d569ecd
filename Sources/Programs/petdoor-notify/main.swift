import DoorClient
import DoorConfig
import DoorProtocol
import Glibc
import LinuxSystem
import PlainText

let help: String = """
  Usage: petdoor-notify [OPTIONS]
  Passes petdoord's alerts on to ntfy, a webhook or a command, and keeps a heartbeat, as [notify] in the config says.

    --config FILE    the settings (default \(ConfigFile.defaultPath))
    --socket PATH    petdoord's control socket (default \(ControlLine.defaultSocket))
    --state-dir DIR  where alerts wait, and the last good settings are kept
                     (default \(BacklogFile.defaultDirectory))
    --test           have the service send one message, and explain any failure
    --version, --help
  """

func destinations(in settings: Settings) throws -> Destinations {
  let destinations = try Destinations(settings)
  guard !destinations.outlets.isEmpty || destinations.heartbeat != nil else {
    throw SwitchedOff("alerts have nowhere to go; set url or command under [notify]")
  }
  return destinations
}

runProgram { arguments in
  let flags = try checkingUsage {
    try Flags(
      arguments, switches: ["--version", "--help", "-h", "--test"], options: ["--config", "--socket", "--state-dir"]
    ).alone()
  }
  if try answerAbout(flags, program: "petdoor-notify", help: [help]) { return .done }
  let path = flags["--config"] ?? ConfigFile.defaultPath
  let socket = flags["--socket"] ?? ControlLine.defaultSocket
  HTTPRequest.prepare()
  let directory = flags["--state-dir"] ?? BacklogFile.defaultDirectory
  if flags.has("--test") { return try sendTest(with: path, socket: socket, stateDirectory: directory) }
  EventLoop.block(AlertService.stopSignals + [SIGHUP])
  let config = try ServiceConfig(path: path, stateDirectory: directory, prepare: destinations)
  config.keepAsLastGood()
  try AlertService(config.settings.notify, destinations: config.prepared, socket: socket, directory: directory)
    .run(despite: config.mistake) { _ = try Destinations(ConfigFile.load(path).file.settings) }
  return .done
}
