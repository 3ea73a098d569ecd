import DoorCore
import DoorProtocol
import DoorStore
import PlainText
import Timekeeping

/// One row of a trace, once it has been understood.
public struct TraceStep: Equatable {
  public indirect enum Action: Equatable {
    case world(WorldEvent)
    case command(Command)
    case restart
    case stop
    case state(Checkpoint)

    init(_ text: String) throws {
      let verb = text.prefix { !$0.isBlank }.lowercased()
      let commands = [Verb.keepIn, .away, .lock, .unlock, .auto, .set, .reset, .pet].map(\.rawValue)
      switch verb {
      case "restart" where verb.count == text.count: self = .restart
      case "stop" where verb.count == text.count: self = .stop
      case "state":
        guard let checkpoint = Checkpoint(stored: String(text.dropFirst(verb.count))) else {
          throw InputError("the recorded state is damaged; delete this row to replay without it")
        }
        self = .state(checkpoint)
      case _ where WorldEvent.verbs.contains(verb): self = .world(try WorldEvent(text))
      case _ where commands.contains(verb): self = .command(try Command(text))
      default:
        throw InputError("unknown event \(text.quoted); \(verb.hint(among: WorldEvent.verbs + commands + ["restart"]))")
      }
    }
  }

  let line: Int
  public let time: WallTime
  var light: WorldEvent?
  var temperature: WorldEvent?
  var action: Action?

  /// A mistyped year would otherwise be replayed, curfew by curfew, for centuries.
  static let longestGap: Span = .days(3653)

  /// It needs nothing that came before it.
  var beginsAfresh: Bool { if case .state = action { true } else { false } }
}

/// A row of a trace that cannot be used.
public struct TraceError: Error, Equatable {
  public let line: Int
  public let cause: String

  static func blaming<Value>(line: Int, _ body: () throws -> Value) throws -> Value {
    do {
      return try body()
    } catch let mistake as InputError {
      throw TraceError(line: line, cause: mistake.description)
    }
  }
}
