import DoorReplay
import DoorText
import PlainText
import Testing
import Timekeeping

struct OwnersFileTests {
  /// Cold from 18:00 to 20:00 on 25 March.
  static let frost = [
    "2026-03-25T17:00:00+00:00,unlocked,clear", "2026-03-25T18:01:00+00:00,locked,cold",
    "2026-03-25T20:01:00+00:00,unlocked,clear",
  ]

  func play(_ text: String, _ flags: [String: String] = [:], config: String = "", other: String? = nil) throws -> (
    rows: [String], replay: Replay
  ) {
    var replay = Replay(
      file: try parse(config), other: try other.map(parse), zone: .utc, options: try TraceOptions { flags[$0] })
    var rows: [String] = []
    for chunk in [Array(text.utf8), []] { try replay.feed(chunk) { rows.append($0) } }
    return (rows, replay)
  }

  /// In `row`, {H} and {h} are the hour of 24 and of 12, {U} is Unix time, and {C}, {F} and {K} the temperature.
  static func file(_ header: String, _ row: String) -> String {
    let rows = zip(17...21, [10, -5, -5, 10, 10]).map { hour, celsius in
      [
        "{H}": hour, "{h}": hour - 12, "{U}": utc(2026, 3, 25, hour).sinceEpoch.seconds, "{C}": celsius,
        "{F}": celsius * 9 / 5 + 32, "{K}": celsius + 273,
      ].reduce(row) { $0.replacing($1.key, with: "\($1.value)") }
    }
    return ([header] + rows).joined(separator: "\n")
  }

  @Test(arguments: [
    ("Time,Outdoor Temperature (°F),Indoor Temperature (°F),Dew Point (°F)", "2026-03-25 {H}:00,{F},70,20"),
    ("Timestamp,Air Temp (C),Brightness (raw)", "2026-03-25T{H}:00Z,{C},812.5"),
    (
      "Timestamp for sample frequency every 15 min min, Temperature_Celsius,Relative_Humidity",
      "2026-03-25 {H}:00:00,{C},80"
    ),
    (
      "latitude,longitude,elevation,utc_offset_seconds,timezone,timezone_abbreviation\n40,-100,500,-43200,Etc,-12\n\ntime,temperature_2m (°C)",
      "2026-03-25T0{h}:00,{C}"
    ),
    ("Date,Time,AM/PM,Temp (C)", "3/25/2026,{h}:00,PM,{C}"), ("Time,Temp (C),TZ", "2026-03-25 0{h}:00,{C},-12:00"),
    ("Time,Temp\nUTC-12,C", "2026-03-25 0{h}:00,{C}"), ("Time (EST),Temp (C)", "2026-03-25T{H}:00Z,{C}"),
    ("Time zone: GMT-12:00\nTime,Temp (C)", "2026-03-25 0{h}:00,{C}"),
    ("time,light,temperature", "{U},900,{C}"), ("time,light,temperature,event,note", "{U},900,{C},,rain"),
    ("time,Temperature in °C", "2026-03-25 {H}:00,{C}"),
    ("Date,Time,Temperature °F,Light,Lightning Count", "3/25/2026,{h}:00\u{202F}PM,{F},--,3"),
    ("Datum;Uhrzeit;Außentemperatur [°C];Innentemperatur", "25.03.2026;{H}:00;{C},0;21,5"),
    ("date,temp (K)", "25/03/2026 {H}:00,{K}"),
    ("dateutc,tempf,humidity", "25-Mar-2026 {h}:00 p.m.,{F},80"),
    ("dateTime,outTemp_F,inTemp_F", "{U},{F},70"),
    ("Plot Title: porch\n#,\"Date Time, GMT+00:00\",\"Temp, °F\"", "1,\"March 25, 2026 {H}:00\",{F}"),
    ("TIMESTAMP,RECORD,Air_Temp\nTS,RN,Deg F\n,,Smp", "2026-03-25 {H}:00:00,1,{F}"),
    ("time,temperature (C),Illuminance (lx),Solar (W/m²)", "{U}000,{C},20000,180"),
    (",Indoor,,Outdoor,\nTime,Humidity(%),Temperature(℃),Humidity(%),Temperature(℃)", "{U},40,21,80,{C}"),
    ("time,Temp (°C),Light (lux)", "{U},{C},\"1,200.0\""), ("time;Temp (°C);Light (lux)", "{U};{C};1.200,0"),
    ("time,Temp (°C),Light (lux)", "{U},{C},612.125"),
  ])
  func aDownloadGivesWhatACleanTraceDoes(header: String, row: String) throws {
    #expect(try play(Self.file(header, row)).rows == Self.frost)
  }

  @Test func itSaysWhatItUsedAndLeftOut() throws {
    let text = Self.file("Date,Time,Temp Out (F),Temp In (F),Light (lux),Rain", "25/03/2026,{H}:00,{F},70,9000,0")
    #expect(
      try play(text).replay.notes == [
        "Used \"Date\" and \"Time\" as local time, day first; \"Light (lux)\" as light in lux, converted to ADC counts; "
          + "\"Temp Out (F)\" as temperature in °F.", "Left out \"Temp In (F)\" and \"Rain\".",
      ])
  }

  @Test(arguments: [
    (
      "time,Temp 1,Temp 2", "{U},{C},20", "could be \"Temp 1\" or \"Temp 2\"",
      ["--temperature": "temp 1", "--units": "C"]
    ),
    (
      "time,Probe,Rain", "{U},{C},0", "name one with --light or --temperature",
      ["--temperature": "Probe", "--units": "C"]
    ),
    ("time,Indoor Temp (C)", "{U},{C}", "--temperature HEADING", ["--temperature": "Indoor Temp (C)"]),
    ("time,Temp In (C)", "{U},{C}", "--temperature HEADING", ["--temperature": "Temp In (C)"]),
    ("time,Temperature (°C cellar)", "{U},{C}", "--temperature HEADING", ["--temperature": "Temperature (°C cellar)"]),
    ("Zeit,Temperatur Innen(℃),Taupunkt(℃)", "{U},21,{C}", "could be", ["--temperature": "Taupunkt(℃)"]),
    ("time,室外 (℃)", "{U},{C}", "could be", ["--temperature": "室外 (℃)"]),
    ("time,temperature_2m (°C),daylight_duration (s)", "{U},{C},600", "--light none", ["--light": "none"]),
    ("time,Air Temp", "{U},{K}", "give --units F", ["--units": "K"]),
    ("Date,Time,Temperature", "3/25/2026,{h}:00 PM,{F}", "give --units F or --units C", ["--units": "F"]),
    ("time,temperature,humidity", "{U},{F},80", "give --units F or --units C", ["--units": "F"]),
    ("dateTime,usUnits,outTemp", "{U},1,{F}", "give --units F or --units C", ["--units": "F"]),
    (
      "\t\tHi\tTemp\tLow\tIn\nDate\tTime\tTemp\tOut\tTemp\tTemp", "25/3/2026\t{h}:00p\t30\t{C}\t9\t21", "names no unit",
      ["--units": "C"]
    ),
    ("time,Temp (C),Brightness", "{U},{C},300", "give --units lux or --units count", ["--units": "lux"]),
    ("Logged,Temp (C)", "{U},{C}", "name one with --time", ["--time": "logged"]),
    ("time,temperature", "{U},{F}", "give --units F or --units C", ["--units": "F"]),
    ("Time,Light,Temperature,Event", "{U},,{F},", "give --units F or --units C", ["--units": "F"]),
    ("Time (AOET),Temp (C)", "2026-03-25 0{h}:00,{C}", "time zone as \"AOET\"", ["--zone": "UTC-12"]),
    ("Time,Temp (C),Timezone", "2026-03-25 {H}:00,{C},Europe/London", "--zone local", ["--zone": "local"]),
    ("Timezone,Europe/London\nTime,Temp (C)", "2026-03-25 {H}:00,{C}", "--zone local", ["--zone": "local"]),
    ("time,temperature (C)", "03/25/26 {H}:00,{C}", "short year", ["--dates": "mdy"]),
  ])
  func whatIsUnclearNamesACureThatWorks(header: String, row: String, cause: String, cure: [String: String]) throws {
    let text = Self.file(header, row)
    #expect { try play(text) } throws: { ($0 as? TraceError)?.cause.contains(cause) == true }
    #expect(try play(text, cure).rows == Self.frost)
  }

  @Test(arguments: [
    ("time;Helligkeit (Lux)", "{U};12.500", [:], "the point in \"12.500\" could mark thousands"),
    ("time;Helligkeit (Lux)", "{U};12,500", [:], "the comma in \"12,500\" could mark thousands"),
    ("time,Temp,Temp", "{U},1,2", [:], "several columns are called"),
    ("time,Temp,Temp", "{U},1,2", ["--temperature": "Temp"], "several columns are called"),
    ("time,Solar Rad.(w/m2)", "{U},300", ["--light": "Solar Rad.(w/m2)"], "cannot be converted"),
    ("time,Temp (℉)", "{U},{F}", ["--units": "C"], "is in °F, which is not what --units says"),
  ])
  func whatWouldBeAGuessIsRefused(header: String, row: String, flags: [String: String], cause: String) {
    #expect { try play(Self.file(header, row), flags) } throws: { ($0 as? TraceError)?.cause.contains(cause) == true }
  }

  @Test(arguments: [
    ("--", "nothing from \"Temp\", which has no readings."), ("{F} °F", "the unit that its cells name."),
  ])
  func itSaysWhatTheCellsHeld(cell: String, note: String) throws {
    #expect(try play(Self.file("time,Temp", "{U},\(cell)")).replay.notes[0].hasSuffix(note))
  }

  @Test func aLaterDateSettlesTheOrderOfEarlierOnes() throws {
    let early = "time,light (raw)\n01/03/2026 12:00,900\n02/03/2026 12:00,40\n"
    #expect(try play(early + "13/03/2026 12:00,40").rows[1] == "2026-03-02T12:01:00+00:00,locked,dark")
    #expect(try play(early + "02/13/2026 12:00,40").rows[1] == "2026-02-03T12:01:00+00:00,locked,dark")
    #expect { try play(early) } throws: { ($0 as? TraceError)?.line == 2 }
    #expect { try play(early + "13/03/2026 12:00,40\n03/14/2026 12:00,40") } throws: { ($0 as? TraceError)?.line == 5 }
  }

  @Test func aZoneInTheHeadingIsUsed() throws {
    let rows = try play("\"Date Time, GMT-05:00\",light (raw)\n2026-03-01 12:00,900").rows
    #expect(rows == ["2026-03-01T17:00:00+00:00,unlocked,clear"])
  }

  @Test(arguments: [(30, "locked,dark"), (80, "unlocked,clear")]) func luxIsNoCount(lux: Int, decision: String) throws {
    #expect(try play("time,light (lux)\n2026-03-01 12:00,\(lux)").rows[0].hasSuffix(decision))
  }

  @Test func homeAssistantsEntitiesAreMerged() throws {
    let text =
      Self.file("entity_id,state,last_changed", "sensor.garden_temperature,{C},2026-03-25T{H}:00:00.000Z")
      + "\nsensor.garden_temperature,unavailable,2026-03-25T19:00:00.500Z\nlight.porch_light,on,2026-03-25T17:00:00.000Z"
      + Self.file("", "sensor.garden_illuminance,9000.5,2026-03-25T{H}:00:00.000Z")
    var flags = ["--temperature": "sensor.garden_temperature", "--light": "sensor.garden_illuminance"]
    #expect { try play(text) } throws: {
      ($0 as? TraceError)?.cause.contains("could be \"sensor.garden_illuminance") == true
    }
    #expect { try play(text, flags) } throws: { "\($0)".contains("--units lux or --units count") }
    flags["--units"] = "C,lux"
    let (rows, replay) = try play(text, flags)
    #expect(rows == Self.frost && replay.notes.last == "Left out \"light.porch_light\".")
  }

  @Test func aQueueOfPetsPassesOneByOne() throws {
    let passages = (0..<2001).map { "2026-03-01T00:00Z,,\($0 % 2 == 0 ? "out" : "in")\n" }.joined()
    let text = "time,light (raw),event\n\(passages)2026-03-01T06:00Z,40,\n2026-03-01T07:00Z,40,"
    #expect(try play(text, config: withFlap).rows.last == "2026-03-01T06:01:00+00:00,unlocked,pet-outside")
  }

  @Test func twoConfigsAreSetSideBySide() throws {
    let replay = try play(Self.file("time,temperature (C)", "{U},{C}"), other: "[temperature]\ndelay = 31m").replay
    let lines = replay.comparison!.lines(names: ["a", "b"], tallies: [replay.tally, replay.otherTally!], zone: .utc)
      .map { $0.words.joined(separator: " ") }
    #expect(lines.contains("Moves 2 2") && lines.contains("Hours locked 2.0 2.0"))
    #expect(
      lines.suffix(4) == [
        "They differ for 1 h, in 2 periods:", "From To For A B",
        "2026-03-25 18:01 2026-03-25 18:31 30 min locked (cold) unlocked (clear)",
        "2026-03-25 20:01 2026-03-25 20:31 30 min unlocked (clear) locked (cold)",
      ])
    #expect(lines.first { $0.hasPrefix("differ") }?.count { $0 == "█" } == 14)
  }
}
