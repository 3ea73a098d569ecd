import DoorText
import PlainText

/// The result of one check. A warning or a failure comes with its cure.
struct Finding: Equatable {
  enum Level: String {
    case good = "ok"
    case skipped = "skip"
    case warning = "warn"
    case failure = "FAIL"
  }

  /// Words to read, then commands to paste.
  struct Cure: Equatable {
    var advice: String?
    var commands: [String] = []

    static func run(_ commands: String...) -> Cure { Cure(commands: commands) }
    static func advise(_ advice: String, _ commands: String...) -> Cure { Cure(advice: advice, commands: commands) }
  }

  let level: Level
  let subject: String
  let text: String
  var cure: Cure = Cure()

  static func good(_ subject: String, _ text: String) -> Finding { Finding(level: .good, subject: subject, text: text) }

  /// For a check that could only repeat another's failure, or cannot be made yet.
  static func skipped(_ subject: String, until condition: String) -> Finding {
    Finding(level: .skipped, subject: subject, text: "not checked until \(condition)")
  }

  static func warning(_ subject: String, _ text: String, cure: Cure) -> Finding {
    Finding(level: .warning, subject: subject, text: text, cure: cure)
  }

  static func failure(_ subject: String, _ text: String, cure: Cure) -> Finding {
    Finding(level: .failure, subject: subject, text: text, cure: cure)
  }

  /// Commands are never wrapped, so that they can be pasted.
  func lines(width: Int, inColour: Bool) -> [String] {
    let margin = "".padded(to: 19)
    let colours = [Level.good: "32", .warning: "33", .failure: "1;31"]
    var label = level.rawValue.padded(to: 6)
    if inColour, let colour = colours[level] { label = "\u{1B}[\(colour)m\(label)\u{1B}[0m" }
    let prose = [text, cure.advice].compactMap { $0 }.flatMap { Terminal.wrap($0, to: width - margin.count) }
    return prose.enumerated().map { ($0 == 0 ? label + subject.padded(to: 13) : margin) + $1 }
      + cure.commands.map { margin + "$ " + $0 }
  }
}
