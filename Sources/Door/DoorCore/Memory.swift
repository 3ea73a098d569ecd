import Timekeeping

/// What the door carries across a restart. It is stored, so once a release has it, a field may be added only as an
/// optional. Any other change needs a new format, and a conversion in `DoorStore/Upgrades`.
public struct Memory: Equatable, Codable, Sendable {
  public struct Period: Equatable, Codable, Sendable {
    public var duration: Span?
    /// Nil while there has been no clock to trust.
    public var end: WallTime?
    /// How much of it the daemon has seen pass.
    public var ran: Span?
    public var followsClock: Bool = false
    public var setter: Setter = .owner

    public init(duration: Span?, end: WallTime?) {
      self.duration = duration
      self.end = end
    }
  }

  /// A `lock` or `unlock` that ends by itself.
  public struct Timed: Equatable, Codable, Sendable {
    public var position: Position
    public var period: Period

    public init(_ position: Position, period: Period) {
      self.position = position
      self.period = period
    }
  }

  /// What `pet NAME indoor` or `outdoor` has put on top of the config.
  public struct Indoor: Equatable, Codable, Sendable {
    public var name: String
    public var wasIndoorInFile: Bool
    public var isOutdoor: Bool
    public var period: Period?
  }

  public struct PetCurfew: Equatable, Codable, Sendable {
    public var name: String
    public var inFile: [Curfew.Window]
    /// What `pet NAME curfew` has put on top of that.
    public var commanded: [Curfew.Window]?
    /// Nil unless it was in force.
    public var heldFor: Span?
  }

  public struct EntryLatch: Equatable, Codable, Sendable {
    public var bolt: Bolt
    public var decision: Decision?
  }

  public struct Conditions: Equatable, Codable, Sendable {
    public var dark: Bool?
    public var cold: Bool?
    public var hot: Bool?
    public var darkFor: Span?
    public var lightFailed: Bool = false
    public var temperatureFailed: Bool = false
    /// The thermometer failed in frost or heat.
    public var failedInHarshWeather: Bool?
    /// How much of its delay each condition has behind it, and of its timeout each sensor.
    public var darkTurningFor: Span?
    public var coldTurningFor: Span?
    public var hotTurningFor: Span?
    public var lightUnreadFor: Span?
    public var temperatureUnreadFor: Span?
  }

  public struct Bolt: Equatable, Codable, Sendable {
    public var arrived: Position?
    public var wasMoving: Bool = false
    public var pulsedFor: Position?
    public var jammedShortOf: Position?
  }

  public struct Resident: Equatable, Codable, Sendable {
    public var name: String
    /// Residents are kept through a config without flap switches, so they can be older than the roster.
    public var tag: String?
    public var place: Whereabouts
    public var isCertain: Bool
    public var since: WallTime
    public var isAssumedOut: Bool = false
    public var isPresumedOut: Bool = false
    public var isHearsay: Bool = false
    public var wasReportedAsLong: Bool = false

    public init(_ pet: PetIdentity, at place: Whereabouts, isCertain: Bool, since: WallTime) {
      name = pet.name
      tag = pet.tag
      self.place = place
      self.isCertain = isCertain
      self.since = since
    }

    public var identity: PetIdentity { PetIdentity(name: name, tag: tag) }
    public var mayBeOutside: Bool { place == .out || !isCertain }
  }

  /// Present once flap switches have watched the pets.
  public struct Tracking: Equatable, Codable, Sendable {
    public var doubt: Doubt?
    public var formerPets: [String] = []
    /// When the switches left the config.
    public var pausedAt: WallTime?

    public init(doubt: Doubt? = nil) { self.doubt = doubt }
  }

  /// Who is asking to come in.
  public struct Requests: Equatable, Codable, Sendable {
    public var pets: [String] = []
    public var hasAnimal: Bool = false
    public var isHeldOpen: Bool = false
    /// Since each was last heard, in that order.
    public var quietFor: [Span] = []
  }

  /// How well each way in has worked for one pet.
  public struct Record: Equatable, Codable, Sendable {
    public let pet: PetIdentity
    public var tag: TrackRecord = TrackRecord()
    public var sensor: TrackRecord = TrackRecord()

    public init(_ pet: PetIdentity) { self.pet = pet }
  }

  /// Passages that followed each other the same way.
  public struct Run: Equatable, Codable, Sendable {
    public var place: Whereabouts
    public var length: Int
  }

  public struct Flap: Equatable, Codable, Sendable {
    public var run: Run?
    public var wayOutWasOpen: Bool?
    public var silentFor: Span?
  }

  public struct Reader: Equatable, Codable, Sendable {
    public var portWasOpen: Bool = false
    public var isGarbled: Bool = false
    public var reportsOnce: Bool = false
    public var missedEntries: Int = 0
    public var silentFor: Span?
    public var silentWhileLockedFor: Span?
    /// By the pet's name.
    public var unreadFor: [String: Span] = [:]
  }

  public struct InsideReader: Equatable, Codable, Sendable {
    /// How long ago each pet was read. It changes too often to be stored while the door runs, so a crash leaves nil.
    public var readAgo: [String: Span]?
    public var isGarbled: Bool = false
    public var silentFor: Span?
  }

  public struct Outside: Equatable, Codable, Sendable {
    public var wasSeenToWork: Bool?
    public var isStuck: Bool = false
    public var silentFor: Span?
    public var silentWhileLockedFor: Span?
  }

  /// The pets that the names in here refer to.
  public var roster: [PetIdentity] = []

  public var manual: Position?
  /// Nil for an owner.
  public var manualSetter: Setter?
  /// The one on top is last.
  public var timed: [Timed] = []
  public var button: Period?
  public var keepIn: Period?
  public var away: Period?
  public var indoor: [Indoor] = []
  public var petCurfews: [PetCurfew]?

  public var conditions: Conditions = Conditions()
  public var inCurfew: Bool = false
  public var curfewHeldFor: Span?
  public var bolt: Bolt = Bolt()
  public var decision: Decision?
  public var decidedAt: WallTime?
  public var lockedFor: Span?
  public var entry: EntryLatch?
  public var knockedAgo: Span?

  public var pets: [Resident] = []
  public var tracking: Tracking?
  public var lockedOutFor: Span?
  public var records: [Record] = []
  public var requests: Requests = Requests()
  public var reader: Reader = Reader()
  public var insideReader: InsideReader = InsideReader()
  public var flap: Flap = Flap()
  public var outside: Outside = Outside()

  public init() {}

  /// In place of one that was lost: nobody knows where the pets are, so they count as outside.
  public init(losing pets: [Pet], at time: WallTime) {
    roster = pets.map(PetIdentity.init)
    self.pets = roster.map { Resident($0, at: .out, isCertain: false, since: time) }
    for index in self.pets.indices { self.pets[index].isAssumedOut = true }
    tracking = Tracking(doubt: .lostState)
  }
}
