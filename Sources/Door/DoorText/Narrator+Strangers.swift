import DoorCore
import DoorProtocol

/// What a phone that is not paired is told, where the owner lets any phone in. It names no pet and no tag.
extension Narrator {
  public func replyToStranger(for status: Status) -> Reply {
    let open = ["latch", "mode", "reason", "since", "light", "temperature", "unused", "fault"]
    return Reply(
      ok: "status", fields: reply(for: status, json: false).fields.filter { open.contains($0.key) }, lines: [])
  }

  public var replyToStrangersDigit: Reply {
    var reply = Reply(ok: Mode(door.manual.position).rawValue)
    if door.manual.position == .locked, !door.petsBehindTheBolt.isEmpty { reply.warn("a pet may be outside") }
    return reply
  }
}
