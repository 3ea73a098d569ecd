import DoorAlerts
import DoorClient
import DoorConfig
import DoorProtocol
import LinuxSystem
import PlainText
import Timekeeping

/// Hears the buttons in alerts through the ntfy server, and passes each press to the daemon, which decides what it does.
final class ButtonListener {
  struct Memory: Codable, Equatable, Sendable {
    /// Anyone may write to the topic, and whatever is not one of these is ignored.
    var sent: [Handling.Button] = []
    var listensUntil: WallTime?
    var lastMessage: String?
  }

  /// One line of ntfy's stream.
  private struct Line: Decodable {
    let id: String
    let event: String
    let message: String?
  }

  private(set) var memory: Memory
  private(set) var failure: DeliveryFailure?
  var onChange: () -> Void = {}
  var onOutcome: (PendingAlert) -> Void = { _ in }

  private let topic: HTTPRequest
  private let socket: String
  private let loop: EventLoop
  private var isBusy: Bool = false
  private var notBefore: Uptime = .zero
  private var requests: TokenBucket = TokenBucket(burst: 10, thenEvery: .seconds(10))
  private lazy var alarm: any Alarm = loop.makeAlarm { [unowned self] in listenIfNeeded() }

  /// Longer than the day after which an open alert is repeated, so that a late press is still answered.
  private static let listensFor: Span = .hours(25)
  private static let mostKept: Int = 30

  init(_ topic: HTTPRequest, memory: Memory?, socket: String, loop: EventLoop) {
    self.topic = topic
    self.memory = memory ?? Memory()
    self.socket = socket
    self.loop = loop
  }

  func expect(_ buttons: [Handling.Button]) {
    guard !buttons.isEmpty else { return }
    memory.sent = (memory.sent.filter { !buttons.contains($0) } + buttons).suffix(Self.mostKept)
    memory.listensUntil = .now + Self.listensFor
    listenIfNeeded()
  }

  func listenIfNeeded() {
    guard !isBusy else { return }
    guard memory.listensUntil.map({ .now < $0 }) == true else {
      failure = nil
      return
    }
    guard loop.now >= notBefore else { return alarm.set(notBefore) }
    // A flood on the topic must not use up the requests that ntfy allows this address, which alerts need too.
    guard requests.take(at: loop.now) else { return alarm.set(loop.now + .seconds(10)) }
    var request = topic
    guard let address = try? WebAddress("\(topic.address.whole)since=\(memory.lastMessage ?? "all")") else { return }
    request.address = address
    // ntfy's signs of life come every 45 s, so this also asks afresh about every quarter of an hour.
    request.isEnough = { bytes in
      let lines = Self.lines(in: bytes)
      return bytes.last == 0x0A && (lines.contains { $0.event == "message" } || lines.count > 20)
    }
    isBusy = true
    loop.runAside(name: "buttons", { [request] in request.perform() }, then: take)
  }

  private func take(_ response: HTTPRequest.Response) {
    let lines = Self.lines(in: response.body)
    let wasHeard = !lines.isEmpty
    failure = wasHeard ? nil : response.failure ?? DeliveryFailure("\(topic.address.host) does not answer as ntfy does")
    notBefore = loop.now + (wasHeard ? .zero : failure?.kind == .login ? .minutes(5) : .seconds(10))
    let messages = lines.filter { $0.event == "message" }
    let pressed = messages.compactMap { line in memory.sent.first { $0.code == line.message } }
    let last = messages.last { $0.id.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber) } }?.id
    memory.lastMessage = last ?? memory.lastMessage
    let pressAll: @Sendable () -> [String] = { [socket] in pressed.map { Self.press($0, at: socket) } }
    loop.runAside(name: "press", pressAll) { [self] outcomes in
      isBusy = false
      for text in outcomes {
        var entry = LogEntry(.command, text)
        entry.handling = Handling(priority: 4)
        onOutcome(PendingAlert(entry, at: .now, in: .system))
      }
      listenIfNeeded()
      onChange()
    }
  }

  /// It blocks. Returns what to tell the owner.
  private static func press(_ button: Handling.Button, at socket: String) -> String {
    do {
      return try ControlClient(path: socket).expect("alerts press \(button.code)").joined(separator: ". ")
    } catch is Unreachable {
      return "You pressed \(button.label.quoted), but the door's controller does not answer, so go to the door"
    } catch {
      return "You pressed \(button.label.quoted). \("\(error)".capitalised)"
    }
  }

  private static func lines(in bytes: [UInt8]) -> [Line] {
    bytes.split(separator: 0x0A).compactMap { try? JSON.decode(Line.self, from: String(decoding: $0, as: UTF8.self)) }
  }
}
