import DoorCore
import DoorProtocol
import PlainText

/// One wording of a way in, for `pets`, `status` and `doctor`.
extension Status.WayInStatus {
  /// For a pet whose list of ways in is empty.
  public static let noWay: String = "has no way to ask in at a locked door"

  /// Such as "tag read on 29 of the last 32 ways in".
  public var text: String {
    let measured = way == .tag ? "tag read" : "seen by the outside sensor"
    let record = "\(measured) on \(announced) of \(entries == 1 ? "1 way in so far" : "the last \(entries) ways in")"
    switch state {
    case .jammed where way == .free: return "cannot come in past the entry latch, which is jammed"
    case .locked where way == .free: return "cannot come in while the door is locked by hand"
    case _ where way == .free: return "can always come in through the one-way catch"
    case .trusted where entries == 0:
      return way == .tag ? "can ask in with its tag" : "can ask in at the outside sensor"
    case .trusted: return record
    case .missedOften: return "\(record), too few to count on"
    case .missedLately: return "not \(way == .tag ? "read" : "seen") by the \(part) on the last three ways in"
    case .unproven: return "the door has yet to see the outside sensor work"
    case .failed: return "the \(part) has a fault, so the door does not count on it"
    case .jammed: return "the \(part) cannot open a jammed bolt"
    case .locked: return "the \(part) cannot open a door that is locked by hand"
    }
  }

  /// What would make the door count on it again. Nil if it does already.
  public func cure(for pet: String) -> String? {
    let afresh = "then start afresh with pet \(pet) reset"
    switch state {
    case .trusted: return nil
    case .missedOften, .missedLately:
      return way == .tag ? "check the collar and the antenna, \(afresh)" : "check where the sensor points, \(afresh)"
    case .unproven: return "walk past the outside sensor"
    case .failed: return "see what status says about the \(part)'s fault"
    case .jammed: return "free the bolt"
    case .locked: return "end the lock with auto, or give keep-in instead"
    }
  }

  private var part: String { way == .tag ? "outside reader" : "outside sensor" }
}

extension Narrator {
  /// What the owner should hear about a pet's ways in before they cost it a night.
  var wayInWarnings: [String] {
    let notLetOut = door.reasonToLock?.letsSomePetsThrough == true ? door.petsWithNoWayBack : []
    let perPet: [String] = rules.pets.flatMap { pet in
      guard !notLetOut.contains(pet) else { return [whyNotLetOut(pet)] }
      // A sensor that sees most cats hovers about the limit, which is no news while the tag works.
      let ways = door.waysIn(of: pet).filter { $0.kind == .tag || !door.hasTrustedWayIn(pet) }
      return ways.compactMap { warning(about: $0, of: pet) }
    }
    let awaitsSensor = door.petsThatMayRoam.contains { pet in
      !door.hasTrustedWayIn(pet) && door.waysIn(of: pet).contains { $0.trust == .unproven }
    }
    let unproven = "the door does not count on the outside sensor until it has seen it work; walk past it"
    return perPet + (awaitsSensor && notLetOut.isEmpty ? [unproven] : [])
  }

  func whyNotLetOut(_ pet: Pet) -> String {
    guard door.entry == nil else { return "\(pet.name) is not let out, because the entry latch cannot be opened" }
    let ways = door.waysIn(of: pet).map(Status.WayInStatus.init)
    let cause = ways.lazy.compactMap { way in way.cure(for: pet.name).map { "\(way.text); \($0)" } }.first
    return "\(pet.name) is not let out, because \(pet.name) might not get back in: "
      + (cause ?? "fit an [outside] sensor, or a reader whose antenna reads only outside")
  }

  /// What `pets` says under each name.
  func waysInLines(of pet: Pet) -> [String] {
    let ways = door.waysIn(of: pet).map { Status.WayInStatus($0).text }
    return ways.isEmpty ? [Status.WayInStatus.noWay] : ways
  }

  /// The parts whose failure has left some pet with no way in.
  var lostParts: [String] {
    let ways = door.petsThatMayRoam.filter(door.hasLostItsWaysIn).flatMap(door.waysIn)
    let parts: [(WayIn.Kind, String)] = [(.tag, "the reader"), (.sensor, "the outside sensor")]
    let failed = parts.filter { kind, _ in ways.contains { $0.kind == kind && $0.trust == .failed } }.map(\.1)
    return failed.isEmpty ? ["the bolt"] : failed
  }

  private func warning(about way: WayIn, of pet: Pet) -> String? {
    let record = "only \(way.record.announced) of the last \(way.record.entries) ways in"
    let finding: String
    switch (way.kind, way.trust) {
    case (.tag, .missedLately): finding = "\(pet.name)'s tag has not been read outside lately"
    case (.tag, .missedOften): finding = "\(pet.name)'s tag was read on \(record)"
    case (.sensor, .missedLately): finding = "the outside sensor has not seen \(pet.name) lately"
    case (.sensor, .missedOften): finding = "the outside sensor saw \(pet.name) on \(record)"
    default: return nil
    }
    return "\(finding), so the door does not count on it; \(Status.WayInStatus(way).cure(for: pet.name) ?? "")"
  }
}
