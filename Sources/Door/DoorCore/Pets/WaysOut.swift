import Timekeeping

extension Rules {
  /// A coil that reads through the door ignores a pet that the flap switches have miscounted. With an indoor pet the
  /// door is never open to put that right, so a pet that went out would be left there.
  public func isWayBack(_ way: WayIn.Kind, past indoorPets: some Collection) -> Bool {
    way != .tag || entryLatch != nil || reader.side == .outside || !flap.isFitted || indoorPets.isEmpty
  }
}

/// Who is to stay in, and who may be let out past them.
extension Door {
  /// Those that may be home, which without flap switches is all of them.
  public var indoorPetsAtHome: [Pet] {
    guard rules.flap.isFitted, !indoor.pets.isEmpty else { return indoor.pets }
    let household = doorway.household
    return indoor.pets.filter {
      household.member($0.name).map { $0.place == .home || !$0.isCertain || $0.isOutByHearsay } ?? true
    }
  }

  /// Those for which the inside reader would unlock.
  public var petsThatCanAskOut: [Pet] { petsKnownInside.filter(hasWayBack) }

  /// Those that would be let out if they could be relied on to get home. Otherwise the door would either shut them out,
  /// or stand open for them while an indoor pet leaves.
  public var petsWithNoWayBack: [Pet] { petsKnownInside.filter { !hasWayBack($0) } }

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

  /// A jam is no reason to keep a pet in: if the bolt opens for it, the jam is over.
  private func hasWayBack(_ pet: Pet) -> Bool {
    // An entry latch that works waits open for any pet that cannot ask in.
    if let other = entry?.latch { return other.position == .unlocked || !(other.isJammed || other.actuator == .failed) }
    return waysIn(of: pet).contains {
      ($0.isSound || $0.trust == .jammed) && rules.isWayBack($0.kind, past: indoor.pets)
    }
  }

  private var petsKnownInside: [Pet] {
    rules.reader.hasInside ? rules.pets.filter { $0.tag != nil && !indoor.contains($0.name) } : []
  }
}
