import Timekeeping

/// Who is to stay in, and who may be let out past them.
extension Door {
  /// Those that may be home, which without flap switches is all of them.
  public var indoorPetsAtHome: [Pet] {
    guard rules.flap.isFitted, !indoor.pets.isEmpty else { return indoor.pets }
    let household = doorway.household
    return indoor.pets.filter { household.member($0.name).map { $0.place == .home || !$0.isCertain } ?? true }
  }

  /// Those for which the inside reader would unlock.
  public var petsThatCanAskOut: [Pet] { petsKnownInside.filter(hasTrustedWayIn) }

  /// Those that would be let out if they could be relied on to get home. Otherwise the door would either shut them out,
  /// or stand open for them while an indoor pet leaves.
  public var petsWithNoWayBack: [Pet] { petsKnownInside.filter { !hasTrustedWayIn($0) } }

  public var petBeingLetOut: String? {
    let inside = doorway.sensors.inside
    guard inside.hasVisitors, reasonToLock?.letsSomePetsThrough == true else { return nil }
    // Only a read from after an indoor pet had left the antenna shows that this pet is waiting there alone.
    let lastIndoorRead: Uptime? = indoor.pets.compactMap { inside.lastRead[$0.name] }.max()
    let clearSince = lastIndoorRead.map { $0 + rules.reader.tagTime }
    return inside.waiting.first { name in
      guard let read = inside.lastRead[name], read >= clearSince ?? read else { return false }
      return petsThatCanAskOut.contains { $0.name == name }
    }
  }

  private var petsKnownInside: [Pet] {
    rules.reader.hasInside ? rules.pets.filter { $0.tag != nil && !indoor.contains($0.name) } : []
  }
}
