import DoorAlerts
import DoorClient
import DoorConfig
import DoorProtocol
import LinuxSystem
import PlainText
import Timekeeping

/// Where `[notify]` says that things go, with its secrets read from their files.
struct Destinations {
  struct Outlet: Sendable {
    /// `url` or `command`.
    let key: String
    let name: String
    /// It blocks.
    let deliver: @Sendable (Message) -> DeliveryFailure?
  }

  private(set) var outlets: [Outlet] = []
  let heartbeat: HTTPRequest?
  /// Where the buttons in alerts send their answers.
  private(set) var buttonTopic: HTTPRequest?

  /// What a phone subscribes to.
  private(set) var topic: String?

  static let urlKey: String = "url"
  private static let commandPatience: Span = .seconds(20)

  init(_ settings: Settings) throws {
    let notify = settings.notify
    if let path = notify.caFile { _ = try Self.secret(path, "ca_file") }
    let pulse =
      try notify.heartbeatURL ?? notify.heartbeatURLFile.map { try Self.address(in: $0, "heartbeat_url_file") }
    heartbeat = pulse.map { HTTPRequest(address: $0, caFile: notify.caFile, trustsSystemToo: true) }
    if let address = try notify.url ?? notify.urlFile.map({ try Self.address(in: $0, "url_file") }) {
      let login = try notify.tokenFile.map { ["Authorization: Bearer \(try Self.token(in: $0))"] } ?? []
      let request = HTTPRequest(address: address, caFile: notify.caFile, headers: login)
      let ntfy = try Ntfy(topic: request, settings: settings)
      buttonTopic = ntfy.buttonTopic
      topic = notify.format == .ntfy ? address.withoutLogin : nil
      outlets.append(
        Outlet(key: Self.urlKey, name: address.host) {
          notify.format == .ntfy ? ntfy.publish($0) : Self.post($0, with: request)
        })
    }
    if let command = notify.command {
      // A path may have spaces in it.
      let arguments = Files.exists(command) ? [command] : command.words
      outlets.append(Outlet(key: "command", name: arguments[0]) { Self.run(arguments, with: $0) })
    }
  }

  /// One for each place, and each blocks.
  var trials: [@Sendable () -> TestResult] {
    let tests = outlets.map { outlet -> @Sendable () -> TestResult in
      { Self.result(of: "test", to: outlet.name, outlet.deliver(Message(testAt: .now, in: .system))) }
    }
    guard let heartbeat else { return tests }
    return tests + [{ Self.result(of: "heartbeat", to: heartbeat.address.host, heartbeat.perform().failure) }]
  }

  private static func result(of kind: String, to place: String, _ failure: DeliveryFailure?) -> TestResult {
    guard let failure else { return TestResult(wasDelivered: true, text: "Sent a \(kind) to \(place).".printable) }
    let answer = failure.answer.map { "; it said: \($0)" } ?? ""
    return TestResult(wasDelivered: false, text: "the \(kind) was not delivered: \(failure)\(answer)".printable)
  }

  private static func post(_ message: Message, with base: HTTPRequest) -> DeliveryFailure? {
    var request = base
    request.headers.append("Content-Type: application/json")
    request.body = message.json
    return request.perform().failure
  }

  private static func run(_ arguments: [String], with message: Message) -> DeliveryFailure? {
    do {
      let status = try OtherProcesses.run(
        arguments, input: Array((message.json + "\n").utf8), patience: commandPatience)
      guard let status else {
        return DeliveryFailure("\(arguments[0]) was killed, or took over \(commandPatience.spoken)")
      }
      return status == 0 ? nil : DeliveryFailure("\(arguments[0]) ended with status \(status)", kind: .aboutMessage)
    } catch {
      let hint =
        Files.exists(arguments[0]) ? "; check its rights, its #! line, and that its lines do not end in CRLF" : ""
      return DeliveryFailure("\(error)\(hint)")
    }
  }

  private static func secret(_ path: String, _ key: String) throws -> String {
    try SecretFile(path, key: "notify.\(key)", group: "petdoor-notify").lines.first ?? ""
  }

  private static func address(in path: String, _ key: String) throws -> WebAddress {
    let line = try secret(path, key)
    do { return try WebAddress(line) } catch { throw ConfigError(problems: ["notify.\(key): \(path): \(error)"]) }
  }

  private static func token(in path: String) throws -> String {
    let token = try secret(path, "token_file")
    guard !token.isEmpty, token.utf8.allSatisfy({ (0x21...0x7E).contains($0) }) else {
      throw ConfigError(problems: ["notify.token_file: \(path) must hold the token alone, with no spaces"])
    }
    return token
  }
}
