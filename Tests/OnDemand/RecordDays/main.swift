import DoorClient
import DoorConfig
import DoorProtocol
import DoorService
import DoorSimulator
import DoorStore
import ShutOutModel
import Timekeeping
import VirtualTime

/// Lives the days up to now with the real service, in virtual time, and leaves their history for the benchmark.
func record(config path: String, directory: String, days: Int, tripsADay: Int) throws {
  let time = VirtualScheduler()
  let boot = WallTime.now - .days(days) - time.now.sinceBoot
  let config = try ConfigSource(
    path: path, read: { try ConfigFile.load(path) }, readLastGood: { try ConfigFile.load(path) })
  let store = Store(
    directory: StateDirectory(path: directory), lifeSignFile: LifeSignFile(besideSocket: path), scheduler: time)
  let board = SimulatedBoard(settings: config.first.settings, bolt: .unlocked, scheduler: time)
  let service = DoorService(config: config, store: store, board: board, simulation: board, scheduler: time, zone: .utc)
  {
    Moment(uptime: time.now, wall: boot + time.now.sinceBoot, clockIsTrusted: true)
  }
  service.start { _ in }
  let tags = config.first.settings.rules.pets.compactMap(\.tag)
  var dice = Dice(seed: 1)
  for _ in 0..<days {
    let midnight = time.now
    var outside: Set<String> = []
    var passages = Array(repeating: tags, count: 2 * tripsADay).flatMap { $0 }
    let gap = Span.hours(22).milliseconds / passages.count
    while !passages.isEmpty {
      let tag = passages.remove(at: dice.roll(0...passages.count - 1))
      // The antenna is outside, so it reads a pet before it comes in, and after it has gone out.
      let events: [WorldEvent] = outside.insert(tag).inserted ? [.goOut, .tag(tag)] : [.tag(tag), .comeIn]
      if events[0] != .goOut { outside.remove(tag) }
      for event in events {
        try board.apply(event)
        time.run(for: .seconds(1))
      }
      time.run(for: .milliseconds(dice.roll(gap / 2...gap * 3 / 2)) - .seconds(2))
    }
    time.run(for: max(midnight + .days(1) - time.now, .zero))
  }
  service.stop(isForGood: false)
  time.run(for: .seconds(10))
}

runProgram { arguments in
  guard arguments.count == 4, let days = Int(arguments[2]), let trips = Int(arguments[3]), trips > 0 else {
    throw Failure(.usage, "usage: record-days CONFIG STATE-DIRECTORY DAYS TRIPS-A-DAY")
  }
  try record(config: arguments[0], directory: arguments[1], days: days, tripsADay: trips)
  return .done
}
