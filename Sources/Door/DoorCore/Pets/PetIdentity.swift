/// What tells one pet from another across changes of the config.
public struct PetIdentity: Equatable, Codable, Sendable {
  public var name: String
  public let tag: String?

  public init(_ pet: Pet) {
    name = pet.name
    tag = pet.tag
  }

  /// The new name of each old pet that is still there. It is known by its tag or its name, or by being the only one to
  /// go when one with no other tag came.
  public static func newNames(of old: [PetIdentity], among new: [PetIdentity]) -> [String: String] {
    var names: [String: String] = [:]
    var gone = old
    var come = new
    func pair(where isSame: (PetIdentity, PetIdentity) -> Bool) {
      gone.removeAll { pet in
        guard let index = come.firstIndex(where: { isSame(pet, $0) }) else { return false }
        names[pet.name] = come.remove(at: index).name
        return true
      }
    }
    pair { $0.name.lowercased() == $1.name.lowercased() && $0.tag == $1.tag }
    pair { $0.tag != nil && $0.tag == $1.tag }
    pair { $0.name.lowercased() == $1.name.lowercased() }
    if gone.count == 1, come.count == 1 { pair { $0.tag == nil || $1.tag == nil } }
    return names
  }
}
