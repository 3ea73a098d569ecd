import Testing

@testable import DoorSetup

struct JogTests {
  @Test(arguments: [
    ("", 90), ("+", 95), ("-", 85), ("+1", 91), ("-20", 70), ("−20", 70), ("-0", 90), ("65°", 65), ("+170", 180),
    ("-170", 0),
  ])
  func anAnswerGivesAnAngleWithinTheServosRange(typed: String, angle: Int) {
    #expect(Interview.angle(for: typed, from: 90) == angle)
  }

  @Test(arguments: ["181", "left", "9 0x", "12.5", "99999999999999999999"])
  func anythingElseMovesNothing(typed: String) { #expect(Interview.angle(for: typed, from: 90) == nil) }
}
