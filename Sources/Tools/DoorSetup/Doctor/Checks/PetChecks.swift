import DoorCore
import DoorProtocol
import DoorText
import PlainText

/// Whether each pet can get home, and whether one that is to stay in does so. A running daemon knows more than the file.
struct PetChecks {
  let rules: Rules
  let status: Status?

  var findings: [Finding] { waysIn + indoor }

  /// A build that gives no pet a way to ask in is the business of the finding on safety.
  private var waysIn: [Finding] {
    guard rules.canBarWayIn, rules.reader.isFitted || rules.outside.isFitted else { return [] }
    return (status?.pets ?? []).map { pet in
      guard !pet.waysIn.isEmpty else {
        let cure =
          rules.entryLatch == nil
          ? "Give it a tag, or fit an outside sensor and leave rfid.selective off."
          : "Give it a tag. Until then the entry latch stays open whenever it may be outside."
        return .warning("way in", "\(pet.name) \(Status.WayInStatus.noWay)", cure: .advise(cure))
      }
      let text = "\(pet.name): \(pet.waysIn.map(\.text).joined(separator: "; "))"
      let cures = pet.waysIn.compactMap { $0.cure(for: pet.name) }
      guard let cure = cures.first else { return .good("way in", text) }
      return .warning("way in", text, cure: .advise(cure.asSentence))
    }
  }

  private var indoor: [Finding] {
    let names = status?.pets.filter(\.indoor).map(\.name) ?? rules.pets.filter(\.isIndoor).map(\.name)
    var rules = rules
    // These checks ask only whether a pet has a tag.
    if let status { rules.pets = status.pets.map { Pet(name: $0.name, tag: $0.hasTag ? $0.name : nil) } }
    return ([rules.warning(forIndoorPets: names)].compactMap { $0 } + rules.othersKeptIn(with: names)).map {
      .warning("indoor", $0, cure: .advise("See /usr/share/doc/petdoord/guide/pets.md"))
    }
  }
}
