import DoorCore
import Timekeeping

/// Gives each pet a number for life, and knows what it was called at any time.
public struct PetRegister: Sendable {
  public struct Entry: Equatable, Sendable {
    public let pet: Int
    public let since: WallTime
    public let identity: PetIdentity

    public init(pet: Int, since: WallTime, identity: PetIdentity) {
      self.pet = pet
      self.since = since
      self.identity = identity
    }
  }

  /// Each pet's are in order of time.
  public private(set) var entries: [Entry]

  public init(entries: [Entry]) { self.entries = entries }

  public func name(of pet: Int, at time: WallTime) -> String? { entry(of: pet, at: time)?.identity.name }

  /// Returns each diary's number, or nil for a pet that came only after the period. It notes the period's new pets and names.
  mutating func number(_ diaries: [PetDiary], over period: Range<WallTime>) -> [Int?] {
    let start = period.lowerBound
    // Of two pets that have had one name, the later comes first.
    var free = Set(entries.map(\.pet)).compactMap { entry(of: $0, at: start) }.sorted {
      ($0.since, $0.pet) > ($1.since, $1.pet)
    }
    var numbers = [Int?](repeating: nil, count: diaries.count)
    let present = diaries.indices.filter { diaries[$0].identities[0].since ?? start < period.upperBound }
    func match(where isSame: (PetDiary, PetIdentity) -> Bool) {
      for index in present where numbers[index] == nil {
        numbers[index] = free.firstIndex { isSame(diaries[index], $0.identity) }.map { free.remove(at: $0).pet }
      }
    }
    match { $0.identity(at: start) == $1 }
    // The register can have missed a change, as in the days when the clock was wrong.
    match { diary, known in
      let pet = diary.identity(at: start)
      return diary.identities[0].since == nil && (pet.hasTag(of: known) || pet.hasName(of: known))
    }
    for index in present {
      let diary = diaries[index]
      let pet = numbers[index] ?? (entries.map(\.pet).max() ?? 0) + 1
      numbers[index] = pet
      note(diary.identity(at: start), of: pet, since: start)
      for case (let identity, let since?) in diary.identities where period.contains(since) {
        note(identity, of: pet, since: since)
      }
    }
    return numbers
  }

  private mutating func note(_ identity: PetIdentity, of pet: Int, since: WallTime) {
    if let last = entries.last(where: { $0.pet == pet }), last.identity == identity || last.since > since { return }
    entries.append(Entry(pet: pet, since: since, identity: identity))
  }

  private func entry(of pet: Int, at time: WallTime) -> Entry? {
    entries.last { $0.pet == pet && $0.since < time } ?? entries.first { $0.pet == pet }
  }
}
