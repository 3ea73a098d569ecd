import DoorConfig
import PlainText

/// Something that happens to the simulated door, from `sim` or a trace.
public enum WorldEvent: Equatable, Sendable {
  /// Nil makes reads fail.
  case light(Int?)
  case temperature(Double?)
  case jam(Bool)
  case jamEntry(Bool)
  case goOut, comeIn
  case tag(String)
  case tagInside(String)
  case outside(Bool)
  case release(Bool)
  case reader(works: Bool)
  case power(isLow: Bool)
  case button
  case nudge
  /// A push from outside that only rattles the flap.
  case knock
  case propFlap(Bool)

  public static let forms: [String] = [
    "light N|fail", "temperature C|fail", "jam [entry]", "unjam [entry]", "out", "in",
    "tag ID [inside]", "outside on|off", "release on|off", "reader fail|ok", "button", "nudge", "knock",
    "flap open|shut",
    "power low|ok",
  ]

  public static let verbs: [String] = forms.map { String($0.prefix { $0 != " " }) }

  public init(_ text: String) throws {
    let words = text.lowercased().words
    let verb = words.first ?? ""
    let rest = words.dropFirst().joined(separator: " ")
    switch (verb, rest) {
    case ("light", "fail"): self = .light(nil)
    case ("light", _): self = .light(try Quantity.integer(rest, in: 0...1023))
    case ("temperature", "fail"): self = .temperature(nil)
    case ("temperature", _): self = .temperature(try Quantity.temperature(rest))
    case ("jam", ""), ("unjam", ""): self = .jam(verb == "jam")
    case ("jam", "entry"), ("unjam", "entry"): self = .jamEntry(verb == "jam")
    case ("out", ""): self = .goOut
    case ("in", ""): self = .comeIn
    case ("tag", _) where words.last == "inside":
      self = .tagInside(try Quantity.tag(rest.dropLast("inside".count).trimmed))
    case ("tag", _): self = .tag(try Quantity.tag(rest))
    case ("outside", "on"), ("outside", "off"): self = .outside(rest == "on")
    case ("release", "on"), ("release", "off"): self = .release(rest == "on")
    case ("reader", "ok"), ("reader", "fail"): self = .reader(works: rest == "ok")
    case ("power", "low"), ("power", "ok"): self = .power(isLow: rest == "low")
    case ("button", ""): self = .button
    case ("nudge", ""): self = .nudge
    case ("knock", ""): self = .knock
    case ("flap", "open"), ("flap", "shut"): self = .propFlap(rest == "open")
    default: throw InputError("unknown event \(text.quoted); use one of \(Self.forms.joined(separator: ", "))")
    }
  }
}

/// A board whose devices are simulated.
public protocol Simulation: AnyObject {
  /// Wires the world as the settings say, and returns the wiring for the drivers to use.
  func wire(as settings: Settings) -> Wiring
  func apply(_ event: WorldEvent) throws
}
