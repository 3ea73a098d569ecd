import DoorConfig
import DoorCore
import PlainText
import Timekeeping

/// The one command language, for the control socket, the UART, MQTT and traces.
public enum Command: Equatable, Sendable {
  public enum HistoryForm: Equatable, Sendable { case text, json, trace, chart }
  public enum StatsForm: Equatable, Sendable { case text, json, jsonWithoutOutings }

  case status(json: Bool)
  /// `lock`, `unlock` or, with nil, `auto`.
  case manual(Position?, Until?)
  case keepIn(Until?)
  case endKeepIn
  case away(Until?)
  case endAway
  /// The original app's `1` and `0`: `lock` and `auto`, with rights and replies of their own.
  case digit(locks: Bool)
  /// `lock off` and `unlock off`, which leave every other order in force.
  case endManual(Position)
  case get(String?)
  /// Without a value, `reset`.
  case set(String, to: String?)
  case pets(json: Bool)
  case roster(RosterCommand)
  case pet(String, Whereabouts)
  case indoor(String, Until?)
  case outdoor(String)
  case petCurfew(String, [Curfew.Window])
  /// Starts a pet's record of its ways in afresh.
  case resetRecord(String)
  case history(since: Since?, HistoryForm, pet: String? = nil)
  case stats(since: Since?, StatsForm)
  case watch(json: Bool)
  case sim(WorldEvent)
  case pair(Invitation)
  case invite(Invitation)
  case phones(json: Bool)
  /// Who the sender is, and what it may do.
  case me
  /// A name or an address, or nil for all.
  case forget(String?)
  /// About one verb, or with nil all.
  case help(Verb?)
  /// Stops the rules from moving the latch for as long as this connection lasts.
  case pause
  case jog(angle: Int, isEntry: Bool = false)
  case reload
  /// Gives the rest of this connection the rights of MQTT, or less if the bridge's own config says so.
  case viaMQTT(mayUnlock: Bool)
  /// Gives it the rights of an invited phone, or with a wrong token none.
  case viaToken(String)
  case alerts
  /// Has `petdoor-notify` send a test message.
  case testAlerts
  /// Shows the ntfy topic.
  case subscribe
  /// The code of a button in an alert.
  case press(String)
  case report(DeliveryReport)
  case archive(Archive.Step)

  public static let longestOverride: Span = .days(366)

  public init(_ line: String) throws {
    let words = line.words
    guard let typed = words.first else { throw InputError("no command; try help") }
    guard let verb = Verb(typed: typed) else {
      let names = Verb.listed.map(\.rawValue)
      let joined = Verb(typed: words.prefix(2).joined(separator: "-"))?.rawValue
      let guess =
        joined ?? names.first { $0.hasPrefix("\(typed.lowercased())-") }
        ?? (typed.count > 2 ? typed.nearest(in: names) : nil)
      throw InputError("unknown command \(typed.quoted); " + (guess.map { "did you mean \($0)?" } ?? "try help"))
    }
    guard case .command(let parse) = verb.declaration.action else {
      throw InputError("\(verb.rawValue) works only in petdoorctl")
    }
    guard let command = try parse(Arguments(words: Array(words.dropFirst()))) else {
      throw InputError("usage: \(verb.synopsis)")
    }
    self = command
  }

  public var verb: Verb {
    switch self {
    case .status: .status
    case .manual(.locked, _), .digit(locks: true): .lock
    case .manual(.unlocked, _): .unlock
    case .manual(nil, _), .digit(locks: false): .auto
    case .endManual(let position): position == .locked ? .lock : .unlock
    case .keepIn, .endKeepIn: .keepIn
    case .away, .endAway: .away
    case .get: .get
    case .set(_, let value): value == nil ? .reset : .set
    case .pets, .roster: .pets
    case .me: .me
    case .pet, .indoor, .outdoor, .petCurfew, .resetRecord: .pet
    case .history: .history
    case .stats: .stats
    case .archive: .archive
    case .watch: .watch
    case .sim: .sim
    case .pair: .pair
    case .phones: .phones
    case .forget: .forget
    case .help: .help
    case .pause: .pause
    case .jog: .jog
    case .reload: .reload
    case .viaMQTT, .viaToken: .via
    case .invite: .invite
    case .alerts, .testAlerts, .subscribe, .press: .alerts
    case .report: .report
    }
  }

  /// The pet that it changes something for.
  public var pet: String? {
    switch self {
    case .pet(let name, _), .indoor(let name, _), .outdoor(let name), .petCurfew(let name, _),
      .resetRecord(let name):
      name
    default: nil
    }
  }

  public func naming(pet name: String) -> Command {
    switch self {
    case .pet(_, let place): .pet(name, place)
    case .indoor(_, let until): .indoor(name, until)
    case .outdoor: .outdoor(name)
    case .petCurfew(_, let windows): .petCurfew(name, windows)
    case .resetRecord: .resetRecord(name)
    default: self
    }
  }

  /// How it is written in the journal and in traces. Nil for a command that changes nothing that is stored.
  public var change: String? {
    let arguments: [String?]
    switch self {
    case .digit: return verb.rawValue
    case .manual(_, let until), .keepIn(let until), .away(let until): arguments = [until?.text]
    case .endKeepIn, .endAway, .endManual: arguments = ["off"]
    case .petCurfew(let name, let windows): arguments = [name, "curfew", WindowSyntax.show(windows)]
    case .indoor(let name, let until): arguments = [name, "indoor", until?.text]
    case .outdoor(let name): arguments = [name, "outdoor"]
    case .resetRecord(let name): arguments = [name, "reset"]
    case .set(let key, let value): arguments = [key, value]
    case .pet(let name, let place): arguments = [name, place.rawValue]
    case .roster(let edit): arguments = [edit.text]
    case .forget(let phone): arguments = [phone ?? "all"]
    case .status, .get, .pets, .history, .watch, .sim, .pair, .phones, .help, .pause, .jog, .reload, .viaMQTT,
      .viaToken, .invite, .alerts, .testAlerts, .press, .report, .stats, .archive, .me, .subscribe:
      return nil
    }
    return ([verb.rawValue] + arguments.compactMap { $0 }).joined(separator: " ")
  }
}
