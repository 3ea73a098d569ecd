import DoorProtocol
import HTTPServer

/// Turns the daemon's lines into the answer to a request. A long one is streamed, no faster than the client takes it.
final class CommandAnswer {
  private let exchange: Exchange
  private let call: DoorCall
  /// The page asks for the keys and values that it also gets over Bluetooth.
  private let wantsFields: Bool
  private var text: [UInt8] = []
  private var notes: [String] = []
  private var fields: [Field] = []

  static let fieldsType: String = "application/vnd.petdoor.fields+json"
  private static let mostHeld: Int = 32 * 1024

  init(to exchange: Exchange, call: DoorCall) {
    self.exchange = exchange
    self.call = call
    wantsFields = exchange.header("Accept") == Self.fieldsType
  }

  func add(_ line: ControlLine) {
    switch line {
    case .output(let line): if !wantsFields { text += (line + "\n").utf8 }
    case .note(let note): notes.append(note)
    case .field(let field): fields.append(field)
    case .end: break
    }
    guard text.count > Self.mostHeld else { return }
    exchange.beginStream(type: Exchange.plainText)
    exchange.write(text)
    text = []
    call.pause(true)
    exchange.onDrained = { [call] in call.pause(false) }
  }

  func finish(_ outcome: ExitStatus) {
    guard !exchange.isAnswered else {
      exchange.write(text)
      return exchange.endStream(isWhole: outcome == .done)
    }
    let status = outcome == .done ? 200 : fields.contains { $0.key == "forbidden" } ? 403 : 400
    if wantsFields { return exchange.respond(status, type: Self.fieldsType, Array(JSON.text(fields).utf8)) }
    guard outcome == .done else { return exchange.respond(status, notes.joined(separator: "\n")) }
    exchange.respond(status, type: exchange.path == "/api/status" ? "application/json" : Exchange.plainText, text)
  }

  func breakOff() {
    exchange.respond(503, "the door cannot be reached")
    exchange.endStream(isWhole: false)
  }
}
