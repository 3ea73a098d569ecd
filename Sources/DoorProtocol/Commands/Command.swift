import DoorConfig
import DoorCore
import PlainText
import Timekeeping

/// The one command language, for the control socket, the UART, MQTT and traces.
public enum Command: Equatable, Sendable {
  public enum HistoryForm: Equatable, Sendable { case text, json, trace }

  case status(json: Bool)
  /// `lock`, `unlock` or, with nil, `auto`.
  case manual(Position?, duration: Span?)
  case get(String?)
  /// Without a value, `reset`.
  case set(String, to: String?)
  case pets(json: Bool)
  case pet(String, Whereabouts)
  case history(since: Span?, HistoryForm)
  case watch(json: Bool)
  case sim(WorldEvent)
  case pair
  case phones
  /// An address, or nil for all.
  case forget(String?)
  case help
  /// Stops the rules from moving the latch for as long as this connection lasts.
  case pause
  case jog(angle: Int)
  case reload
  /// Gives the rest of this connection the rights of MQTT.
  case viaMQTT

  public static let longestOverride: Span = .days(366)

  public init(_ line: String) throws {
    let words = line.words
    guard let typed = words.first else { throw InputError("no command; try help") }
    let verb = typed.lowercased()
    let rest = Array(words.dropFirst())
    guard let usage = Usage.all.first(where: { $0.verb == verb }) else {
      let guess = typed.count > 2 ? typed.nearest(in: Usage.all.filter { $0.place != .programs }.map(\.verb)) : nil
      throw InputError("unknown command \(typed.quoted); " + (guess.map { "did you mean \($0)?" } ?? "try help"))
    }
    guard let command = try Self.parse(verb, rest) else { throw InputError("usage: \(usage.synopsis)") }
    self = command
  }

  /// Nil if the arguments have the wrong shape.
  private static func parse(_ verb: String, _ rest: [String]) throws -> Command? {
    let tail = rest.joined(separator: " ")
    let only = rest.count == 1 ? rest[0].lowercased() : nil
    let json: Bool? = rest.isEmpty ? false : only == "--json" ? true : nil
    switch verb {
    case "status": return json.map(Command.status)
    case "pets": return json.map(Command.pets)
    case "watch": return json.map(Command.watch)
    case "lock", "unlock":
      let duration = rest.isEmpty ? nil : try Quantity.duration(tail, in: .seconds(1)...longestOverride)
      return .manual(verb == "lock" ? .locked : .unlocked, duration: duration)
    case "auto": return rest.isEmpty ? .manual(nil, duration: nil) : nil
    case "get": return rest.count <= 1 ? .get(rest.first) : nil
    case "set":
      let value = rest.dropFirst().drop { $0 == "=" }
      return value.isEmpty ? nil : .set(rest[0], to: value.joined(separator: " "))
    case "reset": return only.map { .set($0, to: nil) }
    case "pet":
      guard rest.count >= 2, let place = rest.last.flatMap({ Whereabouts(rawValue: $0.lowercased()) }) else {
        return nil
      }
      return .pet(rest.dropLast().joined(separator: " "), place)
    case "history": return try history(rest)
    case "sim": return rest.isEmpty ? nil : .sim(try WorldEvent(tail))
    case "pair": return rest.isEmpty ? .pair : nil
    case "phones": return rest.isEmpty ? .phones : nil
    case "forget": return only.map { .forget($0 == "all" ? nil : $0.uppercased()) }
    case "help": return .help
    case "pause": return rest.isEmpty ? .pause : nil
    case "jog":
      return try only.map {
        .jog(angle: try Quantity.integer($0, in: 0...180))
      }
    case "reload": return rest.isEmpty ? .reload : nil
    case "via": return only == "mqtt" ? .viaMQTT : nil
    default: throw InputError("\(verb) works only in petdoorctl")
    }
  }

  private static func history(_ arguments: [String]) throws -> Command? {
    var rest = arguments.flatMap { $0.lowercased().split(separator: "=", maxSplits: 1).map(String.init) }[...]
    var since = Span?.none
    var form = HistoryForm.text
    while let flag = rest.popFirst() {
      let value = rest.prefix { !$0.hasPrefix("--") }
      rest = rest.dropFirst(value.count)
      switch (flag, value.isEmpty, form) {
      case ("--since", false, _):
        since = try Quantity.duration(value.joined(separator: " "), in: .seconds(1) ... .days(36500))
      case ("--json", true, .text): form = .json
      case ("--trace", true, .text): form = .trace
      default: return nil
      }
    }
    return .history(since: since, form)
  }

  public var isChange: Bool {
    switch self {
    case .manual, .set, .pet, .forget: true
    default: false
    }
  }

  /// How a command that changes something is written in the journal and in traces.
  public var change: String? {
    switch self {
    case .manual(let position, let duration):
      (position.map { $0 == .locked ? "lock" : "unlock" } ?? "auto") + (duration.map { " \($0.compact)" } ?? "")
    case .set(let key, let value): value.map { "set \(key) \($0)" } ?? "reset \(key)"
    case .pet(let name, let place): "pet \(name) \(place.rawValue)"
    case .forget(let address): "forget \(address ?? "all")"
    default: nil
    }
  }
}

extension Rules {
  /// The pet that a person means.
  public func pet(called typed: String) throws -> Pet {
    guard flap.isFitted else { throw InputError("without [flap] switches the door does not track who is home") }
    let spellings = [typed.lowercased(), typed.unquoted.lowercased()]
    if let pet = pets.first(where: { spellings.contains($0.name.lowercased()) }) { return pet }
    throw InputError("no pet is called \(typed.quoted); \(typed.hint(among: pets.map(\.name)))")
  }
}

extension Configuration {
  /// `set` and `reset`, where `now` stands for the present light. Returns the key.
  public mutating func set(_ name: String, to value: String?, light: Double?) throws -> Key {
    let key = try Key.named(name)
    guard key.name == "light.threshold", value?.lowercased() == "now" else {
      try set(key, to: value)
      return key
    }
    guard let light else { throw InputError("there is no light reading now") }
    try set(key, to: light.plain(decimals: 0))
    return key
  }
}
