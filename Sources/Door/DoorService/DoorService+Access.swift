import DoorProtocol
import DoorText
import LinuxSystem
import PlainText
import Timekeeping

/// Lets phones in, and sends them away when their access ends.
extension DoorService {
  static let accessHasEnded: String = "this invitation is not known, or has ended; ask for a new one"

  func admit(_ proof: Phone.Proof, called name: String?, as invitation: Invitation) -> Phone {
    let phone = Phone(proof, name: name, since: runner.now.wall, isGuest: invitation.isGuest)
    access.admit(phone, for: invitation.term(from: runner.now), at: runner.now)
    refresh()
    return phone
  }

  func invite(_ typed: Invitation, from origin: Origin) throws -> Reply {
    let invitation = try typed.settled(on: runner.door, at: runner.now)
    guard let url = settings.web.url else {
      throw InputError("the page is not served; set listen under [web], reload, and start petdoor-web")
    }
    try access.checkRoom(for: invitation)
    let token = Token.random()
    let phone = admit(.token(hash: token.hash), called: invitation.name, as: invitation)
    let text = "invited \(phone.label) as \(narrator.role(of: phone, in: access).map { "a \($0)" } ?? "an owner")"
    log.add(LogEntry(.command, "Command from \(origin.name): \(text)", priority: .notice, origin: origin.name))
    var reply = Reply(ok: text, lines: ["\(url)#\(token.text)"])
    reply.notes =
      ["\(text.capitalised). Whoever has this code or address has that access, until you forget that name."]
      + settings.web.firstVisit
    return reply
  }

  func logIn(_ client: any Client, with token: Token) -> Reply {
    let phone = access.phone(with: .token(hash: token.hash))
    client.become(phone.map(Origin.phone) ?? .webServer)
    guard let phone else { return Reply(refused: Self.accessHasEnded) }
    webClients.append((client, phone.id))
    return Reply(ok: "token", lines: [])
  }

  /// By name or id; nil forgets all.
  func forget(_ typed: String?, from origin: Origin) throws -> Reply {
    let gone = try typed.map { [try access.phone(meantBy: $0)] } ?? access.phones
    access.forget(gone)
    sendAway(gone)
    runner.tell(all: gone.map { .guestLeft(id: $0.id) }) {
      logChange(.forget(typed == nil ? nil : gone.first?.label), from: origin, tracedAs: nil)
    }
    var reply = Reply(ok: gone.isEmpty ? "no phone was paired" : "forgot \(gone.map(\.label).joined(separator: ", "))")
    if accessWarning == Status.noPhoneIsPaired, !gone.allSatisfy(\.isInvited) { reply.warn(Status.noPhoneIsPaired) }
    return reply
  }

  func dropGuestsWhoseTimeIsUp(at now: Moment) {
    let gone = access.advance(to: now)
    guard !gone.isEmpty else { return }
    sendAway(gone)
    for phone in gone {
      runner.tellSoon(.guestLeft(id: phone.id))
      log.add(LogEntry(.bluetooth, "Guest access has ended for \(phone.label)", priority: .notice, origin: "timer"))
    }
  }

  /// Ends their connections, and with those any download or `watch`.
  private func sendAway(_ phones: [Phone]) {
    output(.phonesForgotten(phones.compactMap(\.address)))
    for (client, id) in webClients where phones.contains(where: { $0.id == id }) {
      watchers.remove(client)
      client.dismiss(because: Self.accessHasEnded)
    }
  }
}
