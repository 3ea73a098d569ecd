import DoorConfig
import DoorCore
import Timekeeping

/// What `status --json` prints. Programs rely on it: fields may be added, never changed.
public struct Status: Codable, Equatable, Sendable {
  public struct PetStatus: Codable, Equatable, Sendable {
    public let name: String
    /// Nil without flap switches.
    @Nullable public var `where`: Whereabouts?
    public let since: String
    public let certain: Bool
    public let indoor: Bool
    /// Its own curfew, as the config would have it. Left out if it has none.
    public let curfew: String?
    public let waysIn: [WayInStatus]
    /// False for a pet that `flap.pets` only counts.
    public let named: Bool
    public let hasTag: Bool
    /// The way in stays open for it.
    public let waitedFor: Bool
    @Nullable public var keptIn: KeptIn?

    private enum CodingKeys: String, CodingKey {
      case name, `where`, since, certain, indoor, curfew, named
      case waysIn = "ways_in"
      case hasTag = "has_tag"
      case waitedFor = "waited_for"
      case keptIn = "kept_in"
    }
  }

  public struct WayInStatus: Codable, Equatable, Sendable {
    public let way: WayIn.Kind
    public let trusted: Bool
    public let state: WayIn.Trust
    /// It announced this many of the pet's latest `entries`.
    public let announced: Int
    public let entries: Int

    public init(_ way: WayIn) {
      self.way = way.kind
      trusted = way.trust == .trusted
      state = way.trust
      announced = way.record.announced
      entries = way.record.entries
    }
  }

  /// An alert about something that is not over yet.
  public struct OpenAlert: Codable, Equatable, Sendable {
    public let alert: Alert
    public let priority: Int
    public let text: String
    public let advice: String
    public let since: String
    public let fault: Fault?
    public let pet: String?

    public init(_ trouble: Trouble, text: String, advice: String, since: String) {
      alert = trouble.alert
      priority = trouble.priority
      self.text = text
      self.advice = advice
      self.since = since
      fault = trouble.fault
      pet = trouble.pets.only
    }
  }

  public struct Entry: Codable, Equatable, Sendable {
    public let latch: LatchState
    public let wanted: Position
    public let reason: Reason
    @Nullable public var `switch`: Switch?

    public init?(of door: Door) {
      guard let entry = door.entry, let rule = door.rules.entryLatch else { return nil }
      latch = entry.latch.state(rule)
      wanted = entry.decision?.position ?? .unlocked
      reason = entry.decision?.reason ?? .clear
      _switch = Nullable(wrappedValue: entry.latch.sensed.map { $0 == .unlocked ? .open : .closed })
    }
  }

  /// `keep-in` or `away`.
  public struct Order: Codable, Equatable, Sendable {
    /// Nil if it lasts until it is ended.
    @Nullable public var until: String?
  }

  public struct Thresholds: Codable, Equatable, Sendable {
    public let light: Int
    public let low: Double
    public let high: Double
    public let darkBelow: Int
    public let lightAbove: Int

    private enum CodingKeys: String, CodingKey {
      case light, low, high
      case darkBelow = "dark_below"
      case lightAbove = "light_above"
    }
  }

  public struct Service: Codable, Equatable, Sendable {
    public let version: String
    public let config: String
    public let simulated: Bool
    public let advertising: Bool

    public init(version: String, config: String, simulated: Bool, advertising: Bool) {
      self.version = version
      self.config = config
      self.simulated = simulated
      self.advertising = advertising
    }
  }

  /// Who can use the door over Bluetooth.
  public enum Access: String, Codable, Sendable { case anyone, paired, off }

  /// The reed switch, which is open while the bolt is drawn back.
  public enum Switch: String, Codable, Sendable { case open, closed }

  /// Among the `warnings` while Bluetooth is on, and closed to every phone.
  public static let noPhoneIsPaired: String =
    "no phone can use Bluetooth until one is paired; run sudo petdoorctl pair NAME, or set bluetooth.enabled = no"

  /// Tells a status from an event in `watch --json`.
  public var type: String = "status"
  public let latch: LatchState
  public let wanted: Position
  public let mode: Mode
  public let reason: Reason
  @Nullable public var light: Int?
  @Nullable public var temperature: Double?
  public let faults: [Fault]
  public let problems: [String: String]
  /// Lets `doctor` choose a cure without reading the text of a problem.
  public let causes: [String: Problem.Cause]?
  public let since: String
  /// When a timed `lock` or `unlock` ends.
  @Nullable public var until: String?
  /// The mode that follows when it does.
  @Nullable public var nextMode: Mode?
  @Nullable public var keepIn: Order?
  @Nullable public var away: Order?
  /// Left out without an entry latch.
  public let entry: Entry?
  public let why: String
  public let next: String
  @Nullable public var `switch`: Switch?
  public let unit: TemperatureUnit
  public let thresholds: Thresholds
  public let pets: [PetStatus]
  public let access: Access
  public let paused: Bool
  public let warnings: [String]
  public let alerts: Delivery
  public let openAlerts: [OpenAlert]
  public let service: Service
  public let parts: Parts
  public let conditions: Conditions
  public let curfew: CurfewStatus
  /// The pet that is being let in or out.
  @Nullable public var atDoor: String?
  /// The newest is first.
  public internal(set) var unknownTags: [UnknownTag]

  private enum CodingKeys: String, CodingKey {
    case type, latch, wanted, mode, reason, light, temperature, faults, problems, causes, since, until, why, next
    case `switch`, unit, thresholds, pets, access, paused, warnings, alerts, service, away, entry, parts, conditions,
      curfew
    case atDoor = "at_door"
    case unknownTags = "unknown_tags"
    case keepIn = "keep_in"
    case nextMode = "next_mode"
    case openAlerts = "open_alerts"
  }

  public func problem(_ fault: Fault) -> Problem? {
    problems[fault.rawValue].map { Problem($0, cause: causes?[fault.rawValue]) }
  }

  /// `why`, `next` and `warnings` are sentences for people.
  public init(
    _ door: Door, at now: Moment, unit: TemperatureUnit, why: String, next: String, warnings: [String],
    problems: [Fault: Problem], access: Access, alerts: Delivery, openAlerts: [OpenAlert], service: Service
  ) {
    let decision = door.decision ?? Decision(.unlocked, .clear)
    latch = door.latch.state(door.rules.latch)
    wanted = decision.position
    reason = decision.reason
    mode = Mode(door.manual.position)
    _light = Nullable(wrappedValue: door.weather.isDarkTooLong ? nil : door.weather.light.value.map { Int($0) })
    _temperature = Nullable(wrappedValue: door.weather.temperature.value)
    faults = Fault.allCases.filter { problems[$0] != nil }
    let byName = Dictionary(uniqueKeysWithValues: problems.map { ($0.key.rawValue, $0.value) })
    self.problems = byName.mapValues(\.description)
    causes = problems.values.contains { $0.cause != nil } ? byName.compactMapValues(\.cause) : nil
    since = door.zone.iso(door.decidedAt.time(seenFrom: now))
    _until = Nullable(wrappedValue: door.manual.timed?.period.end(seenFrom: now).map(door.zone.iso))
    _nextMode = Nullable(wrappedValue: door.manual.timed.map { _ in Mode(door.manual.nextPosition) })
    _keepIn = Nullable(
      wrappedValue: door.keepIn.map { Order(until: $0.end(seenFrom: now).map(door.zone.iso)) })
    _away = Nullable(wrappedValue: door.away.map { Order(until: $0.period.end(seenFrom: now).map(door.zone.iso)) })
    entry = Entry(of: door)
    self.why = why
    self.next = next
    self.unit = unit
    _switch = Nullable(wrappedValue: door.latch.sensed.map { $0 == .unlocked ? .open : .closed })
    thresholds = Thresholds(
      light: door.rules.light.threshold, low: door.rules.temperature.low, high: door.rules.temperature.high,
      darkBelow: door.rules.light.darkBelow, lightAbove: door.rules.light.lightAbove)
    pets = door.doorway.household.members.map { member in
      let curfew = door.petCurfews.windows(of: member.pet.name)
      return PetStatus(
        name: member.pet.name, where: door.rules.flap.isFitted ? member.place : nil,
        since: door.zone.iso(member.since.time(seenFrom: now)), certain: member.isCertain,
        indoor: door.indoor.contains(member.pet.name), curfew: curfew.isEmpty ? nil : WindowSyntax.show(curfew),
        waysIn: door.waysIn(of: member.pet).map(WayInStatus.init), named: !member.pet.isUnnamed,
        hasTag: member.pet.tag != nil,
        waitedFor: door.wayInDecision?.reason == .petOutside && door.isWaitedFor(member),
        keptIn: KeptIn(member.pet, of: door, at: now))
    }
    self.access = access
    paused = door.isPaused
    self.warnings = warnings
    self.alerts = alerts
    self.openAlerts = openAlerts
    self.service = service
    parts = Parts(door.rules)
    conditions = Conditions(door.weather)
    curfew = CurfewStatus(door)
    _atDoor = Nullable(wrappedValue: door.callerBeingLetIn?.name ?? door.petBeingLetOut)
    unknownTags = door.doorway.sensors.tags.unknown.reversed().map { sighting in
      let time = now.wall(at: sighting.at).sinceEpoch.roundedDown(to: .minutes(1))
      return UnknownTag(tag: sighting.tag, at: door.zone.iso(WallTime(sinceEpoch: time)))
    }
  }
}
