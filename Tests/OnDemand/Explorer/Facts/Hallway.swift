import Timekeeping

/// Who may be asking to go out, as far as the inside reader has shown.
struct Hallway {
  private var quietFor: [Cat: Count] = [:]
  /// The last read of each cat that was an indoor pet at the time.
  private var indoorReads: [Cat: Span] = [:]
  private var reads: [Cat: Span] = [:]

  /// Only a read made `open_time` after that of any indoor pet counts, so that the indoor pet has left the flap.
  func possiblyAsksOut(_ cat: Cat, indoor: Set<Cat>) -> Bool {
    guard quietFor[cat] != nil, let read = reads[cat], !indoor.contains(cat) else { return false }
    return !indoorReads.contains { indoor.contains($0.key) && read < $0.value + House.tagOpenTime }
  }

  mutating func advance(by lapse: Lapse) {
    for (cat, var count) in quietFor {
      count.add(lapse)
      quietFor[cat] = count.least > House.tagOpenTime + .seconds(1) ? nil : count
    }
  }

  mutating func note(_ step: Step, at now: Span, indoor: Set<Cat>) {
    guard case .tagInside(let cat) = step else { return }
    (quietFor[cat], reads[cat]) = (Count(), now)
    if indoor.contains(cat) { indoorReads[cat] = now }
  }
}
