import Timekeeping

/// How long each guest has access. What a guest has set ends with that.
public struct Guests: Equatable, Sendable {
  /// By the guest's id.
  public private(set) var access: [String: Period]

  public static let longestOverride: Span = .days(1)

  init(memory: Memory, at now: Moment) { access = memory.guests.mapValues { Period($0, at: now) } }

  /// The term as it will really be.
  public func limit(_ term: Term, at now: Uptime) -> Term {
    guard case .guest(let id) = term.setter else { return term }
    let longest = min(access[id]?.endsAt.map { $0 - now } ?? Self.longestOverride, Self.longestOverride)
    return term.length.map { $0 <= longest } == true ? term : Term(length: longest, setter: term.setter)
  }

  public func admit(_ setter: Setter) -> Bool { if case .guest(let id) = setter { access[id] != nil } else { true } }

  var deadline: Uptime? { access.isEmpty ? nil : access.values.compactMap(\.endsAt).min() }

  func remember(in memory: inout Memory, at now: Uptime, isExact: Bool) {
    memory.guests = access.mapValues { $0.memory(at: now, isExact: isExact) }
  }

  mutating func change(_ id: String, to term: Term?, at now: Moment) { access[id] = term.map { Period($0, from: now) } }

  mutating func advance(to now: Moment) {
    if !access.isEmpty { access = access.compactMapValues { $0.advanced(to: now) } }
  }
}
