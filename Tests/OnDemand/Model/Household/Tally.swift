/// What really happened to the cats, whatever the door believed. A night runs from noon to noon.
public struct Tally: Sendable {
  public var years: Int = 0
  /// A cat that wanted in had waited for an hour or more.
  public var nightsShutOut: Int = 0
  /// Of those, the nights on which the bolt was jammed or the daemon was not running during that wait.
  public var nightsShutOutByBreakdown: Int = 0
  /// The bolt was open at 2 am, though every cat was home.
  public var nightsLeftOpen: Int = 0
  /// The kitten went out behind another cat, which no door can prevent.
  public var escapesByFollowing: Int = 0
  /// It found the flap free, or had it opened.
  public var escapesAlone: Int = 0
  /// Of the cats that may go out, through the flap.
  public var outings: Int = 0
  public var passages: Int = 0

  public init() {}

  public func yearly(_ count: KeyPath<Tally, Int>) -> Double { Double(self[keyPath: count]) / Double(years) }
}
