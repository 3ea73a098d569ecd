/// Who is to stay in, and who may be let out past them.
extension Door {
  /// Those that may be home, which without flap switches is all of them.
  public var indoorPetsAtHome: [Pet] {
    guard rules.flap.isFitted, !indoor.pets.isEmpty else { return indoor.pets }
    let household = doorway.household
    return indoor.pets.filter { household.member($0.name).map { $0.place == .home || !$0.isCertain } ?? true }
  }

  /// Those for which the inside reader would unlock.
  public var petsThatCanAskOut: [Pet] {
    rules.reader.hasInside ? rules.pets.filter { $0.tag != nil && !indoor.contains($0.name) } : []
  }

  public var petBeingLetOut: String? {
    guard rules.reader.hasInside, reasonToLock?.letsSomePetsThrough == true,
      !indoor.pets.contains(where: { doorway.sensors.inside.wasJustRead($0.name) })
    else { return nil }
    return doorway.sensors.inside.waiting.first
  }
}
