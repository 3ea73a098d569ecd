import DoorCore
import DoorProtocol
import Timekeeping

extension Checkpoint {
  /// Opens one that any release wrote into its history or a trace. Nil if it is damaged, or from a later release.
  public init?(stored text: String) {
    if let today = try? JSON.decode(Checkpoint.self, from: text), today.version == Self.currentVersion {
      self = today
    } else if let old = try? JSON.decode(Format1Checkpoint.self, from: text) {
      self = old.converted
    } else {
      return nil
    }
  }
}

/// It has no version in it.
private struct Format1Checkpoint: Decodable {
  let time: WallTime
  let door: Format1Memory
  let pets: [PetIdentity]
  let sensors: [Fault]
  let light: Double?
  let celsius: Double?
  let isReleased: Bool
  let outsideIsActive: Bool

  var converted: Checkpoint {
    var checkpoint = Checkpoint(door.converted(roster: pets), at: time)
    checkpoint.sensors = sensors
    checkpoint.light = light
    checkpoint.celsius = celsius
    checkpoint.isReleased = isReleased
    checkpoint.outsideIsActive = outsideIsActive
    return checkpoint
  }
}
