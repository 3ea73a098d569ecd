import DoorProtocol
import HTTPServer
import LinuxSystem
import PlainText
import QRCode
import Timekeeping

/// Everything under /api. The daemon judges each token and each command; this only carries them.
final class API {
  private let loop: EventLoop
  private let journal: Journal
  private let queue: CallQueue
  /// A download takes as long as its phone likes, so none may stand in the way of a command.
  private let downloads: CallQueue
  private let streams: EventStreams
  private var wrongTokens: WrongTokens = WrongTokens()
  /// By address, the one request that is waiting out its penalty.
  private var penalties: [String: any Alarm] = [:]
  private var complaints: TokenBucket = TokenBucket(burst: 3, thenEvery: .minutes(10))

  private static let methods: [String: String] = [
    "/api/status": "GET", "/api/events": "GET", "/api/command": "POST", "/api/qr": "POST",
  ]
  private static let penalty: Span = .milliseconds(200)
  /// The daemon waits for up to 25 s to hear whether a test alert was delivered.
  private static let patienceForTestAlert: Span = .seconds(30)

  init(socket: String, loop: EventLoop, journal: Journal) {
    self.loop = loop
    self.journal = journal
    queue = CallQueue(socket: socket)
    downloads = CallQueue(socket: socket, mostForOneToken: CallQueue.mostAtOnce / 2)
    streams = EventStreams(queue: queue, loop: loop)
  }

  func handle(_ exchange: Exchange) {
    let words = exchange.header("Authorization")?.words ?? []
    guard words.count == 2, words[0].lowercased() == "bearer" else { return askForToken(exchange) }
    let token = Token(shown: words[1])
    guard token.isWellFormed else { return refuse(token, of: exchange) }
    let address = exchange.address
    guard wrongTokens.isOverLimit(address, at: loop.now), !wrongTokens.wasRight(token) else {
      return serve(exchange, with: token)
    }
    guard penalties[address] == nil else { return slowDown(exchange) }
    penalties[address] = loop.makeAlarm { [self] in
      penalties[address] = nil
      serve(exchange, with: token)
    }
    penalties[address]?.set(loop.now + Self.penalty)
  }

  private func serve(_ exchange: Exchange, with token: Token) {
    let request = Self.command(for: exchange)
    let line = try? request.get()
    let command = line.flatMap { try? Command($0) }
    let call = DoorCall(token: token, command: line, loop: loop)
    let answer = CommandAnswer(to: exchange, call: call)
    exchange.onClose = call.cancel
    call.onLine = answer.add
    call.onAdmitted = { [self] in
      wrongTokens.noteRight(token)
      exchange.isTrusted = true
      if case .failure(let mistake) = request { return exchange.respond(mistake.status, mistake.text) }
      if command == .testAlerts { call.patience = Self.patienceForTestAlert }
      if exchange.path == "/api/qr" { Self.answerWithQRCode(exchange) }
      if exchange.path == "/api/events" { streams.add(exchange, call: call, token: token) }
    }
    call.onEnd = { [self] ending in
      switch ending {
      case .wrongToken: refuse(token, of: exchange)
      case .unreachable: answer.breakOff()
      case .answered(let status): answer.finish(status)
      }
    }
    let isSlow = command?.verb == .history || command?.verb == .stats || command == .testAlerts
    (isSlow ? downloads : queue).add(call, isUrgent: wrongTokens.wasRight(token))
  }

  /// A line for each row of the code, with 1 for a dark square and 0 for a light one.
  private static func answerWithQRCode(_ exchange: Exchange) {
    guard !exchange.body.isEmpty, let code = QRCode(String(decoding: exchange.body, as: UTF8.self)) else {
      return exchange.respond(400, "give the text of the code as the body")
    }
    let rows = (0..<code.size).map { y in String((0..<code.size).map { x in code.isDark(x, y) ? "1" : "0" }) }
    exchange.respond(200, rows.joined(separator: "\n"))
  }

  private struct Mistake: Error {
    let status: Int
    let text: String
  }

  /// Nil for a request that needs the daemon only to check its token.
  private static func command(for exchange: Exchange) -> Result<String?, Mistake> {
    guard let method = methods[exchange.path] else {
      return .failure(Mistake(status: 404, text: "there is no such request"))
    }
    guard method == exchange.method else { return .failure(Mistake(status: 405, text: "use \(method)")) }
    guard exchange.path != "/api/qr" else { return .success(nil) }
    guard method == "POST" else { return .success(exchange.path == "/api/status" ? "status --json" : "watch --json") }
    let line = String(decoding: exchange.body, as: UTF8.self).trimmed
    guard !line.hasControlCharacters else {
      return .failure(Mistake(status: 400, text: "give one command, on one line"))
    }
    guard (try? Command(line))?.verb != .watch else {
      return .failure(Mistake(status: 400, text: "use GET /api/events"))
    }
    return .success(line)
  }

  private func refuse(_ token: Token, of exchange: Exchange) {
    if complaints.take(at: loop.now) {
      journal.write(
        "A wrong or ended token came from \(exchange.address)", priority: LogEntry.Priority.warning.rawValue)
    }
    if wrongTokens.noteWrong(token, from: exchange.address, at: loop.now) {
      askForToken(exchange)
    } else {
      slowDown(exchange)
    }
  }

  private func askForToken(_ exchange: Exchange) {
    exchange.respond(
      401, "this needs the token of an invitation; run petdoorctl invite NAME", headers: ["WWW-Authenticate": "Bearer"])
  }

  private func slowDown(_ exchange: Exchange) {
    exchange.respond(429, "too many wrong tokens", headers: ["Retry-After": "3"])
  }
}
