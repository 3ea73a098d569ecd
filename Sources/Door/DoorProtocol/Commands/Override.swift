import DoorConfig
import DoorCore
import PlainText
import Timekeeping

/// A command that overrides the rules, worked out for one door at one moment. The daemon and `replay` share this.
public struct Override {
  public let events: [Event]
  /// With the pet's name as the config spells it.
  public let command: Command
  /// An owner's command that has the same effect, whatever the clock and the place. Nil if there is none.
  public let plain: Command?
  /// It will end sooner than was asked, because a guest gave it.
  public let isShortened: Bool
  /// Those that may have been outside until `away` counted them as having come along.
  public private(set) var petsInDoubt: [String] = []

  /// Nil for any other command.
  public init?(_ typed: Command, by sender: Sender, on door: Door, at now: Moment) throws {
    var term = Term(setter: sender.setter)
    var isShortened = false
    func resolve(_ until: Until?) throws -> Until? {
      let asked = try door.term(until, setter: sender.setter, at: now)
      term = sender.limit(asked)
      isShortened = term.length != asked.length
      return term.length.map(Until.after)
    }
    switch typed {
    case .manual(nil, _), .digit(locks: false):
      let endsHouseRules = if case .manual(nil, nil) = typed { true } else { false }
      let endsKeepIn = endsHouseRules && sender.setter.mayEnd(whatWasSetBy: door.keepIn?.setter ?? .owner)
      let endsAway = endsHouseRules && sender.setter == .owner
      func rest(of period: Period) -> Until? { period.endsAt.map { .after(max($0 - now.uptime, .seconds(1))) } }
      // Each of these ends a lock too, and leaves in force what this command does.
      let away = (endsAway ? nil : door.away).map { Command.away(rest(of: $0.period)) }
      let keepIn = (endsKeepIn ? nil : door.keepIn).map { Command.keepIn(rest(of: $0)) }
      command = typed
      plain = sender.setter == .owner ? keepIn ?? away ?? .manual(nil, nil) : nil
      events = [.manual(nil, term)] + (endsKeepIn ? [.keepIn(nil)] : []) + (endsAway ? [.away(nil)] : [])
    case .endManual(let position):
      command = typed
      plain = sender.setter == .owner ? typed : nil
      events = [.endManual(position, by: sender.setter)]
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
    case .away(let until):
      command = typed
      plain = .away(try resolve(until))
      events = [.away(term)]
      petsInDoubt = door.doorway.household.doubtedPets.map(\.pet.name)
    case .endAway:
      command = typed
      plain = typed
      events = [.away(nil)]
    case .petCurfew(let typedName, let windows):
      let name = try door.rules.pet(called: typedName).name
      if let problem = door.rules.curfew.problem(with: windows) { throw InputError(problem) }
      command = .petCurfew(name, windows)
      plain = command
      events = [.petCurfew(pet: name, windows)]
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
