import DoorCore
import Timekeeping

/// A command that overrides the rules, worked out for one door at one moment. The daemon and `replay` share this.
public struct Override {
  public let events: [Event]
  /// With the pet's name as the config spells it.
  public let command: Command
  /// A command that has the same effect whoever gives it, and whatever the clock and the place.
  public let plain: Command
  /// It will end sooner than was asked, because a guest gave it.
  public let isShortened: Bool

  /// Nil for any other command.
  public init?(_ typed: Command, by setter: Setter, on door: Door, at now: Moment) throws {
    var term = Term()
    var isShortened = false
    func resolve(_ until: Until?) throws -> Until? {
      term = try door.term(until, setter: setter, at: now)
      isShortened = try term.length != door.term(until, setter: .owner, at: now).length
      return term.length.map(Until.after)
    }
    switch typed {
    case .manual(nil, _), .digit(locks: false):
      let isOwners = setter.isGuest && door.keepIn?.setter.isGuest == false
      let kept = typed == .digit(locks: false) || isOwners ? door.keepIn : nil
      command = typed
      plain = kept.map { .keepIn($0.endsAt.map { .after(max($0 - now.uptime, .seconds(1))) }) } ?? .manual(nil, nil)
      events = [.manual(nil, term)] + (kept == nil ? [.keepIn(nil)] : [])
    case .digit:
      command = typed
      plain = .manual(.locked, try resolve(nil))
      events = [.manual(.locked, term)]
    case .manual(let position, let until):
      command = typed
      plain = .manual(position, try resolve(until))
      events = [.manual(position, term)]
    case .keepIn(let until):
      command = typed
      plain = .keepIn(try resolve(until))
      events = [.keepIn(term)]
    case .endKeepIn:
      command = typed
      plain = typed
      events = [.keepIn(nil)]
    case .indoor(let typedName, let until):
      let name = try door.rules.pet(called: typedName).name
      command = .indoor(name, until)
      plain = .indoor(name, try resolve(until))
      events = [.indoor(pet: name, term)]
    case .outdoor(let typedName):
      let name = try door.rules.pet(called: typedName).name
      command = .outdoor(name)
      plain = command
      events = [.indoor(pet: name, nil)]
    default: return nil
    }
    self.isShortened = isShortened
  }
}
