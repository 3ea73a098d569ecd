import Timekeeping

/// All that a door knew at one moment, so that a replay can begin there. History stores it and traces carry it, so it
/// changes only as `Memory` may.
public struct Checkpoint: Equatable, Codable, Sendable {
  public static let currentVersion: Int = 2
  /// A running door notes one at least this often.
  public static let longestInterval: Span = .hours(12)

  public private(set) var version: Int = Checkpoint.currentVersion
  public var time: WallTime
  public var door: Memory
  /// Those that were fitted.
  public var sensors: [Fault] = []
  public var light: Double?
  public var celsius: Double?
  public var isReleased: Bool = false
  public var outsideIsActive: Bool = false
  /// Those on top of the config, which a replay cannot learn from the file.
  public var petChanges: [PetChange]?

  public init(_ source: Door, at now: Moment) {
    let rules = source.rules
    self.init(source.memory(at: now, isExact: true), at: now.wall)
    let fitted: [Fault: Bool] = [
      .light: rules.light.sensor.isEnabled, .temperature: rules.temperature.sensor.isEnabled,
      .flap: rules.flap.isFitted, .reader: rules.reader.isFitted || rules.reader.hasInside,
      .outside: rules.outside.isFitted,
    ]
    sensors = Fault.allCases.filter { fitted[$0] == true }
    door.reader.portWasOpen = door.reader.portWasOpen || !rules.reader.isFitted
    light = source.weather.light.value
    celsius = source.weather.temperature.value
    isReleased = source.isReleased
    outsideIsActive = source.doorway.sensors.outsideIsActive
    leaveOutPeople()
  }

  public init(_ memory: Memory, at time: WallTime) {
    self.time = time
    door = memory
  }

  /// A trace is passed around, and a guest's id is a phone's address.
  private mutating func leaveOutPeople() {
    func anonymous(_ setter: Setter) -> Setter { setter.isGuest ? .guest(id: "guest") : setter }
    for index in door.timed.indices { door.timed[index].period.setter = anonymous(door.timed[index].period.setter) }
    if let setter = door.keepIn?.setter { door.keepIn?.setter = anonymous(setter) }
  }
}
