/// What the door knows about who is outside, so that a message claims no more than that.
public struct Absentees: Equatable, Codable, Sendable {
  public var certain: [String]
  public var possible: [String]
  /// How many of the `possible` are known to be outside, though not which.
  public var atLeast: Int

  public init(certain: [String] = [], possible: [String] = [], atLeast: Int = 0) {
    self.certain = certain
    self.possible = possible
    self.atLeast = atLeast
  }

  public var names: [String] { certain + possible }
  public var isEmpty: Bool { certain.isEmpty && possible.isEmpty }
  /// The pet's name, if this is about one pet alone.
  public var only: String? { names.count == 1 ? names.first : nil }
}

extension Household {
  public func absentees(where isChosen: (Member) -> Bool = { _ in true }) -> Absentees {
    let chosen = members.filter { $0.mayBeOutside && isChosen($0) }
    let possible = chosen.filter { !$0.isCertain }
    let guessedHome = members.count { !$0.isCertain && $0.place == .home }
    return Absentees(
      certain: chosen.filter(\.isCertain).map(\.pet.name), possible: possible.map(\.pet.name),
      atLeast: doubt == nil ? max(0, possible.count - guessedHome) : 0)
  }
}
