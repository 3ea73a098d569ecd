import Timekeeping

/// Who set an override, which decides who may lift it.
public enum Setter: Equatable, Codable, Sendable {
  case owner
  /// MQTT without `allow_unlock`. With it, MQTT speaks for an owner.
  case mqtt
  case guest(id: String)
  /// A phone that is not paired, where the owner has chosen to let any phone lock the door.
  case stranger

  public var isGuest: Bool { if case .guest = self { true } else { false } }

  /// An owner may end anything. The others may end only what their own kind has set.
  public func mayEnd(whatWasSetBy other: Setter) -> Bool {
    self == .owner || self == other || (isGuest && other.isGuest)
  }
}

/// For how long an override is to hold, and on whose word.
public struct Term: Equatable, Sendable {
  /// Nil is until it is ended.
  public var length: Span?
  /// The time that was named, if one was. The end then stays there when the clock is corrected.
  public var end: WallTime?
  public var setter: Setter

  public init(length: Span? = nil, end: WallTime? = nil, setter: Setter = .owner) {
    self.length = length
    self.end = end
    self.setter = setter
  }
}
