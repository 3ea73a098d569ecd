import DoorClient
import DoorConfig
import DoorProtocol

let help: String = """
  Usage: petdoor-mqtt [OPTIONS]
  Connects petdoord to an MQTT broker and Home Assistant, as [mqtt] in the config says.

    --config FILE    the settings (default \(ConfigFile.defaultPath))
    --socket PATH    petdoord's control socket (default \(ControlLine.defaultSocket))
    --state-dir DIR  where to keep the last good settings, for when the file has a mistake in it
    --version, --help
  """

runProgram { arguments in
  let flags = try checkingUsage {
    try Flags(arguments, switches: ["--version", "--help", "-h"], options: ["--config", "--socket", "--state-dir"])
      .alone()
  }
  if try answerAbout(flags, program: "petdoor-mqtt", help: [help]) { return .done }
  let path = flags["--config"] ?? ConfigFile.defaultPath
  let config = try ServiceConfig(path: path, stateDirectory: flags["--state-dir"]) { settings in
    guard let host = settings.mqtt.host else { throw SwitchedOff("there is no broker; set host under [mqtt]") }
    if let mistake = settings.mqtt.portInHost { throw ConfigError(problems: ["\(path): \(mistake)"]) }
    return try Bridge(settings: settings, host: host, socket: flags["--socket"] ?? ControlLine.defaultSocket)
  }
  config.keepAsLastGood()
  try config.prepared.run()
  return .done
}
