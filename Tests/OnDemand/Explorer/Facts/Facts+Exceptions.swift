/// The stated reasons for which the way out may be open against keep-in or an indoor pet.
extension Facts {
  /// Keep-in or an indoor pet calls for locking, and nothing but a request to come in could excuse an open door.
  var houseRuleSurelyLocks: Bool {
    guard orders.manual != .unlocked, !orders.isReleased else { return false }
    // Only an owner's keep-in holds against frost, and against a guest's word that a cat is out.
    let mayGiveWay =
      house.isTwoWay && (!census.saidOut.isEmpty || (sky.mayCountAsHarsh && !census.possiblyCounted.isEmpty))
    let keepsIn = orders.ownerKeepsIn || (orders.keepsIn && !mayGiveWay)
    return (keepsIn || (indoorPetSurelyMayBeHome && !mayLetOut)) && !mayWaitOpen
  }

  var indoorPetSurelyMayBeHome: Bool { orders.indoor.contains { !house.hasFlap || census.surelyMayBeHome($0) } }

  var mayLetIn: Bool {
    guard house.isTwoWay, doorstep.anyonePossiblyAsks else { return false }
    if doorstep.possiblyAsks(.sensor), !ways.isSurelySelective { return true }
    return house.cats.contains { cat in
      doorstep.possiblyAsks(.tag(cat)) && (!house.ignoresTagsAtHome || census.possiblyCounted.contains(cat))
    }
  }

  /// Without flap switches any of these may be outside.
  var catsToWaitFor: [Cat] {
    let indoor = orders.indoor
    return indoor.count == house.cats.count ? house.cats : house.cats.filter { !indoor.contains($0) }
  }

  private var mayWaitOpen: Bool {
    guard house.isTwoWay else { return false }
    if house.hasFlap { return census.possiblyCounted.contains { bolt.maySeemJammed || ways.trust($0) != .sure } }
    return catsToWaitFor.contains { cat in
      let hasLostAWay = ways.sensorIsPossiblySilent || (ways.hasTagWay(cat) && ways.readerIsPossiblyDown)
      return bolt.maySeemJammed || (hasLostAWay && ways.trust(cat) != .sure)
    }
  }

  private var mayLetOut: Bool {
    guard house.hasInsideReader else { return false }
    return house.cats.contains { cat in
      // A tag that opens nothing for a cat which is wrongly counted as home is no sure way back.
      let wayBack = house.ignoresTagsAtHome ? ways.sensorTrust(cat) : ways.trust(cat)
      return hallway.possiblyAsksOut(cat, indoor: orders.indoor) && (!house.isTwoWay || wayBack != .lost)
    }
  }
}
