import DoorCore
import DoorProtocol
import DoorSimulator
import DoorStore
import DoorText
import PlainText
import Timekeeping

extension FuzzTarget {
  /// Good inputs to start from.
  public var seeds: [[UInt8]] {
    switch self {
    case .config:
      [Self.configText, "[temperature]\r\nlow: 35,6 °F ; x\r\n[latch]\ndriver='relay'\nmax_pulse=2.2ms"].map(Self.bytes)
    case .uart, .control: Self.commands.map { Self.bytes($0 + "\n") }
    case .trace:
      [
        Self.traceText, "x\n\"Time\";Temperature (F)\r2026-03-01 5:00 PM;1,5\r2026-03-02T00:00:00.5+01:00;fail",
        "Date,Time,Temp Out,Light (lux),Rain\n,,°F,,\n01/03/2026,5:00\u{202F}PM,41,--,0\n13/03/2026,6:00 a.m.,30,900,0",
        "entity_id,state,last_changed\nsensor.temp_celsius,1.5,1772384400\nsensor.lux,unavailable,1 Mar 2026 18:00",
        Self.recordedText,
      ].map(
        Self.bytes)
    case .probe: [Self.bytes("58 01 4b 46 7f ff 08 10 f9 : crc=f9 YES\n58 01 4b 46 7f ff 08 10 f9 t=21500\n")]
    case .tags:
      [
        SimulatedSignals.frame(for: "0F00A1B2C3", format: .em4100),
        SimulatedSignals.frame(for: "985123456789012", format: .fdxB),
        Self.bytes("\u{2}0A004C2F91") + [0xF8, 0x03],
      ]
    case .state: [Self.stateText, Self.todaysStateText].map(Self.bytes)
    case .place: ["52.52, 13.40", "40,7° N; 74,0° W"].map(Self.bytes)
    case .backup: [Self.backupFile(["[light]", "{}", "history"].map(Self.bytes), at: Self.start)]
    }
  }

  private static func bytes(_ text: String) -> [UInt8] { Array(text.utf8) }

  private static let commands = [
    "unlock 1h30m", "set temperature.low 35.6F", "set light.threshold now", "reset light.margin", "pet Mia out",
    "set curfew.window fri-mon sunset+30m to 6:30am and 12:00-13:00", "set curfew.latitude 52,5 N",
    "history --since 2d --pet Mia --json", "stats --since=7d", "archive settle", "keep-in until sunrise+1h",
    "away until monday 9am", "lock until 2027-01-10T08:00", "pet Mia curfew sat,sun 18:00 to 7am", "sim jam entry",
    "pet Mia indoor until 7am", "pet Mia reset", "alerts press x", "sim power low", "pair Aunt May --guest 7 days",
    "sim tag 0F00A1B2C3", "status\r\n1\nexit:0\nout:x", "unlock off", "stats --since 2020-01-01 --no-outings --json",
    "pets add Tom Cat 0F00A1B2C4\npets rename Mia \"Tom\"\npets remove Tom Cat\npets add mia last",
  ]

  private static let configText = """
    [light]
    threshold = 650
    max_dark = 1h30m
    [curfew]
    window = sat,sun sunset+30m to 06:30
    latitude = 52.52
    longitude = 13.40
    [flap]
    out_gpio = 23
    in_gpio = 24
    [rfid]
    device = /dev/serial0
    inside_device = /dev/ttyUSB0
    [outside]
    gpio = 26
    [pet Mia]
    tag = 0F00A1B2C3
    out_alert = 2h
    indoor = no
    [ibeacon]
    uuid = 7d3c9a52-1f64-4b0e-9c1a-5e8b2d40f6a7
    """

  private static var recordedText: String {
    var door = VirtualDoor(rules: file.settings.rules, zone: .utc, at: start)
    door.apply([.light(0), .goOut])
    door.tell([.manual(.locked, Term(length: .hours(1))), .indoor(pet: "Mia", Term())])
    let state = "state \(JSON.text(Checkpoint(door.door, at: door.now)))"
    let rows = zip([state, "pet Mia out", "stop", state], 1...).map {
      TraceRow.line(for: $0, at: start + .hours($1), in: .utc)
    }
    return ([TraceRow.header] + rows).joined(separator: "\n")
  }

  private static let traceText = """
    time,light,temperature,event
    2026-03-01T17:00:00Z,900,12.5,jam
    2026-03-01T18:00:00Z,300,,out
    2026-03-01T19:00:00Z,,,unlock 10m
    2026-03-01T19:00:10Z,,,keep-in until 7am
    2026-03-01T19:00:20Z,,,tag 0F00A1B2C3 inside
    2026-03-01T19:00:30Z,,,outside on
    2026-03-01T19:01:00Z,fail,,restart
    2026-03-01T20:00:00Z,,,set light.margin 5
    """

  private static var todaysStateText: String {
    var door = VirtualDoor(rules: file.settings.rules, zone: .utc, at: start)
    door.apply([.light(0), .goOut])
    var state = StoredState()
    state.door = Checkpoint(door.door, at: door.now).door
    let mia = PetIdentity(name: "Mia", tag: "0F00A1B2C3")
    state.petChanges = [
      PetChange(inFile: mia, now: PetIdentity(name: "Minka", tag: mia.tag)),
      PetChange(inFile: nil, now: PetIdentity(name: "Tom", tag: nil)),
    ]
    return JSON.text(state)
  }

  /// A state file of version 1 with every field. Later releases must still read it.
  public static let stateText = """
    {"version":1,"hasEverPaired":true,"phones":[{"address":"F0:00:00:00:00:01","name":"Zoë","pairedAt":1000}],
    "overrides":{"light.threshold":{"value":"500","fileValue":"650"}},
    "door":{"manual":"locked","timed":{"position":"unlocked","duration":600000,"end":2000,"isFromButton":true},
    "inCurfew":true,"readerPortWasOpen":true,"readerIsGarbled":true,
    "conditions":{"dark":true,"cold":false,"hot":false,"darkFor":3000,"lightFailed":false,"temperatureFailed":true},
    "bolt":{"arrived":"unlocked","wasMoving":true,"pulsedFor":"locked"},"atDoor":["Mia"],"lockedFor":5000,
    "pets":[{"name":"Mia","place":"out","isCertain":false,"since":4000}],
    "decision":{"position":"unlocked","reason":"pet-outside"},"decidedAt":6000}}
    """
}
