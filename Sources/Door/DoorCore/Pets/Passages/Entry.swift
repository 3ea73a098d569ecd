import Timekeeping

/// The evidence of who came in.
struct Entry: Sendable {
  let countedAt: Moment
  /// The pets whose tags were read on the way in.
  var read: Set<String>
  /// A pet that the inside reader read through the door just before, and that must not be counted home twice.
  let foundHome: String?
  /// The pets that the inside reader read while the flap swung.
  let readInside: Set<String>

  /// With two tags in range there is no telling which pet passed.
  var named: String? { read.isEmpty ? foundHome : read.count == 1 ? read.first : nil }

  func counted(in before: Household) -> (household: Household, names: [String?]) {
    var household = before
    if let named { household.pass(named, to: .home, at: countedAt) }
    let arrivals = readInside.filter { before.member($0)?.mayBeOutside == true }
    let name = named ?? household.passUnnamed(to: .home, at: countedAt) ?? (arrivals.count == 1 ? arrivals.first : nil)
    household.endPresumption { name == nil || $0 == name }
    return (household, [name])
  }
}
