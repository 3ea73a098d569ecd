import Timekeeping

/// A house and what happens to it. It begins on a mild day, with every cat at home.
struct Life: Equatable {
  struct Entry: Equatable {
    /// Since the life began, in whole seconds.
    var time: Span
    let step: Step
  }

  var house: House
  var entries: [Entry]
  var length: Span

  /// The quiet before each entry, and then that after the last.
  var gaps: [Span] {
    let times = entries.map(\.time)
    return zip([.zero] + times, times + [length]).map { $1 - $0 }
  }

  /// Everything after that gap happens sooner.
  func shortening(gap index: Int, by span: Span) -> Life {
    var life = self
    for later in entries.indices.dropFirst(index) { life.entries[later].time = entries[later].time - span }
    life.length = length - span
    return life
  }
}
