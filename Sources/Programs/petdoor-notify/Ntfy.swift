import DoorAlerts
import DoorClient
import DoorConfig
import DoorProtocol
import PlainText

/// Publishes to an ntfy topic, with a title, a link to the page and buttons.
struct Ntfy: Sendable {
  private struct Action: Encodable {
    let action: String = "http"
    let label: String
    let url: String
    let body: String
    let clear: Bool = true
  }

  /// Nil without `notify.buttons`.
  private(set) var buttonTopic: HTTPRequest?
  private let topic: HTTPRequest
  private let doorName: String
  private let page: String?
  /// The same topic as a phone must be given it, with no password or token.
  private var buttonURL: String = ""

  private static let suffix: String = "-buttons"
  private static let longestTopic: Int = 64

  init(topic: HTTPRequest, settings: Settings) throws {
    self.topic = topic
    doorName = settings.bluetooth.name
    page = settings.web.url
    guard settings.notify.hasButtons else { return }
    let place = topic.address.whole.prefix { $0 != "?" && $0 != "#" }
    let login = topic.address.whole.dropFirst(place.count).split { "?&#".contains($0) }.filter { $0.hasPrefix("auth=") }
    // That is the scheme, the server, any folders, and the topic.
    var parts = place.split(separator: "/").map(String.init)
    guard parts.count >= 3, let name = parts.popLast() else {
      throw ConfigError(problems: ["notify.buttons: the url must end in an ntfy topic"])
    }
    let buttonName: String = name.prefix(Self.longestTopic - Self.suffix.count) + Self.suffix
    let path = (Array(parts.dropFirst(2)) + [buttonName]).joined(separator: "/")
    buttonURL = "\(parts[0])//\(topic.address.host)/\(path)"
    buttonTopic = topic
    buttonTopic?.address = try WebAddress("\(parts[0])//\(parts[1])/\(path)/json?" + login.map { "\($0)&" }.joined())
  }

  /// It blocks. The headers begin with X-, because a proxy may set a `Priority` of its own.
  func publish(_ message: Message) -> DeliveryFailure? {
    var request = topic
    request.body = message.sentence
    request.headers += [
      "Content-Type: text/plain; charset=utf-8", "X-Title: \(doorName): \(message.headline)",
      "X-Priority: \(message.priority)", "X-Tags: \(message.name)",
    ]
    if let page { request.headers.append("X-Click: \(withOwnAddress(page))") }
    if buttonTopic != nil, !message.buttons.isEmpty {
      let actions = message.buttons.map { Action(label: $0.label, url: buttonURL, body: $0.code) }
      request.headers.append("X-Actions: \(Self.forHeader(JSON.text(actions)))")
    }
    let response = request.perform()
    guard response.failure == nil, response.isWebPage else { return response.failure }
    return DeliveryFailure(
      "\(topic.address.host) answers with a web page, as a login in front of ntfy does; exempt the Pi from it")
  }

  /// A label has a pet's name in it, and ntfy decodes anything in a header that looks like `=?UTF-8?`.
  private static func forHeader(_ json: String) -> String {
    json.utf16.map { unit in
      (0x20..<0x7F).contains(unit) && unit != 0x3D
        ? String(Unicode.Scalar(UInt8(unit))) : "\\u\(unit.zeroPadded(to: 4, radix: 16))"
    }.joined()
  }
}
