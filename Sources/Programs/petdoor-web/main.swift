import DoorClient
import DoorConfig
import DoorProtocol
import Glibc
import HTTPServer
import LinuxSystem
import PlainText
import Timekeeping

let help: String = """
  Usage: petdoor-web [OPTIONS]
  Serves the door's page to invited phones, as [web] in the config says.

    --config FILE    the settings (default \(ConfigFile.defaultPath))
    --socket PATH    petdoord's control socket (default \(ControlLine.defaultSocket))
    --state-dir DIR  where to keep the door's certificate, and the last good settings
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
  let (listen, ownersCertificate) = config.prepared
  let own =
    settings.web.usesOwnCertificate
    ? try OwnCertificate(for: settings.web, listen: listen, stateDirectory: flags["--state-dir"]) : nil
  let tls = own.map { (certificate: $0.certificate.pem, key: $0.certificate.pem) } ?? ownersCertificate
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
  var renewal: (any Alarm)?
  if let own {
    let unkept = own.storageProblem.map { "; it cannot be kept, so phones will warn again after a restart: \($0)" }
    journal.write(
      "The certificate's SHA-256 fingerprint is \(own.certificate.fingerprint)\(unkept ?? "")",
      priority: (unkept == nil ? LogEntry.Priority.info : .error).rawValue)
    renewal = loop.makeAlarm {
      if own.discardIfOutOfDate() {
        journal.whenWritten(Process.startAfresh)
      } else {
        renewal?.set(loop.now + .hours(1))
      }
    }
    renewal?.set(loop.now + .hours(1))
  }
  config.keepAsLastGood()
  Process.trimMemory()
  try loop.run()
  return .done
}
