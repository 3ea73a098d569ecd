import Timekeeping

/// All that a door knew at one moment, so that a replay can begin there. History stores it and traces carry it, so a
/// field may be added only as an optional.
public struct Checkpoint: Equatable, Codable, Sendable {
  public var time: WallTime
  public var door: Memory
  public var pets: [PetIdentity]
  /// Those that were fitted.
  public var sensors: [Fault]
  public var light: Double?
  public var celsius: Double?
  public var isReleased: Bool = false
  public var outsideIsActive: Bool = false

  /// A running door notes one at least this often.
  public static let longestInterval: Span = .hours(12)

  public init(_ source: Door, at now: Moment) {
    let rules = source.rules
    self.init(source.memory(at: now, isExact: true), pets: rules.pets, at: now.wall)
    let fitted: [Fault: Bool] = [
      .light: rules.light.sensor.isEnabled, .temperature: rules.temperature.sensor.isEnabled,
      .flap: rules.flap.isFitted, .reader: rules.reader.isFitted || rules.reader.hasInside,
      .outside: rules.outside.isFitted,
    ]
    sensors = Fault.allCases.filter { fitted[$0] == true }
    door.readerPortWasOpen = door.readerPortWasOpen || !rules.reader.isFitted
    light = source.weather.light.value
    celsius = source.weather.temperature.value
    isReleased = source.isReleased
    outsideIsActive = source.doorway.outsideIsActive
    leaveOutPeople()
  }

  public init(_ memory: Memory, pets: [Pet], at time: WallTime) {
    self.time = time
    door = memory
    self.pets = pets.map(PetIdentity.init)
    sensors = []
  }

  public func renamingPets(_ names: [String: String]) -> Checkpoint {
    var renamed = self
    for index in door.pets.indices {
      renamed.door.pets[index].name = names[door.pets[index].name] ?? door.pets[index].name
    }
    renamed.door.indoor = door.indoor?.map { command in
      var command = command
      command.name = names[command.name] ?? command.name
      return command
    }
    return renamed
  }

  /// A trace is passed around, and a guest's id is a phone's address.
  private mutating func leaveOutPeople() {
    door.guests = nil
    door.timed?.setter = nil
    door.timedUnderButton?.setter = nil
    door.keepIn?.setter = .owner
    for index in (door.indoor ?? []).indices { door.indoor?[index].period?.setter = .owner }
  }
}
