import DoorCore
import DoorProtocol
import PlainText

extension Narrator {
  /// The command has each name as the door spells it.
  public func reply(to command: RosterCommand, after before: Door) -> Reply {
    switch command {
    case .add(let name, let tag): replyToAdding(name, tag: tag, after: before)
    case .rename(let names): Reply(ok: "renamed: \(names.joined(separator: " is now called "))")
    case .remove(let name): replyToRemoving(name, after: before)
    }
  }

  private func replyToAdding(_ name: String, tag: String?, after before: Door) -> Reply {
    let wasKnown = before.rules.pets.contains { $0.name == name && !$0.isUnnamed }
    let summary =
      wasKnown
      ? "noted: \(name)'s tag is now \(tag ?? "")" : "added \(name)" + (tag.map { ", with the tag \($0)" } ?? "")
    var reply = Reply(ok: summary)
    guard let member = door.doorway.household.member(name) else { return reply }
    if door.waysIn(of: member.pet).isEmpty { reply.warn("\(name) \(Status.WayInStatus.noWay)") }
    if let old = before.rules.pets.first(where: { $0.name == name })?.tag, old != tag {
      reply.warn("\(name)'s old tag, \(old), no longer opens the door")
    }
    if rules.flap.isFitted, !wasKnown {
      let belief = member.isCertain ? "counts \(name) as \(member.place.rawValue)" : "is not sure where \(name) is"
      reply.lines.append("The door \(belief). To tell it, use pet NAME home or pet NAME out.")
    }
    return reply
  }

  private func replyToRemoving(_ name: String, after before: Door) -> Reply {
    var reply = Reply(ok: "removed \(name)")
    let member = before.doorway.household.member(name)
    let standIn = rules.pets.first { !before.rules.pets.contains($0) }
    if let standIn {
      let count = rules.pets.count.counting("pet")
      reply.warn(
        "the flap switches still count \(count), so \(standIn.name.quoted) stands in for \(name) until you add another")
    } else if rules.flap.isFitted, member?.mayBeOutside == true {
      reply.warn(
        "\(name) may be outside, and the door no longer waits for \(name), or tells you if \(name) is shut out")
    }
    if before.waysIn(of: member?.pet).contains(where: { $0.kind == .tag }) {
      reply.warn("\(name)'s tag no longer opens the door")
    }
    if before.indoor.contains(name) { reply.warn("the door no longer stays locked to keep \(name) in") }
    if rules.flap.isFitted {
      reply.lines.append("\(name)'s past is kept, and stats shows it again if you add the same name and tag.")
    }
    return reply
  }
}
