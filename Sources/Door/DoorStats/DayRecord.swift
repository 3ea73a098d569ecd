import Timekeeping

/// What one pet did in some time.
public struct Totals: Codable, Equatable, Sendable {
  public var trips: Int
  public var outsideSeconds: Int
  public var doubtSeconds: Int
  /// Of the outings that began in this time, whole.
  public var longestSeconds: Int
  /// With its owner.
  public var awaySeconds: Int
  /// The part of the time in which the door had this pet, and flap switches.
  public var watchedSeconds: Int

  public init(
    trips: Int = 0, outsideSeconds: Int = 0, doubtSeconds: Int = 0, longestSeconds: Int = 0, awaySeconds: Int = 0,
    watchedSeconds: Int = 0
  ) {
    self.trips = trips
    self.outsideSeconds = outsideSeconds
    self.doubtSeconds = doubtSeconds
    self.longestSeconds = longestSeconds
    self.awaySeconds = awaySeconds
    self.watchedSeconds = watchedSeconds
  }

  public mutating func add(_ other: Totals) {
    trips += other.trips
    outsideSeconds += other.outsideSeconds
    doubtSeconds += other.doubtSeconds
    longestSeconds = max(longestSeconds, other.longestSeconds)
    awaySeconds += other.awaySeconds
    watchedSeconds += other.watchedSeconds
  }

  /// The time outside and in doubt on an average day that the pet was not away with its owner.
  public var onADayAtHome: Totals {
    let days = max(Double(watchedSeconds - awaySeconds) / 86_400, 1)
    return Totals(outsideSeconds: Int(Double(outsideSeconds) / days), doubtSeconds: Int(Double(doubtSeconds) / days))
  }
}

/// A time in which a pet was outside, or may have been.
public struct Outing: Equatable, Sendable {
  /// Its number in `PetRegister`.
  public let pet: Int
  public let period: Range<WallTime>
  public let isDoubtful: Bool

  public init(pet: Int, period: Range<WallTime>, isDoubtful: Bool) {
    self.pet = pet
    self.period = period
    self.isDoubtful = isDoubtful
  }
}

/// The totals of one local day, or of a part of one. History keeps these for good.
public struct DayRecord: Equatable, Sendable {
  public let day: Day
  public let period: Range<WallTime>
  /// By each pet's number in `PetRegister`.
  public var pets: [Int: Totals] = [:]
  /// By the reason's name.
  public var lockedSeconds: [String: Int] = [:]

  public init(day: Day, period: Range<WallTime>) {
    self.day = day
    self.period = period
  }

  /// Empty records for each day of a period. `cut` parts the day that it falls in.
  public static func blanks(over period: Range<WallTime>, cutAt cut: WallTime? = nil, in zone: Zone) -> [DayRecord] {
    var records: [DayRecord] = []
    var start = period.lowerBound
    while start < period.upperBound {
      let day = zone.local(start).day
      // Where clocks go back across midnight, the next day's first moment may have passed already.
      let ends = [zone.moment(on: day + 1, at: .zero, notBefore: start), cut ?? start, period.upperBound]
      let end = ends.filter { $0 > start }.min() ?? period.upperBound
      records.append(DayRecord(day: day, period: start..<end))
      start = end
    }
    return records
  }

  /// An outing counts on the day that it began, however many days later it is found to have ended.
  public mutating func noteLength(of outing: Outing) {
    guard !outing.isDoubtful, period.contains(outing.period.lowerBound), let known = pets[outing.pet] else { return }
    pets[outing.pet]?.longestSeconds = max(known.longestSeconds, outing.period.length.seconds)
  }
}
