import Timekeeping

/// How the model's cats, owner and sensors behave. All of it is assumed; docs/developers/model.md sums it up.
public struct Habits: Sendable {
  public var cats: Int = 2
  /// Multiplies everything that misleads the door: the shares and the rates marked "miscount".
  public var miscounts: Double = 1
  /// Adds reloads, jams, downtime and crashes.
  public var hasUpsets: Bool = false

  /// Counts the alerts, which takes time.
  public var countsAlerts: Bool = false

  /// The owner gives `keep-in until` the next morning on some evenings.
  public var hasKeepIn: Bool = false
  /// One more cat, which is to stay in. It tries the flap as often as the others, but is kept from the front door.
  public var hasKitten: Bool = false

  public var timeAtHome: Span = .hours(3)
  public var medianTrip: Span = .minutes(40)
  /// The standard deviation of the logarithm of a trip's length.
  public var tripSpread: Double = 0.9
  public var longTripShare: Double = 0.03
  public var longTrip: Span = .hours(12)
  public var retryAfter: Span = .minutes(10)

  public var ownerIsUp: Range<Span> = .hours(7)..<Span.hours(23)
  /// From Monday to Friday.
  public var ownerIsAtWork: Range<Span> = .hours(9)..<Span.hours(17)
  public var ownerNotices: Double = 0.3

  public var keepInShare: Double = 1.0 / 7
  public var keepInFrom: Span = .hours(17)
  public var keepInUntil: Span = .hours(9)

  // Miscounts.
  public var frontDoorShare: Double = 0.03
  public var tailgatedShare: Double = 0.03
  public var lookInShare: Double = 0.02
  public var lookOutShare: Double = 0.05
  public var strangerEvery: Span = .days(30)
  public var inwardGustEvery: Span = .days(30)
  public var outwardGustEvery: Span = .days(10)
  public var collarLostEvery: Span = .days(365)

  /// Of the cats that tailgate. The others pass in the first cat's swing.
  public var ownSwingShare: Double = 0.5
  public var collarLostFor: Span = .days(3)
  public var readInward: Double = 0.9
  public var readOutward: Double = 0.5
  public var readInside: Double = 0.9
  public var seenOutside: Double = 0.8

  // In the kind world these never happen.
  public var blindSpellEvery: Span?
  public var blindFor: Span = .days(2)
  public var falseTripEvery: Span?
  /// How long a cat stays at a locked flap, on average.
  public var lingersFor: Span?
  /// Of the openings that a lingering cat sees.
  public var slipsOutShare: Double = 0.5

  // Upsets.
  public var reloadEvery: Span = .days(30)
  public var jamEvery: Span = .days(120)
  public var stopEvery: Span = .days(60)
  public var powerCutEvery: Span = .days(120)
  public var crashEvery: Span = .days(30)
  public var meanDowntime: Span = .hours(1)
  public var writeTime: Span = .seconds(2)

  public init() {}

  /// Sensors that often miss, and cats that give up sooner outside and later inside.
  public static var harsh: Habits {
    var habits = Habits()
    habits.retryAfter = .minutes(30)
    habits.readInward = 0.6
    habits.readInside = 0.6
    habits.seenOutside = 0.6
    habits.blindSpellEvery = .days(73)
    habits.falseTripEvery = .hours(4)
    habits.lingersFor = .minutes(10)
    return habits
  }

  var allCats: Int { cats + (hasKitten ? 1 : 0) }

  func isKitten(_ cat: Int) -> Bool { cat >= cats }
}
