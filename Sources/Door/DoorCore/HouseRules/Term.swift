import Timekeeping

/// Who set an override, which decides who may lift it.
public enum Setter: Equatable, Codable, Sendable {
  case owner
  case mqtt
  case guest(id: String)

  public var isGuest: Bool { if case .guest = self { true } else { false } }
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
