import DoorClient
import DoorConfig
import DoorDevices
import DoorProtocol
import DoorStore
import DoorText
import LinuxSystem

let help: String = """
  Usage: petdoord [OPTIONS]
  Runs a pet door. It is normally started by systemd, and controlled with petdoorctl.

    --config FILE    the settings (default \(ConfigFile.defaultPath))
    --check-config   report what is wrong with them, and exit
    --simulate       use simulated devices; petdoorctl sim changes their world
    --state-dir DIR  where state and history are kept (default \(StateDirectory.defaultPath))
    --socket PATH    the control socket (default \(ControlLine.defaultSocket))
    --rest           stop the servo's pulses and release the relay, and exit
    --open-bluetooth leave a Bluetooth socket with systemd for the service, and exit
    --version, --help
  """

runProgram { arguments in
  let flags = try checkingUsage {
    try Flags(
      arguments, switches: ["--check-config", "--simulate", "--rest", "--open-bluetooth", "--version", "--help", "-h"],
      options: ["--config", "--state-dir", "--socket"]
    ).alone()
  }
  let options = Options(flags)
  if try answerAbout(flags, program: "petdoord", help: [help]) { return .done }
  if flags.has("--check-config") {
    let path = options.configPath ?? ConfigFile.defaultPath
    let settings = try ConfigFile.load(path).file.settings
    try printLines(
      ["\(path) is good: \(settings.summary)"] + settings.warnings(in: .system, at: .now).map { "Warning: \($0)" })
  } else if flags.has("--rest") {
    let settings = try options.readConfig().first.settings
    let endedWell = Process.variable("SERVICE_RESULT") == "success"
    let board = try KernelBoard(loop: EventLoop())
    // One latch that cannot be reached must not leave the other straining.
    let results = settings.latches.map { latch in
      Result { try restOutputs(latch.wiring, rule: latch.rule, keepingHeldRelay: endedWell, on: board) }
    }
    for result in results { try result.get() }
  } else if flags.has("--open-bluetooth") {
    try LinkEncryption.leaveSocketWithSystemd()
  } else {
    EventLoop.block(Daemon.signals)
    try Daemon(options).run()
  }
  return .done
}
