import DoorClient
import DoorConfig
import DoorProtocol

let help: String = """
  Usage: petdoor-mqtt [OPTIONS]
  Connects petdoord to an MQTT broker and Home Assistant, as [mqtt] in the config says.

    --config FILE  the settings (default \(ConfigFile.defaultPath))
    --socket PATH  petdoord's control socket (default \(ControlLine.defaultSocket))
    --version, --help
  """

runProgram { arguments in
  let flags = try checkingUsage {
    try Flags(arguments, switches: ["--version", "--help", "-h"], options: ["--config", "--socket"]).alone()
  }
  if try answerAbout(flags, program: "petdoor-mqtt", help: [help]) { return .done }
  let path = flags["--config"] ?? ConfigFile.defaultPath
  let settings = try ConfigFile.load(path).file.settings
  guard let host = settings.mqtt.host else {
    throw ConfigError(problems: ["\(path): there is no broker; set host under [mqtt]"])
  }
  try Bridge(settings: settings, host: host, socket: flags["--socket"] ?? ControlLine.defaultSocket).run()
  return .done
}
