import DoorCore
import DoorProtocol
import PlainText

/// Sentences about `away`, and about a pet that may have been left behind.
extension Narrator {
  /// Nil unless `away` is in force.
  var awayOutlook: String? { door.away.map { outlook(of: $0.period) } }

  var whyAway: String {
    let why = "the pets are away \(awayOutlook ?? "for now")"
    return rules.canBarWayIn ? why : "\(why), and a locked one-way catch would trap a stray"
  }

  var endOfAway: String {
    let end = door.away.flatMap { when($0.period) } ?? "with away off"
    return "goes back to the rules \(end)" + (door.readerWorks ? ", or when a known tag is read outside" : "")
  }

  func awayReply(petsInDoubt: [String]) -> Reply {
    let effect =
      rules.canBarWayIn
      ? "the door bars both ways" : "the one-way catch stays open, because it would trap a stray that came in"
    var reply = Reply(ok: "away \(awayOutlook ?? "has ended"); \(effect)")
    if let warning = shutOutWarning { reply.warn("\(warning); let it in, or if it is with you, say pet NAME home") }
    if !petsInDoubt.isEmpty {
      reply.warn(
        "the door was not sure where \(petsInDoubt.listed("or")) was, and takes your word that every pet is with you")
    }
    if !rules.canBarWayIn, door.keepIn != nil || !door.indoor.pets.isEmpty {
      reply.warn("a pet that is still indoors can go out, whatever the house rules say")
    }
    if rules.canBarWayIn, !door.readerWorks || rules.pets.isEmpty || rules.pets.contains(where: { $0.tag == nil }) {
      reply.warn(
        "a pet that was left outside cannot get in without a tag that is read, so be sure that every one is with you")
    }
    if door.isReleased { reply.warn("the release input keeps the door unlocked") }
    return reply
  }

  static func finding(of sign: Away.Sign) -> String {
    switch sign {
    case .push: "Something has pushed at the flap"
    case .repeatedVisits: "An animal keeps coming to the door"
    case .readInside(let pet): "\(pet)'s tag has been read indoors"
    }
  }

  func wording(of sign: Away.Sign) -> Wording {
    let text = "\(Self.finding(of: sign)) while the pets are away, so one may have been left behind"
    return (text, "count your pets, or ask someone to look")
  }

  func entry(forLeftBehind pet: String) -> LogEntry {
    let text = "\(pet) is at the door while the pets were meant to be away, so away has ended"
    var entry = LogEntry(.alert, text, priority: .error, alert: .leftBehind, pet: pet)
    entry.handling = Handling(
      priority: Alert.topPriority, advice: "have someone see that \(pet) gets in and is looked after")
    return entry
  }
}
