import Timekeeping

/// A guest's word about a pet. It adds to what the door has seen, and never takes its place.
extension Household {
  /// Whether calling this pet home would undo an exit that the door saw, or that an owner told it of.
  public func knowsOfExit(by member: Member) -> Bool { mayBe(member) { $0.wasSeenToLeave && !$0.isOutByHearsay } }

  /// But for a guest's word, the door would have this pet at home.
  func isOutOnlyByHearsay(_ member: Member) -> Bool {
    member.mayBeOutside && !mayBe(member) { $0.place == .out && !$0.isOutByHearsay }
  }

  /// The guest may have been wrong, and then an exit with no name may be that of the pet that was said to be out.
  mutating func doubtHearsay() {
    for index in members.indices where members[index].isOutByHearsay {
      members[index].isCertain = false
      doubtTheCount()
    }
  }

  /// This pet turns out to be home, so an exit that was guessed to be its own passes to one that was said to be out.
  mutating func takeOverHearsay(_ index: Int) {
    if members[index].place == .out { swapGuess(index, with: \.isOutByHearsay) }
  }

  mutating func hearFromGuest(thatIsOut name: String, at now: Moment) {
    guard let index = index(of: name) else { return }
    if members[index].mayBeOutside {
      // It counts as outside already. From now on that is more than an assumption, so it is waited for in frost.
      members[index].stay.isAssumed = false
    } else {
      members[index].stay = Stay(place: .out, since: Stamp(now), isHearsay: true)
    }
  }
}
