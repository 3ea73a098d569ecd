/// What tells one pet from another across changes of the config.
public struct PetIdentity: Equatable, Codable, Sendable {
  public let name: String
  public let tag: String?

  public init(name: String, tag: String?) {
    self.name = name
    self.tag = tag
  }

  public init(_ pet: Pet) { self.init(name: pet.name, tag: pet.tag) }

  public func hasName(of other: PetIdentity) -> Bool { name.lowercased() == other.name.lowercased() }
  public func hasTag(of other: PetIdentity) -> Bool {
    guard let tag, let theirs = other.tag else { return false }
    return Tag.isSame(tag, theirs)
  }
}

/// What `pets add`, `rename` and `remove` have made of one pet, on top of the config. It is stored.
public struct PetChange: Equatable, Codable, Sendable {
  /// As the config had it. Nil for a pet that was added.
  public let inFile: PetIdentity?
  /// Nil for a pet that was removed.
  public var now: PetIdentity?

  public init(inFile: PetIdentity?, now: PetIdentity?) {
    self.inFile = inFile
    self.now = now
  }
}

extension Rules {
  public var roster: [PetIdentity] { pets.map(PetIdentity.init) }
}

/// Who is who after the config has been edited. Whatever is kept about a pet follows it by this one rule.
public struct RosterChange: Sendable {
  private struct Pair {
    let old: PetIdentity
    let new: PetIdentity
    let isGuess: Bool
  }

  private let old: [PetIdentity]
  private var pairs: [Pair] = []

  /// A pet is known by its tag, then by its name, and last by being the only one to go when one with no other tag came.
  public init(from old: [PetIdentity], to new: [PetIdentity]) {
    self.old = old
    var gone = old
    var come = new
    func pair(isGuess: Bool = false, where isSame: (PetIdentity, PetIdentity) -> Bool) {
      gone.removeAll { pet in
        guard let index = come.firstIndex(where: { isSame(pet, $0) }) else { return false }
        pairs.append(Pair(old: pet, new: come.remove(at: index), isGuess: isGuess))
        return true
      }
    }
    // If every name is still there, nobody was renamed, even if two collars have changed necks.
    if old.allSatisfy({ new.contains(where: $0.hasName) }) { pair { $0.hasName(of: $1) } }
    pair { $0.hasTag(of: $1) }
    pair { $0.hasName(of: $1) }
    if gone.count == 1, come.count == 1 { pair(isGuess: true) { $0.tag == nil || $1.tag == nil } }
  }

  /// Nil if that pet has left the config.
  public func newName(of oldName: String) -> String? { pairs.first { $0.old.name == oldName }?.new.name }

  /// Files each value under its pet's new name, and drops those of pets that have left.
  func renaming<Value>(_ values: [String: Value]) -> [String: Value] {
    Dictionary(values.compactMap { name, value in newName(of: name).map { ($0, value) } }) { first, _ in first }
  }

  /// Whether the pet's name or its tag shows who it has become.
  func isProven(_ oldName: String) -> Bool { pairs.contains { $0.old.name == oldName && !$0.isGuess } }

  /// The name that this pet had, if its name or its tag shows that.
  public func provenOldName(of newName: String) -> String? {
    pairs.first { $0.new.name == newName && !$0.isGuess }?.old.name
  }

  /// The other pets that it could have been, because it has their name or their tag.
  func lookalikes(of pet: PetIdentity) -> [String] {
    old.filter { $0.hasName(of: pet) || $0.hasTag(of: pet) }.map(\.name).filter { $0 != provenOldName(of: pet.name) }
  }
}
