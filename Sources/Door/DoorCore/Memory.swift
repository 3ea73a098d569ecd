import Timekeeping

/// What the door carries across a restart. It is stored, so a field may be added only as an optional.
public struct Memory: Equatable, Codable, Sendable {
  public struct Timed: Equatable, Codable, Sendable {
    public var position: Position
    public var duration: Span
    /// Nil while there has been no clock to trust.
    public var end: WallTime?
    public var isFromButton: Bool = false
    public var ran: Span?
    public var followsClock: Bool?
    public var setter: Setter?
  }

  public struct Period: Equatable, Codable, Sendable {
    public var duration: Span?
    public var end: WallTime?
    /// How much of it the daemon has seen pass.
    public var ran: Span?
    public var followsClock: Bool
    public var setter: Setter
  }

  /// What `pet NAME indoor` or `outdoor` has put on top of the config.
  public struct Indoor: Equatable, Codable, Sendable {
    public var name: String
    public var tag: String?
    public var wasIndoorInFile: Bool
    public var isOutdoor: Bool
    public var period: Period?
  }

  public struct Conditions: Equatable, Codable, Sendable {
    public var dark: Bool?
    public var cold: Bool?
    public var hot: Bool?
    public var darkFor: Span?
    public var lightFailed: Bool = false
    public var temperatureFailed: Bool = false
  }

  public struct Bolt: Equatable, Codable, Sendable {
    public var arrived: Position?
    public var wasMoving: Bool = false
    public var pulsedFor: Position?
    public var jammedShortOf: Position?
  }

  public struct Resident: Equatable, Codable, Sendable {
    public var name: String
    public var place: Whereabouts
    public var isCertain: Bool
    public var since: WallTime
    /// Tells a pet that was renamed from a new one.
    public var tag: String?
    public var wasReportedAsLong: Bool?
  }

  /// Present once flap switches have watched the pets.
  public struct Tracking: Equatable, Codable, Sendable {
    public var doubt: Doubt?
    public var formerPets: [String] = []
    /// When the switches left the config.
    public var pausedAt: WallTime?
  }

  /// Passages that followed each other the same way.
  public struct Run: Equatable, Codable, Sendable {
    public var place: Whereabouts
    public var length: Int
  }

  public struct Flap: Equatable, Codable, Sendable {
    public var run: Run?
    public var silentFor: Span
  }

  public struct Reader: Equatable, Codable, Sendable {
    public var unreadEntries: [String: Int]
    public var missedEntries: Int
    public var silentFor: Span
  }

  public struct InsideReader: Equatable, Codable, Sendable {
    public var isGarbled: Bool
    public var silentFor: Span
  }

  public struct Outside: Equatable, Codable, Sendable {
    public var isStuck: Bool
    public var silentFor: Span
  }

  /// What the owner has been told, so that a restart does not say it again.
  public struct Alerts: Equatable, Codable, Sendable {
    public var stillOut: Int?
    public var shutOut: [String]
    public var indoorPetsOut: [String: Bool]?
  }

  public var manual: Position?
  public var timed: Timed?
  /// A timed command that goes on when the button's unlock, in `timed`, has ended.
  public var timedUnderButton: Timed?
  public var keepIn: Period?
  public var indoor: [Indoor]?
  public var guests: [String: Period]?
  public var conditions: Conditions = Conditions()
  public var inCurfew: Bool = false
  public var bolt: Bolt = Bolt()
  public var pets: [Resident] = []
  public var tracking: Tracking?
  /// Pets whose tag has just been read.
  public var atDoor: [String] = []
  public var presumedOut: [String]?
  public var animalIsAtDoor: Bool?
  public var isHeldOpen: Bool?
  public var decision: Decision?
  public var decidedAt: WallTime?
  public var lockedFor: Span?

  public var readerPortWasOpen: Bool = false
  public var readerIsGarbled: Bool = false
  public var reader: Reader?
  public var insideReader: InsideReader?
  public var flap: Flap?
  public var outside: Outside?
  public var alerts: Alerts?

  public init() {}

  /// In place of one that was lost: nobody knows where the pets are, so they count as outside.
  public init(losing pets: [Pet], at time: WallTime) {
    self.pets = pets.map { Resident(name: $0.name, place: .out, isCertain: false, since: time) }
    tracking = Tracking(doubt: .lostState)
  }
}

extension Memory.Timed {
  public init(_ position: Position, for duration: Span, from start: WallTime) {
    self.init(position: position, duration: duration, end: start + duration)
  }
}

extension Memory.Resident {
  public init(_ name: String, at place: Whereabouts, isCertain: Bool, since: WallTime) {
    self.init(name: name, place: place, isCertain: isCertain, since: since)
  }
}
