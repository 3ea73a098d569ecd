import DoorCore

/// Several builds in one household, over the same years.
public struct Study {
  public let results: [(build: Build, tally: Tally)]

  /// `sabotage` is as for `Home.live`, for each build.
  public init(
    of builds: [Build], habits: Habits, seeds: Range<Int>, sabotage: (Build, inout Rules) -> Void = { _, _ in }
  ) throws {
    results = try builds.map { build in
      (build, try Home.live(with: build, habits: habits, seeds: seeds) { sabotage(build, &$0) })
    }
  }

  /// The builds that break the promise that one more sensor never shuts a pet out on more nights. A sensor that
  /// first lets the other cats out past a kitten is no such case: without it they hardly ever have a way home to find.
  public var worseForASensor: [(with: Build, without: Build)] {
    results.flatMap { more in
      results.filter { more.build.addsOneSensor(to: $0.build) && more.tally.shutsOutMore(than: $0.tally) }
        .filter { !$0.build.parts.contains(.insideReader) || $0.tally.outings > 0 }
        .map { (more.build, $0.build) }
    }
  }
}
