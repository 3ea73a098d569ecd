import DoorCore
import DoorProtocol
import PlainText

/// One wording of a way in, for `pets`, `status` and `doctor`.
extension Status.WayInStatus {
  /// Such as "tag read on 29 of the last 32 ways in".
  public var text: String {
    let subject = way == .tag ? "tag" : "outside sensor"
    let measured = way == .tag ? "tag read" : "seen by the outside sensor"
    let record = "\(measured) on \(announced) of the last \(entries) way\(entries == 1 ? "" : "s") in"
    switch state {
    case _ where way == .free: return "can always come in through the one-way catch"
    case .trusted where entries == 0:
      return way == .tag ? "can ask in with its tag" : "can ask in at the outside sensor"
    case .trusted: return record
    case .missedOften: return "\(record), too few to count on"
    case .missedLately: return "not \(way == .tag ? "read" : "seen") by the \(part) on the last three ways in"
    case .unproven: return "the outside sensor has yet to notice anything"
    case .failed: return "the \(part) does not work"
    case .jammed: return "the \(subject) cannot open a jammed bolt"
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
    case .failed: return "mend the \(part)'s fault"
    case .jammed: return "free the bolt"
    }
  }

  private var part: String { way == .tag ? "reader" : "outside sensor" }
}

extension Narrator {
  /// What the owner should hear about a pet's ways in before they cost it a night.
  var wayInWarnings: [String] {
    let notLetOut = door.reasonToLock?.letsSomePetsThrough == true ? door.petsWithNoWayBack : []
    return rules.pets.flatMap { pet in
      let ways = door.waysIn(of: pet)
      // A sensor that sees most cats hovers about the limit, which is no news while the tag works.
      let isCovered = ways.contains { $0.trust == .trusted }
      let poor = ways.filter { $0.kind == .tag || !isCovered }.compactMap { warning(about: $0, of: pet) }
      return poor + (notLetOut.contains(pet) ? [whyNotLetOut(pet)] : [])
    }
  }

  func whyNotLetOut(_ pet: Pet) -> String {
    let ways = door.waysIn(of: pet).map(Status.WayInStatus.init)
    let cure = ways.compactMap { $0.cure(for: pet.name) }.first ?? "fit an [outside] sensor, or a reader outside"
    return "\(pet.name) is not let out, because it has no way back in that the door can count on; \(cure)"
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
    case (.tag, .missedLately): finding = "\(pet.name)'s tag has not been read lately"
    case (.tag, .missedOften): finding = "\(pet.name)'s tag was read on \(record)"
    case (.sensor, .missedLately): finding = "the outside sensor has not seen \(pet.name) lately"
    case (.sensor, .missedOften): finding = "the outside sensor saw \(pet.name) on \(record)"
    default: return nil
    }
    return "\(finding), so it does not count as a way in; \(Status.WayInStatus(way).cure(for: pet.name) ?? "")"
  }
}
