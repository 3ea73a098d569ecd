/// What really happened to the cats, whatever the door believed. A night runs from noon to noon.
public struct Tally: Sendable {
  public var years: Int = 0
  /// A cat that wanted in had waited for an hour or more.
  public var nightsShutOut: Int = 0
  /// The same for each year, which tells how much of a difference is chance.
  public var nightsShutOutByYear: [Int] = []
  /// Of those, the nights on which the bolt was jammed or the daemon was not running during that wait.
  public var nightsShutOutByBreakdown: Int = 0
  /// The bolt was open at 2 am, though every cat was home.
  public var nightsLeftOpen: Int = 0
  /// A cat left by the flap while the weather, a curfew or keep-in called for locking.
  public var nightsWithEscape: Int = 0
  /// The kitten went out behind another cat, which no door can prevent.
  public var escapesByFollowing: Int = 0
  /// It found the flap free, or had it opened.
  public var escapesAlone: Int = 0
  /// Of the cats that may go out, through the flap.
  public var outings: Int = 0
  public var strangersIn: Int = 0
  /// Of those, the ones that then found the way out barred.
  public var strangersTrapped: Int = 0
  public var passages: Int = 0
  /// What the owner was told, but for passages, by ntfy's priority.
  public var alertsByPriority: [Int] = Array(repeating: 0, count: 6)
  /// Alerts that said that a part had failed, when none had.
  public var falseFaults: Int = 0

  public init() {}

  public func yearly(_ count: KeyPath<Tally, Int>) -> Double { Double(self[keyPath: count]) / Double(years) }

  /// Whether cats were shut out on more nights than with `other`, by over three standard errors of the yearly differences.
  public func shutsOutMore(than other: Tally) -> Bool {
    let differences = zip(nightsShutOutByYear, other.nightsShutOutByYear).map { Double($0 - $1) }
    let count = Double(differences.count)
    let mean = differences.reduce(0, +) / count
    let spread = differences.reduce(0) { $0 + ($1 - mean) * ($1 - mean) } / max(count - 1, 1)
    // A few years can agree by luck, so the spread is never taken as less than that of counts of rare events.
    let variance = max(spread, yearly(\.nightsShutOut) + other.yearly(\.nightsShutOut))
    return mean > 3 * (variance / count).squareRoot()
  }
}
