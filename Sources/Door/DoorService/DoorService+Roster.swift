import DoorConfig
import DoorCore
import DoorProtocol
import DoorText
import PlainText

/// `pets add`, `pets rename` and `pets remove`.
extension DoorService {
  func changeRoster(_ typed: RosterCommand, from origin: Origin) throws -> Reply {
    let before = narrator
    var changed = configuration
    let command: RosterCommand
    switch typed {
    case .add(let name, let typedTag):
      let tag = typedTag == RosterCommand.newestTag ? try newestUnknownTag() : typedTag
      try changed.addPet(name.unquoted, tag: tag)
      command = .add(try changed.settings.rules.pet(called: ConfigFile.petName(name.unquoted)).name, tag: tag)
    case .rename(let words):
      let (pet, newName) = try settings.rules.renaming(words)
      try changed.rename(pet, to: newName)
      command = .rename([pet.name, try ConfigFile.petName(newName)])
    case .remove(let name):
      let pet = try settings.rules.pet(called: name)
      try changed.remove(pet)
      command = .remove(pet.name)
    }
    // A trace needs no row for it, because the state that is recorded next has the change.
    logChange(.roster(command), from: origin, tracedAs: nil)
    apply(changed)
    return narrator.reply(to: command, after: before.door)
  }

  private func newestUnknownTag() throws -> String {
    guard let sighting = runner.door.doorway.sensors.tags.unknown.last else {
      throw InputError("no unknown tag has been read; hold the pet's tag to the reader, and try again")
    }
    return sighting.tag
  }
}
