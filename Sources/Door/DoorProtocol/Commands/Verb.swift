import DoorConfig
import PlainText

/// The first word of a command, in the order in which `help` lists them.
public enum Verb: String, CaseIterable, Sendable {
  case status
  case keepIn = "keep-in"
  case lock, unlock, auto, away, get, set, reset, pets, pet, history, stats, watch, replay, sim, pair, invite, phones
  case forget, alerts, setup, backup, restore, doctor, calibrate, help, me, pause, jog, reload, via, report, archive

  /// What people also type.
  private static let synonyms: [String: Verb] = [
    "open": .unlock, "close": .lock, "shut": .lock, "automatic": .auto, "state": .status, "log": .history,
    "logs": .history, "events": .history, "unpair": .forget, "?": .help, "keepin": .keepIn, "keep_in": .keepIn,
  ]

  public init?(typed: String) {
    guard let verb = Verb(rawValue: typed.lowercased()) ?? Self.synonyms[typed.lowercased()] else { return nil }
    self = verb
  }

  /// Parsing, rights, help, completion and the manual all follow from this.
  public var declaration: Declaration {
    switch self {
    case .status:
      Declaration(
        "[--json]", "the latch, why, and what will change it", for: .readers.union([.stranger])
      ) { $0.wantsJSON.map(Command.status) }
    case .keepIn:
      Declaration(
        "[off|DURATION|until TIME]", "nobody goes out, everybody may come home",
        detail: "It ends any lock or unlock, and auto ends it. The reply says what this build cannot do.",
        for: .household
      ) { $0.only == "off" ? .endKeepIn : .keepIn($0.only == "on" ? nil : try $0.until) }
    case .lock:
      Declaration(
        "[off|DURATION|until TIME]", "lock by hand, until auto or for that long",
        detail: "It is obeyed even with a pet outside. It succeeds once stored, without waiting for the bolt. "
          + "From a guest, and by default from MQTT, it is a keep-in.",
        for: .household
      ) { $0.only == "off" ? .endManual(.locked) : .manual(.locked, try $0.until) }
    case .unlock:
      Declaration(
        "[off|DURATION|until TIME]", "unlock by hand, until auto or for that long",
        detail: "unlock off ends it early, and leaves a lock, keep-in or away in force.", for: .household
      ) { $0.only == "off" ? .endManual(.unlocked) : .manual(.unlocked, try $0.until) }
    case .auto:
      Declaration("end lock, unlock, keep-in and away", for: .household, means: .manual(nil, nil))
    case .away:
      Declaration(
        "[off|DURATION|until TIME]", "the pets are away with you: bar both ways, and expect nothing",
        detail: "It ends any lock or unlock. A known tag at the outside reader ends it, and lets that pet in.",
        for: .owners
      ) { $0.only == "off" ? .endAway : .away($0.only == "on" ? nil : try $0.until) }
    case .get:
      Declaration(
        "[SECTION.KEY]", "settings, and where each comes from",
        detail: "One key's bare value goes to standard output, and its source to standard error.", for: .readers
      ) { $0.words.count <= 1 ? .get($0.words.first) : nil }
    case .set:
      Declaration(
        "SECTION.KEY VALUE", "change a rule", detail: "Wiring and access can be changed only in the file.",
        for: .owners
      ) { $0.setting }
    case .reset:
      Declaration("SECTION.KEY", "back to the file's value", for: .owners) {
        $0.only.map { .set($0, to: nil) }
      }
    case .pets:
      Declaration(
        "[add|rename|remove NAME] [TAG|NEW] [--json]", "who is where; add, rename or remove a pet",
        detail:
          "The forms are add NAME [TAG], rename OLD NEW and remove NAME. TAG may be last, for the newest unknown one. Adding a pet that the door has already gives it that tag. "
          + "The door remembers these changes, and leaves the config file as it is.", for: .readers
      ) { try $0.pets }
    case .pet:
      Declaration(
        "NAME home|out|indoor|outdoor|reset|curfew WINDOW \(Until.synopsis)",
        "correct where a pet is, or say whether it may go out",
        detail:
          "indoor keeps the pet in, for a while if you say so, and outdoor ends that. curfew keeps it in at set hours, and curfew none ends that. "
          + "After you have mended what made a sensor miss the pet, reset starts the record that pets shows afresh.",
        for: .household
      ) { try $0.pet }
    case .history:
      Declaration(
        "[--since WHEN] [--pet NAME] [--json|--trace|--chart]", "what has happened",
        detail:
          "A chart and the events of the last day, or since a DURATION ago, today, yesterday, a time, or a date such as "
          + "2026-03-01, 2026-03 or 2026. WHEN may also be years, such as 2y, or all. "
          + "--trace prints CSV for replay, by default of the last week, and --chart the means of the readings as JSON. "
          + "--pet shows one pet's days and events, by default of the last week.",
        for: .people
      ) { try $0.history }
    case .stats:
      Declaration(
        "[--since WHEN] [--json [--no-outings]]", "each pet's days, and time locked by reason",
        detail:
          "By default of the last seven days, beside what is usual. A longer period is shown by month or by year. Over Bluetooth it gives only the totals.",
        for: .people
      ) { try $0.stats }
    case .watch:
      Declaration("[--json]", "follow changes live", for: .readers) { $0.wantsJSON.map(Command.watch) }
    case .replay:
      Declaration(
        "TRACE [--config FILE] [--compare FILE|--alerts]", "what the door would have done; - is standard input",
        detail:
          "It needs no daemon. --compare shows a second config beside the first, and --alerts the alerts in place of the decisions. For a file that leaves something open, "
          + "there are --time HEADING, --light HEADING, --temperature HEADING, --units F,lux, --dates dmy or mdy, and --zone UTC-05:00 or local.",
        tool: .replay)
    case .sim:
      Declaration("EVENT", "change the world of petdoord --simulate", for: .thePi) {
        $0.words.isEmpty ? nil : .sim(try WorldEvent($0.text))
      }
    case .pair:
      Declaration(
        "[NAME] [--guest] \(Until.synopsis)", "let one phone pair, within two minutes",
        detail: "History shows the name. A guest has fewer rights, which end by themselves if you say when.",
        for: .thePi
      ) { try Invitation($0.words).map(Command.pair) }
    case .invite:
      Declaration(
        "NAME [--guest] \(Until.synopsis)", "show a QR code that opens the door's page on a phone",
        detail: "It needs [web]. Whoever has the code or its address has that access, until you forget NAME.",
        for: .hosts
      ) { try Invitation($0.words).flatMap { $0.name == nil ? nil : .invite($0) } }
    case .phones:
      Declaration("[--json]", "list the paired and invited phones", for: .hosts) { $0.wantsJSON.map(Command.phones) }
    case .forget:
      Declaration(
        "NAME|ADDRESS|all", "revoke a phone", detail: "Forgetting the last one does not open the door to everyone.",
        for: .hosts
      ) { $0.words.isEmpty ? nil : .forget($0.only == "all" ? nil : $0.text) }
    case .backup:
      Declaration(
        "FILE", "save config, state and history in one file", detail: "Only root may, and the door keeps running.",
        tool: .backup)
    case .restore:
      Declaration(
        "FILE", "put a backup in their place",
        detail: "Only root may. It checks the whole file first, and keeps what it replaces.", tool: .restore)
    case .doctor:
      Declaration(
        "[--fix|--report] [--config FILE]", "find set-up mistakes",
        detail:
          "It needs no daemon. --fix shows its changes to the system's files, asks, and keeps a backup. "
          + "--report prints a text for a bug report, with no secrets, addresses or location. "
          + "The package runs --protect-secrets, which makes only the changes to who can read what, without asking.",
        tool: .doctor)
    case .calibrate:
      Declaration(
        "[--config FILE]", "find the servo's angles and the light threshold",
        detail: "It writes them to the settings. A running door's rules pause meanwhile.", tool: .calibrate)
    case .help:
      Declaration("[COMMAND]", "this list, or more about one command", for: .people.union([.stranger])) {
        // "help me" is a plea, and not about the command me.
        .help($0.only == "me" ? nil : $0.words.first.flatMap(Verb.init(typed:)))
      }
    case .pause:
      Declaration(
        "keep the rules off the latch until the connection closes or has been silent for 10 minutes",
        for: .thePi, isForPrograms: true, means: .pause)
    case .jog:
      Declaration("ANGLE [entry]", "turn a servo while paused", for: .thePi, isForPrograms: true) {
        let isEntry = $0.words.count == 2 && $0.words[1].lowercased() == "entry"
        guard $0.words.count == 1 || isEntry else { return nil }
        return .jog(angle: try Quantity.integer($0.words[0], in: 0...180), isEntry: isEntry)
      }
    case .reload:
      Declaration("read the config again", for: .thePi, isForPrograms: true, means: .reload)
    case .via:
      Declaration(
        "mqtt [strict]|token TOKEN", "lower this connection's rights to those of MQTT, or of an invited phone",
        detail: "With strict, they are as if mqtt.allow_unlock were off.",
        for: .thePi.union([.bridge, .trustedBridge, .webServer]), isForPrograms: true
      ) { $0.via }
    case .alerts:
      Declaration(
        "test|subscribe", "send a test alert, or show the ntfy topic that alerts go to",
        detail:
          "Whoever knows the topic can read the alerts, so keep it secret.",
        for: .hosts.union([.notifier])
      ) { $0.alerts }
    case .me:
      Declaration(
        "this sender's role, and the commands that it may give, as JSON", for: .people, isForPrograms: true, means: .me)
    case .setup:
      Declaration(
        "[--config FILE]", "set the door up, or add a part to it, by questions",
        detail: "Run it again after a reboot or Ctrl-C, and it carries on.", tool: .setup)
    case .report:
      Declaration(
        "JSON", "say which alerts were taken, and whether they can be delivered", for: .notifiers, isForPrograms: true
      ) {
        (try? JSON.decode(DeliveryReport.self, from: $0.text)).map(Command.report)
      }
    case .archive:
      Declaration(
        "paths|export|prepare|settle", "the daemon's part in backup and restore", for: [.root], isForPrograms: true
      ) {
        $0.only.flatMap(Archive.Step.init).map(Command.archive)
      }
    }
  }

  public var synopsis: String { "\(rawValue) \(declaration.arguments)".trimmed }

  /// Those that people use.
  public static var listed: [Verb] { allCases.filter { !$0.declaration.isForPrograms } }
}
