import Timekeeping

/// Cuts a life down to what it takes to break one clause: first its steps, then its house, then its pauses.
struct Shrinker {
  private var life: Life
  private let clause: Clause
  private let play: (Life) throws -> Player.Outcome

  static func shrink(_ life: Life, breaking clause: Clause, play: @escaping (Life) throws -> Player.Outcome) throws
    -> Life
  {
    var shrinker = Shrinker(life: life, clause: clause, play: play)
    var before: Life
    repeat {
      before = shrinker.life
      try shrinker.dropSteps()
      try shrinker.simplifyHouse()
      try shrinker.shortenGaps()
    } while shrinker.life != before
    return shrinker.life
  }

  /// Keeps the candidate if it still breaks the clause, and is no longer for being played.
  private mutating func attempt(_ candidate: Life) throws -> Bool {
    let outcome = try play(candidate)
    guard outcome.breach == clause, outcome.life != life, outcome.life.length <= life.length else { return false }
    life = outcome.life
    return true
  }

  /// Delta debugging: it tries halves, then quarters, and so on down to single steps.
  private mutating func dropSteps() throws {
    var size = life.entries.count
    while size > 0 {
      var start = 0
      while start < life.entries.count {
        var candidate = life
        candidate.entries.removeSubrange(start..<min(start + size, life.entries.count))
        if try !attempt(candidate) { start += size }
      }
      size /= 2
    }
  }

  private mutating func simplifyHouse() throws {
    for house in life.house.simplerOnes {
      var candidate = life
      candidate.house = house
      if try attempt(candidate) { return try simplifyHouse() }
    }
  }

  /// The last gap needs none of this, because a life ends at its breach.
  private mutating func shortenGaps() throws {
    var index = 0
    while index < life.entries.count {
      let gap = life.gaps[index]
      for shorter in [5, 20, 90, 300, 1200].map(Span.seconds) where shorter < gap {
        if try attempt(life.shortening(gap: index, by: gap - shorter)) { break }
      }
      index += 1
    }
  }
}
