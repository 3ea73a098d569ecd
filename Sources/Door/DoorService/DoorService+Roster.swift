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
    var news: [Event] = []
    switch typed {
    case .add(let name, let typedTag):
      let tag = typedTag == RosterCommand.newestTag ? try newestUnknownTag() : typedTag
      try changed.addPet(name.unquoted, tag: tag)
      if typedTag == RosterCommand.newestTag { lastNamedRead = runner.door.doorway.sensors.tags.unknown.last?.at }
      command = .add(try changed.settings.rules.pet(called: ConfigFile.petName(name.unquoted)).name, tag: tag)
    case .rename(let words):
      let (pet, newName) = try settings.rules.renaming(words)
      try changed.rename(pet, to: newName)
      command = .rename([pet.name, try ConfigFile.petName(newName)])
    case .remove(let name):
      let pet = try settings.rules.pet(called: name)
      try changed.remove(pet)
      command = .remove(pet.name)
      // The door would take an unnamed pet that fills the gap for this one under a new name.
      let standIns = changed.settings.rules.pets.filter { !settings.rules.pets.contains($0) }
      news = standIns.flatMap { [.indoor(pet: $0.name, nil), .petCurfew(pet: $0.name, [])] }
    }
    // A trace needs no row for it, because the state that is recorded next has the change.
    logChange(.roster(command), from: origin, tracedAs: nil)
    apply(changed, with: news)
    return narrator.reply(to: command, after: before.door)
  }

  private func newestUnknownTag() throws -> String {
    // A command that is repeated must not give the pet an older stranger's tag.
    guard let sighting = runner.door.doorway.sensors.tags.unknown.last, sighting.at > lastNamedRead ?? .zero else {
      throw InputError("no unknown tag has been read lately; hold the pet's tag to the reader, and try again")
    }
    return sighting.tag
  }
}
