import Timekeeping

/// The evidence of who went out.
struct Exit: Sendable {
  let countedAt: Moment
  /// Two pets can leave one behind the other before the flap has settled.
  let fullSwings: Int
  let antenna: ReaderRule.Side
  /// The pets whose tags were read as part of it.
  var read: [String]
  /// The pet that was waiting at the inside reader, and is taken to have left unless it is read there again.
  var waitingInside: String?
  /// Whether a pet was asking in already, so that it cannot be the one that left.
  let hadCaller: Bool
  let hadUnknownTag: Bool
  /// The pets that could have left without being read, because they have no tag that works.
  let unreadable: Set<String>

  func counted(in before: Household) -> (household: Household, names: [String?]) {
    var household = before
    let atHome = before.members.count { $0.place == .home }
    let count = min(fullSwings, max(atHome, 1))
    // It may have been a visitor, or a pet whose tag was not read while one sat by the antenna.
    let mayBeStranger = read.isEmpty && hadUnknownTag
    if mayBeStranger, atHome > 0 { household.doubtTheCount() }

    let presumed = waitingInside.flatMap { before.member($0)?.mayBeOutside == false && !read.contains($0) ? $0 : nil }
    var names = read + [presumed].compactMap { $0 }
    // A pet that was outside already could just be waiting by the antenna while another slips out.
    let wereOutside = names.filter { before.member($0)?.mayBeOutside == true }
    if antenna == .both { names = names.count > count ? [] : names.filter { !wereOutside.contains($0) } }
    for name in names { household.pass(name, to: .out, at: countedAt) }
    if let presumed { household.presumeOut(presumed) }

    var leavers: [String?] = Array(names.prefix(count))
    // It may instead have been the caller, if the antenna reads through the door.
    if hadCaller, leavers.count < count, household.members.contains(where: { $0.place == .home }) {
      household.doubtTheCount()
    }
    while leavers.count < count { leavers.append(household.passUnnamed(to: .out, at: countedAt)) }
    if antenna == .outside, !wereOutside.isEmpty {
      let oneWasSurelyOut = wereOutside.contains { before.member($0)?.isCertain == true }
      household.lose(because: household.doubt ?? .unclearExit, at: countedAt) {
        $0.place == .home && (oneWasSurelyOut || unreadable.contains($0.pet.name))
      }
    }
    return (household, mayBeStranger ? leavers.map { _ in nil } : leavers)
  }
}
