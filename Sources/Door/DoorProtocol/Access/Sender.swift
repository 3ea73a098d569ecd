import DoorCore
import Timekeeping

/// The origin of a command, with all that `Access` knows of it.
public struct Sender: Sendable {
  public let origin: Origin
  public let role: Role
  /// On whose word an override of theirs holds.
  public let setter: Setter
  /// Nothing that they set lasts longer.
  public private(set) var longestTerm: Span?
  /// They may see nothing that happened before this.
  public private(set) var historyBegins: WallTime?

  /// For a trace, whose commands are an owner's.
  public static let owner: Sender = Sender(.user("owner"), as: .user)
  private static let guestsLongestTerm: Span = .days(1)

  init(_ origin: Origin, as role: Role) {
    self.origin = origin
    self.role = role
    setter = role == .bridge ? .mqtt : role == .stranger ? .stranger : .owner
  }

  init(guest: Phone, timeLeft: Span?) {
    origin = .phone(guest)
    role = .guest
    setter = .guest(id: guest.id)
    longestTerm = min(timeLeft ?? Self.guestsLongestTerm, Self.guestsLongestTerm)
    historyBegins = guest.since
  }

  /// Only an owner bars the way home. So a `lock` from a guest or from MQTT is a keep-in, and what would undo a lock
  /// ends that.
  public func meaning(of command: Command, on door: Door) -> Command {
    guard role == .guest || role == .bridge else { return command }
    if case .manual(.locked, let until) = command { return .keepIn(until) }
    if case .digit(let locks) = command { return locks ? .keepIn(nil) : .manual(nil, nil) }
    if case .endManual(let position) = command { return position == .locked ? .endKeepIn : command }
    return command.verb == .unlock && role == .bridge && door.keepIn?.setter == .mqtt ? .endKeepIn : command
  }

  /// The term as it will really be.
  func limit(_ term: Term) -> Term {
    guard let longestTerm, term.length.map({ $0 <= longestTerm }) != true else { return term }
    return Term(length: longestTerm, setter: term.setter)
  }
}
