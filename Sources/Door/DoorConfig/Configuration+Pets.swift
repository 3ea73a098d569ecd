import DoorCore
import PlainText

/// Pets that are added, renamed and removed by command. As with `set`, the file wins again once it is edited.
extension Configuration {
  /// For a pet that the door has already, this gives it that tag.
  public mutating func addPet(_ typed: String, tag: String?) throws {
    let name = try ConfigFile.petName(typed)
    let known = settings.namedPets.first { $0.name.lowercased() == name.lowercased() }
    guard known == nil || tag != nil else { throw InputError(ConfigFile.nameIsTaken(name)) }
    guard known != nil || settings.namedPets.count < ConfigFile.mostPets else {
      throw InputError("there may be at most \(ConfigFile.mostPets) pets")
    }
    if let tag { try check(tag, isFreeFor: known?.name) }
    change(known?.name) { _ in PetIdentity(name: known?.name ?? name, tag: tag) }
  }

  public mutating func rename(_ pet: Pet, to typed: String) throws {
    guard !pet.isUnnamed else { throw InputError("\(pet.name) has no name yet; give it one with pets add NAME") }
    let name = try ConfigFile.petName(typed)
    if settings.rules.pets.contains(where: { $0.name != pet.name && $0.name.lowercased() == name.lowercased() }) {
      throw InputError(ConfigFile.nameIsTaken(name))
    }
    change(pet.name) { PetIdentity(name: name, tag: $0?.tag) }
  }

  public mutating func remove(_ pet: Pet) throws {
    guard !pet.isUnnamed else {
      throw InputError(
        "\(pet.name) stands for a pet that flap.pets counts, which can be changed only in the config file")
    }
    change(pet.name) { _ in nil }
  }

  /// For a replay, which must know the pets that the recorded door had been given by command.
  public mutating func follow(_ changes: [PetChange]) {
    guard changes != petChanges else { return }
    var dropped: [String] = []
    adopt(changes, dropped: &dropped)
    _ = rebuild()
  }

  /// Takes those changes that still fit the file, and explains each of the others.
  mutating func adopt(_ changes: [PetChange], dropped: inout [String]) {
    let inFile = file.settings.namedPets.map(PetIdentity.init)
    var unclaimed = inFile.filter { pet in !changes.contains { $0.inFile == pet } }
    petChanges = changes.compactMap { change in
      if let before = change.inFile, inFile.contains(before) { return change }
      let known = [change.inFile, change.now].compactMap { $0 }
      guard
        let index = unclaimed.firstIndex(where: { pet in known.contains { $0.hasName(of: pet) || $0.hasTag(of: pet) } })
      else { return change.inFile == nil ? change : nil }
      let merged = change.following(unclaimed.remove(at: index))
      if merged.now != change.now, let pet = merged.now {
        let tag = pet.tag.map { "the tag \($0)" } ?? "no tag"
        dropped.append("\(known[known.count - 1].name) was edited in the file, and is now \(pet.name), with \(tag)")
      }
      return merged.now == merged.inFile ? nil : merged
    }
    // Undoing one change brings back a pet of the file, which may clash with the next.
    while let index = petChanges.firstIndex(where: clashesWithFile), let pet = petChanges.remove(at: index).now {
      dropped.append(
        "the file has a pet with \(pet.name)'s name or tag, which replaces the one that was set by command")
    }
  }

  /// The file's pets with the changes on top.
  var changedPets: [Pet] {
    let reader = file.settings.wiring.reader
    func apply(_ identity: PetIdentity, to pet: Pet) -> Pet {
      var changed = pet
      changed.name = identity.name
      // A pet must not be forgotten because the reader has been changed for one of another kind.
      changed.tag = identity.tag.flatMap { reader.devices.isEmpty || reader.format.carries($0) ? $0 : nil }
      return changed
    }
    let kept = file.settings.namedPets.compactMap { pet -> Pet? in
      guard let change = petChanges.first(where: { $0.inFile == PetIdentity(pet) }) else { return pet }
      return change.now.map { apply($0, to: pet) }
    }
    return kept + petChanges.filter { $0.inFile == nil }.compactMap(\.now).map { apply($0, to: Pet(name: $0.name)) }
  }

  private func clashesWithFile(_ change: PetChange) -> Bool {
    guard let now = change.now else { return false }
    return file.settings.namedPets.map(PetIdentity.init).contains { other in
      !petChanges.contains { $0.inFile == other } && (other.hasName(of: now) || other.hasTag(of: now))
    }
  }

  private func check(_ tag: String, isFreeFor name: String?) throws {
    guard !Tag.isNoise(tag) else { throw InputError("\(tag) is what a reader sends by mistake, and no real tag") }
    var tried = settings
    tried.namedPets = settings.namedPets.filter { $0.name != name } + [Pet(name: name ?? "", tag: tag)]
    if let problem = tried.unusableTags.first { throw InputError(problem.text) }
  }

  /// `name` is the pet's present one, or nil for a new pet.
  private mutating func change(_ name: String?, to make: (PetIdentity?) -> PetIdentity?) {
    if let name, let index = petChanges.firstIndex(where: { $0.now?.name == name }) {
      petChanges[index].now = make(petChanges[index].now)
    } else {
      let inFile = file.settings.namedPets.first { $0.name == name }.map(PetIdentity.init)
      let now = make(inFile)
      // A pet of the file that is added again gets its other settings back.
      let removed = petChanges.firstIndex {
        name == nil && $0.now == nil && $0.inFile?.name.lowercased() == now?.name.lowercased()
      }
      if let removed { petChanges[removed].now = now } else { petChanges.append(PetChange(inFile: inFile, now: now)) }
    }
    petChanges.removeAll { $0.inFile == $0.now }
    _ = rebuild()
  }
}

extension PetChange {
  /// After the file's pet has been edited. The file wins for the name or the tag, whichever was edited there.
  fileprivate func following(_ edited: PetIdentity) -> PetChange {
    guard let now else { return PetChange(inFile: edited, now: edited) }
    let name = edited.name == inFile?.name ? now.name : edited.name
    return PetChange(
      inFile: edited, now: PetIdentity(name: name, tag: edited.tag == inFile?.tag ? now.tag : edited.tag))
  }
}
