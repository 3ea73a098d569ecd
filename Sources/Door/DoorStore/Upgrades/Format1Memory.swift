import DoorCore
import Timekeeping

/// The door's memory as format 1 of the state file and of checkpoints has it. The first release to write that format
/// lacked the fields that are optional here and are not in `Memory`. What it had told the owner is left behind, so a
/// trouble that is still there opens its alert afresh.
struct Format1Memory: Decodable {
  private struct Timed: Decodable {
    let position: Position
    let duration: Span
    let end: WallTime?
    let isFromButton: Bool
    let ran: Span?
    let followsClock: Bool?
    let setter: Setter?

    var period: Memory.Period {
      var period = Memory.Period(duration: duration, end: end)
      period.ran = ran
      period.followsClock = followsClock ?? false
      period.setter = setter ?? .owner
      return period
    }
  }

  /// Each `pet NAME indoor` also named its pet's tag.
  private struct Indoor: Decodable {
    let command: Memory.Indoor
    let pet: PetIdentity

    init(from decoder: any Decoder) throws {
      command = try Memory.Indoor(from: decoder)
      pet = try PetIdentity(from: decoder)
    }
  }

  private struct Resident: Decodable {
    let name: String
    let tag: String?
    let place: Whereabouts
    let isCertain: Bool
    let since: WallTime
    let wasReportedAsLong: Bool?
  }

  private struct Reader: Decodable {
    let unreadEntries: [String: Int]
    let missedEntries: Int
    let silentFor: Span
  }

  private let manual: Position?
  private let timed: Timed?
  private let timedUnderButton: Timed?
  private let keepIn: Memory.Period?
  private let indoor: [Indoor]?
  let guests: [String: Memory.Period]?
  private let conditions: Memory.Conditions
  private let inCurfew: Bool
  private let bolt: Memory.Bolt
  private let decision: Decision?
  private let decidedAt: WallTime?
  private let lockedFor: Span?
  private let pets: [Resident]
  private let tracking: Memory.Tracking?
  private let presumedOut: [String]?
  private let atDoor: [String]
  private let animalIsAtDoor: Bool?
  private let isHeldOpen: Bool?
  private let readerPortWasOpen: Bool
  private let readerIsGarbled: Bool
  private let reader: Reader?
  private let insideReader: Memory.InsideReader?
  private let flap: Memory.Flap?
  private let outside: Memory.Outside?

  /// A checkpoint lists its pets. A state file only mentions those that it has something to say about.
  func converted(roster: [PetIdentity]? = nil) -> Memory {
    var memory = Memory()
    convertRules(into: &memory)
    convertPets(into: &memory)
    convertSensors(into: &memory)
    memory.roster = roster ?? mentionedPets(in: memory)
    return memory
  }

  private func convertRules(into memory: inout Memory) {
    let layers = [timed, timedUnderButton].compactMap { $0 }
    memory.manual = manual
    memory.timed = layers.filter { !$0.isFromButton }.map { Memory.Timed($0.position, period: $0.period) }
    memory.button = layers.first { $0.isFromButton }?.period
    memory.keepIn = keepIn
    memory.indoor = indoor?.map(\.command) ?? []
    memory.conditions = conditions
    memory.inCurfew = inCurfew
    memory.bolt = bolt
    memory.decision = decision
    memory.decidedAt = decidedAt
    memory.lockedFor = lockedFor
  }

  private func convertPets(into memory: inout Memory) {
    memory.pets = pets.map { old in
      var pet = Memory.Resident(
        PetIdentity(name: old.name, tag: old.tag), at: old.place, isCertain: old.isCertain, since: old.since)
      pet.isAssumedOut = old.place == .out && !old.isCertain && tracking?.doubt != nil
      pet.isPresumedOut = presumedOut?.contains(old.name) == true
      pet.wasReportedAsLong = old.wasReportedAsLong ?? false
      return pet
    }
    // The first release did not say whether it tracked its pets, but only one that did can have a pet outside.
    memory.tracking = tracking ?? (memory.pets.contains(where: \.mayBeOutside) ? Memory.Tracking() : nil)
    memory.requests.pets = atDoor
    memory.requests.hasAnimal = animalIsAtDoor ?? false
    memory.requests.isHeldOpen = isHeldOpen ?? false
  }

  private func convertSensors(into memory: inout Memory) {
    memory.reader.portWasOpen = readerPortWasOpen
    memory.reader.isGarbled = readerIsGarbled
    if let reader {
      memory.records = memory.pets.map { pet in
        var record = Memory.Record(pet.identity)
        record.tag = TrackRecord(missedInARow: pet.tag.flatMap { reader.unreadEntries[$0] } ?? 0)
        return record
      }
      memory.reader.missedEntries = reader.missedEntries
      memory.reader.silentFor = reader.silentFor
    }
    if let insideReader { memory.insideReader = insideReader }
    memory.insideReader.readAgo = [:]
    if let flap { memory.flap = flap }
    if let outside { memory.outside = outside }
  }

  private func mentionedPets(in memory: Memory) -> [PetIdentity] {
    let byNameAlone = atDoor.map { PetIdentity(name: $0, tag: nil) }
    var names: Set<String> = []
    return ((indoor?.map(\.pet) ?? []) + memory.pets.map(\.identity) + byNameAlone).filter {
      names.insert($0.name).inserted
    }
  }
}
