import DoorProtocol
import LinuxSystem
import PlainText
import Timekeeping

/// Who may use the door through `petdoor-web`.
extension DoorService {
  static let wrongToken: String = "this invitation is not known, or has ended; ask for a new one"

  func invite(_ invitation: Invitation, from origin: Origin) throws -> Reply {
    guard let url = settings.web.url else {
      throw InputError("the page is not served; set listen under [web], reload, and start petdoor-web")
    }
    try pairing.checkRoom(for: invitation)
    let token = Token.random()
    var phone = Phone(address: "web-\(token.hash.prefix(13))", name: invitation.name, pairedAt: runner.now.wall)
    phone.tokenHash = token.hash
    admit(phone, as: invitation)
    let text = "invited \(phone.label) as \(narrator.role(of: phone).map { "a \($0)" } ?? "an owner")"
    log.add(LogEntry(.command, "Command from \(origin.name): \(text)", priority: .notice, origin: origin.name))
    var reply = Reply(ok: text, lines: ["\(url)#\(token.text)"])
    reply.notes = [
      "\(text.capitalised). Whoever has this code or address has that access, until you forget that name."
    ]
    return reply
  }

  func logIn(_ client: any Client, with token: Token) -> Reply {
    let hash = token.hash
    let phone = store.state.phones.first { $0.tokenHash == hash }
    client.become(phone?.origin ?? .webServer)
    return phone == nil ? Reply(refused: Self.wrongToken) : Reply(ok: "token", lines: [])
  }

  func isRevoked(_ origin: Origin) -> Bool {
    origin.invitedID.map { id in !store.state.phones.contains { $0.address == id } } ?? false
  }
}
