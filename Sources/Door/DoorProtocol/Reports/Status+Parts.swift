import DoorConfig
import DoorCore
import Timekeeping

/// The parts of a status from which a program can word its own sentences.
extension Status {
  /// What is fitted.
  public struct Parts: Codable, Equatable, Sendable {
    public let blocks: String
    public let light: Bool
    public let temperature: Bool
    public let flap: Bool
    public let reader: Bool
    public let insideReader: Bool
    public let outside: Bool
    public let selective: Bool

    private enum CodingKeys: String, CodingKey {
      case blocks, light, temperature, flap, reader, outside, selective
      case insideReader = "inside_reader"
    }

    init(_ rules: Rules) {
      blocks = rules.latch.blocks.rawValue
      light = rules.light.sensor.isEnabled
      temperature = rules.temperature.sensor.isEnabled
      flap = rules.flap.isFitted
      reader = rules.reader.isFitted
      insideReader = rules.reader.hasInside
      outside = rules.outside.isFitted
      selective = rules.reader.isSelective
    }
  }

  public struct Conditions: Codable, Equatable, Sendable {
    public let dark: Bool
    public let cold: Bool
    public let hot: Bool

    public init(_ weather: Weather) {
      dark = weather.dark.isActive && !weather.isDarkTooLong
      cold = weather.cold.isActive
      hot = weather.hot.isActive
    }
  }

  public struct CurfewStatus: Codable, Equatable, Sendable {
    /// As the config would have it.
    @Nullable public var window: String?
    public let active: Bool
    @Nullable public var changesAt: String?
    /// It has the coordinates that a window by the sun needs.
    public let hasPlace: Bool

    private enum CodingKeys: String, CodingKey {
      case window, active
      case changesAt = "changes_at"
      case hasPlace = "has_place"
    }

    init(_ door: Door) {
      let curfew = door.rules.curfew
      _window = Nullable(wrappedValue: curfew.windows.isEmpty ? nil : WindowSyntax.show(curfew.windows))
      active = door.curfew.isActive
      _changesAt = Nullable(wrappedValue: door.curfew.changesAt.map(door.zone.iso))
      hasPlace = curfew.latitude != nil && curfew.longitude != nil
    }
  }

  /// Why a pet is to stay in just now.
  public struct KeptIn: Codable, Equatable, Sendable {
    public enum Cause: String, Codable, Sendable { case order, curfew }

    public let by: Cause
    @Nullable public var until: String?

    init?(_ pet: Pet, of door: Door, at now: Moment) {
      guard door.indoor.contains(pet.name) else { return nil }
      by = door.indoor.isInOnlyForCurfew(pet.name) ? .curfew : .order
      let endOfOrder = door.indoor.isKeptInByFile(pet) ? nil : door.indoor.period(of: pet.name)?.end(seenFrom: now)
      let end = by == .curfew ? door.petCurfews.watch(of: pet.name)?.changesAt : endOfOrder
      _until = Nullable(wrappedValue: end.map(door.zone.iso))
    }
  }

  public struct UnknownTag: Codable, Equatable, Sendable {
    public let tag: String
    /// When it was last read, to the minute.
    public let at: String
  }

  /// Only an owner can name a tag, and one that was read before a guest came is no business of that guest's.
  public func shown(to sender: Sender) -> Status {
    var status = self
    if sender.role == .guest { status.unknownTags = [] }
    return status
  }
}
