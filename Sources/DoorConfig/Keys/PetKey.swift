import DoorCore
import PlainText

/// The keys of a `[pet NAME]` section.
enum PetKey: String, CaseIterable {
  case tag
  case outAlert = "out_alert"

  func assign(_ text: String, to pet: inout Pet) throws {
    switch self {
    case .tag:
      pet.tag = text.folded == "none" ? nil : try Quantity.tag(text)
    case .outAlert:
      pet.outAlert = try Quantity.longDuration(text)
    }
  }
}
