import DoorCore
import Timekeeping

/// Why a message did not get through.
public struct DeliveryFailure: Error, Equatable, Sendable, CustomStringConvertible {
  public enum Kind: Equatable, Sendable {
    case passing
    /// It is this message that was refused, so another might do better.
    case aboutMessage
    /// The login was refused. ntfy bars an address, with the household's phones, that fails more than once a minute.
    case login
    /// The server has asked to be left alone for so long.
    case busy(Span)
  }

  /// It names no secret.
  public let description: String
  public var kind: Kind
  /// The start of what the server said, which only a test shows.
  public var answer: String?

  public init(_ description: String, kind: Kind = .passing) {
    self.description = description
    self.kind = kind
  }
}

/// Says when the next attempt may be made, after failures.
struct RetryPace {
  private(set) var nextRetry: Uptime = .zero
  /// For an alert that has had no attempt, and is no more urgent than the one that failed.
  private var nextNew: Uptime = .zero
  private var failedPriority: Int = 0
  private var backoff: Span = .zero

  /// With an attempt's own time limit, this makes one at least every minute.
  private static let longestBackoff: Span = .seconds(30)
  private static let longestAfterRefusedLogin: Span = .minutes(5)
  /// A pet that is shut out cannot wait for as long as a server may ask.
  private static let longestAtTopPriority: Span = .minutes(1)
  private static let breath: Span = .milliseconds(500)

  func start(forPriority priority: Int, isNew: Bool) -> Uptime {
    guard isNew else { return nextRetry }
    return priority > failedPriority || priority >= Alert.topPriority ? .zero : nextNew
  }

  /// `hasAnother`: something else is waiting that has not been refused in this round.
  mutating func note(_ failure: DeliveryFailure, ofPriority priority: Int, hasAnother: Bool, at now: Uptime) {
    let longest = failure.kind == .login ? Self.longestAfterRefusedLogin : Self.longestBackoff
    backoff = (backoff * 2).clamped(to: .seconds(1)...longest)
    failedPriority = max(failedPriority, priority)
    nextRetry = now + backoff
    nextNew = now + Self.breath
    switch failure.kind {
    case .passing: break
    case .aboutMessage: if hasAnother { nextRetry = nextNew }
    case .login: nextNew = nextRetry
    case .busy(let asked):
      nextNew = now + (failedPriority >= Alert.topPriority ? min(asked, Self.longestAtTopPriority) : asked)
      nextRetry = max(nextRetry, nextNew)
    }
  }
}
