/// Lives seeded lives with the real service, and holds it to its promises.
public struct Exploration {
  public private(set) var coverage: Coverage = Coverage()
  private let editConfig: (String) -> String

  /// A control uses `editConfig` to tell the door something other than the truth about its house.
  public init(editConfig: @escaping (String) -> String = { $0 }) { self.editConfig = editConfig }

  /// Returns the first clause that the door broke.
  public mutating func live(seed: Int) throws -> Clause? {
    let outcome = try play(Author.life(seed: seed))
    coverage.add(outcome.coverage)
    return outcome.breach
  }

  /// Nil if that life breaks no promise. This takes as long as some tens of lives.
  public func shrink(seed: Int) throws -> Find? {
    let outcome = try play(Author.life(seed: seed))
    guard let clause = outcome.breach else { return nil }
    let life = try Shrinker.shrink(outcome.life, breaking: clause, play: play)
    return Find(seed: seed, clause: clause, life: life, config: editConfig(life.house.config))
  }

  private func play(_ life: Life) throws -> Player.Outcome {
    try Player.play(life, config: editConfig(life.house.config))
  }
}
