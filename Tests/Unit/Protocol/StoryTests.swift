import DoorCore
import DoorSimulator
import DoorText
import Testing
import Timekeeping

struct StoryTests {
  @Test func aFurtherCauseOfAFaultIsToldOnlyIfItLasts() throws {
    var (door, composer, story) = (try VirtualDoor(), LogComposer(), [String]())
    for (cause, seconds) in [("gone", 1), ("denied", 9), ("gone", 20), ("busy", 11), (nil, 1), ("denied", 1)] {
      for _ in 0..<seconds {
        story += composer.entries(for: [], problems: cause.map { [.led: Problem($0)] } ?? [:], narrator: door.narrator)
          .map(
            \.text)
        door.run(for: .seconds(1))
      }
    }
    #expect(story == ["Fault: led (gone)", "Fault: led (busy)", "Recovered: led", "Fault: led (denied)"])
  }
}
