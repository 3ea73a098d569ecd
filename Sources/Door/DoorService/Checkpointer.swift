import DoorCore
import DoorStore
import Timekeeping

/// Chooses the moments at which history keeps all that the door knows: those at which a replay would have to know more.
struct Checkpointer {
  /// What no row of a trace tells of. A trace carries the whole state wherever this changes.
  private struct Unrecorded: Equatable {
    let pets: [Pet]
    let doubt: Doubt?
    /// When each override ends that is not an owner's. A trace has only an owner's commands.
    let othersOrders: [Uptime?]
    let othersKeepIn: [Uptime?]
    let hearsay: [Bool]
    let jams: [Position?]
    let readerWorks: Bool
    let trust: [[Bool]]
  }

  private var last: (memory: Memory, unrecorded: Unrecorded, isReleased: Bool, at: WallTime)?
  /// When dark, cold and hot were due to begin or end.
  private var delays: [Uptime?] = []
  private var isRequested: Bool = true

  mutating func request() { isRequested = true }

  /// `stored` is what has just gone to the state file. Delays can start and stop every second, so they are looked at
  /// only with each sample.
  mutating func note(_ door: Door, stored: StoredState, notices: [Notice], isSampling: Bool, at now: Moment)
    -> CheckpointRecord?
  {
    guard !door.doorway.isCountingPassage else { return nil }
    var lasting = stored.door
    lasting.bolt = Memory().bolt
    lasting.decision = nil
    lasting.entry = nil
    lasting.decidedAt = nil
    lasting.lockedFor = nil
    // A replay counts these on by itself, and a tag's request is over in seconds.
    lasting.reader.unreadFor = [:]
    lasting.requests.pets = []
    lasting.requests.quietFor = []
    let household = door.doorway.household
    let unrecorded = Unrecorded(
      pets: door.rules.pets, doubt: household.doubt,
      othersOrders: door.manual.orders.filter { $0.setter != .owner }.map(\.endsAt),
      othersKeepIn: [door.keepIn].compactMap { $0 }.filter { $0.setter != .owner }.map(\.endsAt),
      hearsay: household.members.map(\.isOutByHearsay),
      jams: [door.latch.jammedShortOf, door.entry?.latch.jammedShortOf],
      readerWorks: door.readerWorks,
      trust: door.rules.pets.map { door.waysIn(of: $0).map(\.isSound) })
    let age = last.map { (now.wall - $0.at).magnitude } ?? .zero
    // Later than one is ever due means that the clock has jumped.
    let isStart = isRequested || age > Checkpoint.longestInterval + .hours(1)
    let isBreak = isStart || unrecorded != last?.unrecorded
    let newDelays = isSampling ? [door.weather.dark, door.weather.cold, door.weather.hot].map(\.flipsAt) : delays
    let isDue = age >= Checkpoint.longestInterval - .minutes(1) || newDelays != delays
    guard isBreak || isDue || lasting != last?.memory || door.isReleased != last?.isReleased else { return nil }
    // A passage is dated from its first swing, and a start comes before its first readings.
    var time = isStart ? now.wall - .milliseconds(1) : now.wall
    for case .passage(_, _, _, let began) in notices where !isBreak { time = now.wall(at: began) }
    last = (lasting, unrecorded, door.isReleased, now.wall)
    delays = newDelays
    isRequested = false
    var checkpoint = Checkpoint(door, at: now)
    checkpoint.petChanges = stored.petChanges
    // Exact times, a new one for each pet, would be half of what is stored. The state file's are rounded down, and a tag
    // that does go unread for too long makes a break.
    checkpoint.door.reader.unreadFor = stored.door.reader.unreadFor
    return CheckpointRecord(time: time, isBreak: isBreak, checkpoint: checkpoint)
  }
}
