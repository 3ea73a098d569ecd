import DoorClient
import DoorConfig
import DoorProtocol
import Glibc
import HTTPServer
import LinuxSystem
import PlainText

let help: String = """
  Usage: petdoor-web [OPTIONS]
  Serves the door's page to invited phones, as [web] in the config says.

    --config FILE    the settings (default \(ConfigFile.defaultPath))
    --socket PATH    petdoord's control socket (default \(ControlLine.defaultSocket))
    --state-dir DIR  where to keep the last good settings, for when the file has a mistake in it
    --version, --help
  """

func certificate(of web: WebSettings) throws -> (certificate: String, key: String)? {
  func pem(_ path: String, _ key: String) throws -> String {
    try SecretFile(path, key: "web.\(key)", group: "petdoor-web").lines.joined(separator: "\n")
  }
  guard let certificate = web.certFile, let key = web.keyFile else { return nil }
  return (try pem(certificate, "cert_file"), try pem(key, "key_file"))
}

runProgram { arguments in
  let flags = try checkingUsage {
    try Flags(arguments, switches: ["--version", "--help", "-h"], options: ["--config", "--socket", "--state-dir"])
      .alone()
  }
  if try answerAbout(flags, program: "petdoor-web", help: [help]) { return .done }
  let path = flags["--config"] ?? ConfigFile.defaultPath
  EventLoop.block([SIGHUP])
  let config = try ServiceConfig(path: path, stateDirectory: flags["--state-dir"]) { settings in
    guard let listen = settings.web.listen else {
      throw SwitchedOff("the page is off; set listen under [web], such as 0.0.0.0:8080")
    }
    return (listen, try certificate(of: settings.web))
  }
  let settings = config.settings
  let (listen, tls) = config.prepared
  let loop = try EventLoop()
  let journal = Journal(scheduler: loop)
  for signal in [SIGTERM, SIGINT] { try loop.onSignal(signal) { journal.whenWritten(loop.exit) } }
  try loop.onSignal(SIGHUP) {
    do {
      _ = try certificate(of: ConfigFile.load(path).file.settings.web)
      journal.whenWritten(Process.startAfresh)
    } catch {
      journal.write("The settings stay as they were: \(error)".printable, priority: LogEntry.Priority.error.rawValue)
    }
  }
  let api = API(socket: flags["--socket"] ?? ControlLine.defaultSocket, loop: loop, journal: journal)
  let site = Site(settings: settings, api: api)
  let listener = try Network.listen(on: listen.address, port: listen.port)
  do {
    _ = try HTTPServer(on: listener, tls: tls, commonHeaders: Site.headers, loop: loop, handle: site.handle)
  } catch let error as InputError {
    throw ConfigError(problems: ["\(path): [web]: \(error)"])
  }
  journal.write(
    "Serving the page at \(settings.web.url ?? ""); petdoorctl invite NAME lets a phone in",
    priority: LogEntry.Priority.info.rawValue)
  config.keepAsLastGood()
  Process.trimMemory()
  try loop.run()
  return .done
}
