import Explorer
import Testing

/// A few of the lives that `Scripts/explore` lives by the thousand.
struct PromiseTests {
  @Test func seededLivesBreakNoPromise() throws {
    var exploration = Exploration()
    for seed in 0..<36 where try exploration.live(seed: seed) != nil {
      let find = try exploration.shrink(seed: seed)
      Issue.record("\(find?.description ?? "life \(seed) broke a promise only the first time")")
      return
    }
    let coverage = exploration.coverage
    for clause in Clause.allCases { #expect(coverage.clauses[clause, default: 0] > 0, "no life tried \(clause)") }
    #expect(coverage.passages > 500 && coverage.crashes > 200)
  }

  @Test func aDoorThatKnowsTheWrongTagsBreaksTheWayHome() throws {
    let find = try firstFind(of: .tagAsks) { $0.replacing("tag = 0F", with: "tag = 0E") }
    #expect(find.steps <= 4, "\(find)")
    #expect(find.trace.contains(",tag 0F"))
    #expect(try find.replayed().last?.contains(",locked,") == true, "\(find)")
  }

  @Test func aDoorThatIsNotToldOfTheIndoorPetBreaksKeptIn() throws {
    let find = try firstFind(of: .indoorPet) { $0.replacing("indoor = yes\n", with: "") }
    #expect(find.steps <= 1, "\(find)")
    #expect(try find.replayed().last?.hasSuffix(",unlocked,clear") == true, "\(find)")
  }

  private func firstFind(of clause: Clause, editConfig: @escaping (String) -> String) throws -> Find {
    var exploration = Exploration(editConfig: editConfig)
    let seed = try (0..<60).first { try exploration.live(seed: $0) == clause }
    let find = try seed.flatMap(exploration.shrink)
    return try #require(find)
  }
}
