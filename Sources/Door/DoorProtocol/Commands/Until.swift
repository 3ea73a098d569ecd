import DoorConfig
import DoorCore
import PlainText
import Timekeeping

/// When an override ends by itself, as it was typed.
public enum Until: Equatable, Sendable {
  case after(Span)
  /// The next time that the clock or the sun gets there.
  case time(Curfew.Edge)
  /// Without a time, the start of that day.
  case day(NamedDay, Curfew.Edge?)

  static let synopsis: String = "[DURATION|until TIME]"

  static let keywords: [String] = ["until", "till", "til"]

  /// Nil if there are no words.
  init?(_ words: ArraySlice<String>) throws {
    guard let first = words.first?.lowercased() else { return nil }
    let rest = words.dropFirst().joined(separator: " ")
    if Self.keywords.contains(first) {
      guard let moment = try Self.moment(rest) else {
        throw InputError(
          "\(rest.isEmpty ? "until needs" : "\(rest.quoted) is not") a time such as 07:00, 7am, sunrise, tomorrow 9am, "
            + "monday or 2027-01-10")
      }
      self = moment
      return
    }
    let text = first == "for" ? rest : words.joined(separator: " ")
    if Quantity.number(text) == nil, try Self.moment(text) != nil {
      throw InputError("\(text.quoted) is a time, not a duration; say until \(text)")
    }
    self = .after(try Quantity.duration(withUnit: text, in: .seconds(1)...Command.longestOverride))
  }

  /// The day may come before the time or after it.
  private static func moment(_ typed: String) throws -> Until? {
    let text = typed.lowercased()
    if let edge = WindowSyntax.edge(text) { return .time(edge) }
    var words = text.words.filter { $0 != "at" && $0 != "on" }.map { $0.hasSuffix(",") ? String($0.dropLast()) : $0 }
    if words.count == 1, words[0].first?.isDigit == true { words = words[0].split(separator: "t").map(String.init) }
    for index in words.indices where index == 0 || index == words.count - 1 {
      guard let day = try NamedDay(words[index]) else { continue }
      words.remove(at: index)
      guard words != ["midnight"] else {
        throw InputError(
          "\(typed.quoted) could be either end of that day; give 00:00 for its start, or 24:00 for its end")
      }
      return words.isEmpty ? .day(day, nil) : WindowSyntax.edge(words.joined(separator: " ")).map { .day(day, $0) }
    }
    return nil
  }

  public var text: String {
    switch self {
    case .after(let span): max(span, .seconds(1)).compact
    case .time(let edge): "until \(WindowSyntax.show(edge))"
    case .day(let day, let edge): "until \(day.text)" + (edge.map { " " + WindowSyntax.show($0) } ?? "")
    }
  }
}

extension Door {
  /// What an override that was given now would come to.
  func term(_ until: Until?, setter: Setter, at now: Moment) throws -> Term {
    guard let until else { return Term(setter: setter) }
    let end: WallTime
    switch until {
    case .after(let span): return Term(length: span, setter: setter)
    case _ where !now.clockIsTrusted: throw InputError("the clock is not known to be right; give a duration such as 8h")
    case .time(let edge):
      guard let next = rules.curfew.next(edge, after: now.wall, in: zone) else {
        throw lackOfSun(edge, "in the next two days")
      }
      end = next
    case .day(let day, let edge): end = try time(edge ?? .clock(.zero), on: day, after: now.wall)
    }
    guard end - now.wall <= Command.longestOverride else {
      throw InputError("\(zone.local(end).day.iso) is more than a year away")
    }
    return Term(length: end - now.wall, end: end, setter: setter)
  }

  private func time(_ edge: Curfew.Edge, on day: NamedDay, after now: WallTime) throws -> WallTime {
    let times = day.days(seenFrom: zone.local(now).day).compactMap { rules.curfew.time(of: edge, on: $0, in: zone) }
    if let time = times.first(where: { $0 > now }) { return time }
    guard let past = times.last.map(zone.local) else { throw lackOfSun(edge, "on that day") }
    throw InputError("\(past.day.iso) \(past.time.clockFace) has passed already")
  }

  private func lackOfSun(_ edge: Curfew.Edge, _ when: String) -> InputError {
    guard rules.curfew.latitude != nil, rules.curfew.longitude != nil else {
      return InputError("a time by the sun needs curfew.latitude and curfew.longitude")
    }
    return InputError("there is no \(WindowSyntax.show(edge)) here \(when); give a time such as 07:00")
  }
}
