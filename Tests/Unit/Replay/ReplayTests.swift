import DoorProtocol
import DoorReplay
import DoorText
import Foundation
import Testing
import Timekeeping

struct ReplayTests {
  static let trace = """
    time,light,temperature,event
    2026-03-01T17:00:00Z,900,12.5,
    2026-03-01T18:00:00Z,300,,
    2026-03-01T19:00:00Z,,,unlock 10m
    2026-03-01T20:00:00Z,,,
    """
  static let decisions = [
    "2026-03-01T17:00:00+00:00,unlocked,clear", "2026-03-01T18:01:00+00:00,locked,dark",
    "2026-03-01T19:00:00+00:00,unlocked,manual", "2026-03-01T19:10:00+00:00,locked,dark",
  ]

  func replay(_ bytes: some Sequence<UInt8>, config: String = "", zone: Zone = .utc) throws -> [String] {
    var (replay, rows) = (Replay(file: try parse(config), zone: zone, options: try TraceOptions()), [String]())
    // One byte at a time, so that nothing may depend on where a chunk ends.
    for chunk in bytes.map({ [$0] }) + [[]] { try replay.feed(chunk) { rows.append($0) } }
    return rows
  }

  @Test(arguments: [
    trace, trace.replacing("\n", with: "\r\n"), trace.replacing("\n", with: "\r"), trace.replacing(",", with: "\t"),
    "\u{FEFF}Door, March\n;;\n" + trace.replacing(",", with: ";").replacing(".", with: ",") + "\n;;;\n\n",
    trace.replacing("2026-03-01T", with: "01.03.2026 ").replacing("12.5", with: "1.25E+01"),
    trace.replacing("T", with: " ").replacing(":00Z", with: "").replacing("12.5", with: "\"12,5\""),
    """
    Event,"Note",Temperature (°F),Time,Light (raw)
    ,"two
    lines, ""quoted""\",54.5,2026/3/1 5:00 PM,900.0
    ,,,2026-03-01T19:00+01:00,300
    UNLOCK 10 min,,,2026-03-01T19:00:00.000Z
    ,,,2026-03-01 20:00:00 UTC,
    """,
  ])
  func readsWhatSpreadsheetsSave(text: String) throws {
    #expect(try replay(text.utf8) == Self.decisions)
  }

  @Test(arguments: [String.Encoding.utf16, .utf16BigEndian]) func utf16IsNamedWithItsCure(encoding: String.Encoding) {
    #expect { try replay(Self.trace.data(using: encoding)!) } throws: {
      "\($0)".contains("UTF-16, or is not text; save it as CSV UTF-8")
    }
  }

  @Test(arguments: [("Temperature (°F)", "23"), ("Temp °F", "23"), ("Temp°F", "23"), ("Temp", "23 °F")])
  func excelsDegreeSignIsRead(heading: String, cell: String) throws {
    let file = "Time,\(heading)\r\n2026-03-01 12:00,\(cell)\r\n".data(using: .windowsCP1252)!
    #expect(try replay(file) == ["2026-03-01T12:00:00+00:00,locked,cold"])
  }

  @Test(arguments: [
    ("2026-03-01T19:59:59Z,1,,", "back in time"), ("01/03/2026 21:00,1,,", "day or the month first"),
    ("2026-02-30T00:00Z,,,", "not a time"),
    ("2026-03-02T00:00Z,1024,,", "0 to 1023"), ("2026-03-02T00:00Z,,warm,", "not a temperature"),
    ("2026-03-02T00:00Z,1,12,5,,x", "more cells"),
    ("2026-03-02T00:00Z,,,lokc", "did you mean lock"), ("2026-03-02T00:00Z,,,set temperature.low 99", "must be below"),
    ("2026-03-02T00:00Z,,,\"lock", "never closed"), (String(repeating: "x", count: 20000), "longer than"),
  ])
  func aBadRowNamesItsLine(row: String, cause: String) {
    guard case .failure(let error as TraceError) = Result(catching: { try replay((Self.trace + "\n" + row).utf8) })
    else {
      _ = Issue.record("it was accepted")
      return
    }
    #expect(error.line == 6 && error.cause.contains(cause), "\(error)")
  }

  @Test(arguments: ["", "a,b\n1,2", "time,ligth,temperature\n", "time,light,light\n"])
  func aMissingOrMisleadingHeaderIsAnError(text: String) { #expect(throws: TraceError.self) { try replay(text.utf8) } }

  @Test func aFailedReadingAgesFromWhenItFailed() throws {
    let rows = try replay("time,light (raw)\n2026-03-01T00:00Z,40\n2026-03-01T03:00Z,fail\n2026-03-01T04:00Z,".utf8)
    #expect(rows == ["2026-03-01T00:00:00+00:00,locked,dark", "2026-03-01T03:01:00+00:00,unlocked,clear"])
  }

  @Test func localTimesCarryOnThroughTheRepeatedHour() throws {
    let text =
      "time,event\n2026-10-25 02:30,lock\n2026-10-25 02:10,auto\n2026-10-25 02:40,restart\n2026-10-25 02:50,lock"
    #expect(
      try replay(text.utf8, zone: .berlin).dropFirst() == [
        "2026-10-25T02:30:00+02:00,locked,manual", "2026-10-25T02:10:00+01:00,unlocked,clear",
        "2026-10-25T02:50:00+01:00,locked,manual",
      ])
  }

  @Test func aPetsNameSurvivesTheTrace() throws {
    let name = "Sir \"Tom\", Jr; 2"
    let text = [
      TraceRow.header, "2026-03-01T00:00Z,40,,",
      TraceRow.line(for: "pet \(name) out", at: utc(2026, 3, 1, 1), in: .utc),
    ]
    let rows = try replay(text.joined(separator: "\n").utf8, config: withFlap + "[pet \(name)]")
    #expect(rows.last == "2026-03-01T01:00:00+00:00,unlocked,pet-outside")
  }
}
