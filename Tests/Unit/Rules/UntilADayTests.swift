import DoorCore
import DoorProtocol
import DoorSimulator
import Testing
import Timekeeping

/// It is noon on Monday 2 March 2026, and 13:00 in Berlin.
struct UntilADayTests {
  @Test(arguments: [
    ("tomorrow 9am", "03-03T09:00:00+01"), ("9am tomorrow", "03-03T09:00:00+01"),
    ("Tomorrow at 9 pm", "03-03T21:00:00+01"),
    ("tomorrow", "03-03T00:00:00+01"), ("today 18:00", "03-02T18:00:00+01"), ("friday", "03-06T00:00:00+01"),
    ("friday 24:00", "03-07T00:00:00+01"),
    ("monday", "03-09T00:00:00+01"), ("monday 6pm", "03-02T18:00:00+01"), ("mon, 9:00", "03-09T09:00:00+01"),
    ("2026-04-10", "04-10T00:00:00+02"), ("2026-04-10T08:30", "04-10T08:30:00+02"),
    ("2026-03-29 02:30", "03-29T03:00:00+02"),
  ])
  func aDayIsTaken(typed: String, end: String) throws {
    var house = try VirtualDoor(zone: .berlin)
    try house.order("keep-in until \(typed)")
    #expect(house.door.keepIn?.end(seenFrom: house.now).map(Zone.berlin.iso) == "2026-\(end):00")
    let command = try Command("keep-in until \(typed)")
    #expect(try Command(command.change!) == command)
  }

  @Test(arguments: [
    ("until 2026-02-30", "no such date"), ("until 10/04/2026", "year first"), ("until 2026-03-01", "has passed"),
    ("until today", "has passed"), ("until 2028-01-01", "more than a year"), ("until next monday", "is not a time"),
    ("until tomorrow 25:00", "is not a time"), ("until tomorrow sunrise", "needs curfew.latitude"),
    ("monday", "say until monday"), ("until friday midnight", "either end"),
  ])
  func aWrongOneChangesNothing(typed: String, cause: String) throws {
    var house = try VirtualDoor(zone: .berlin)
    #expect { try house.order("lock \(typed)") } throws: { "\($0)".contains(cause) }
    #expect(house.door.manual.position == nil)
  }

  @Test(arguments: ["Aunt May --guest until friday", "Aunt May until friday --guest"])
  func aGuestsAccessEndsThen(arguments: String) throws {
    let door = try RunningDoor()
    let guest = try door.pair("AA", arguments)
    #expect(try door.lines(of: "phones")[0].hasSuffix("Aunt May  guest until 2026-03-06 00:00"))
    #expect(try door.ask("pair Sam --guest until 2026-01-01").outcome == .failed)
    try door.restart(after: .days(4))
    #expect(try door.ask("status", from: guest).outcome == .failed)
  }
}
