import DoorAlerts
import DoorClient
import DoorConfig
import DoorProtocol
import Glibc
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

func sendTest(to destinations: Destinations) throws -> ExitStatus {
  var results = destinations.outlets.map { ("test", $0.name, $0.deliver(Message(testAt: .now, in: .system))) }
  if let heartbeat = destinations.heartbeat {
    results.append(("heartbeat", heartbeat.address.host, heartbeat.perform()))
  }
  for (kind, place, failure) in results {
    if let failure {
      Descriptor.standardError.say("petdoor-notify: the \(kind) was not delivered: \(failure)".printable)
    } else {
      try printLines(["Sent a \(kind) to \(place)."])
    }
  }
  return results.allSatisfy { $0.2 == nil } ? .done : .failed
}

runProgram { arguments in
  let flags = try checkingUsage {
    try Flags(
      arguments, switches: ["--version", "--help", "-h", "--test"], options: ["--config", "--socket", "--state-dir"]
    ).alone()
  }
  if try answerAbout(flags, program: "petdoor-notify", help: [help]) { return .done }
  let path = flags["--config"] ?? ConfigFile.defaultPath
  EventLoop.block(flags.has("--test") ? [] : Notifier.stopSignals + [SIGHUP])
  // Root could read and run what the service cannot.
  if flags.has("--test"), path == ConfigFile.defaultPath { try Process.giveUpRoot(for: "petdoor-notify") }
  let settings = try ConfigFile.load(path).file.settings
  let destinations = try Destinations(settings)
  guard !destinations.outlets.isEmpty || destinations.heartbeat != nil else {
    throw ConfigError(problems: ["\(path): alerts have nowhere to go; set url or command under [notify]"])
  }
  HTTPRequest.prepare()
  if flags.has("--test") { return try sendTest(to: destinations) }
  try Notifier(
    settings.notify, destinations: destinations, socket: flags["--socket"] ?? ControlLine.defaultSocket,
    directory: flags["--state-dir"] ?? BacklogFile.defaultDirectory
  ).run { _ = try Destinations(ConfigFile.load(path).file.settings) }
  return .done
}
