import DoorConfig
import DoorCore
import PlainText
import Timekeeping

/// When an override ends by itself, as it was typed.
public enum Until: Equatable, Sendable {
  case after(Span)
  /// The next time that the clock or the sun gets there.
  case time(Curfew.Edge)

  static let synopsis: String = "[DURATION|until TIME]"

  /// Nil if there are no words.
  init?(_ words: ArraySlice<String>) throws {
    guard let first = words.first?.lowercased() else { return nil }
    let rest = words.dropFirst().joined(separator: " ")
    if ["until", "till", "til"].contains(first) {
      guard let edge = WindowSyntax.edge(rest.lowercased()) else {
        throw InputError(
          "\(rest.isEmpty ? "until needs" : "\(rest.quoted) is not") a time such as 07:00, 7am or sunrise")
      }
      self = .time(edge)
      return
    }
    let text = first == "for" ? rest : words.joined(separator: " ")
    if Quantity.number(text) == nil, WindowSyntax.edge(text.lowercased()) != nil {
      throw InputError("\(text.quoted) is a time, not a duration; say until \(text)")
    }
    self = .after(try Quantity.duration(withUnit: text, in: .seconds(1)...Command.longestOverride))
  }

  public var text: String {
    switch self {
    case .after(let span): max(span, .seconds(1)).compact
    case .time(let edge): "until \(WindowSyntax.show(edge))"
    }
  }
}

extension Door {
  /// What an override that was given now would come to.
  func term(_ until: Until?, setter: Setter, at now: Moment) throws -> Term {
    var term = Term(setter: setter)
    switch until {
    case nil: break
    case .after(let span): term.length = span
    case .time(let edge):
      term.end = try time(of: edge, after: now)
      term.length = term.end.map { $0 - now.wall }
    }
    return term
  }

  private func time(of edge: Curfew.Edge, after now: Moment) throws -> WallTime {
    guard now.clockIsTrusted else { throw InputError("the clock is not known to be right; give a duration such as 8h") }
    if let time = rules.curfew.next(edge, after: now.wall, in: zone) { return time }
    guard rules.curfew.latitude != nil, rules.curfew.longitude != nil else {
      throw InputError("a time by the sun needs curfew.latitude and curfew.longitude")
    }
    throw InputError("there is no \(WindowSyntax.show(edge)) here in the next two days; give a time such as 07:00")
  }
}
