import PlainText

/// One `key:value` of a reply over the UART.
public struct Field: Equatable, Encodable, Sendable {
  public let key: String
  public let value: String

  public init(_ key: String, _ value: String) {
    self.key = key
    self.value = value
  }

  /// A frame cannot carry a semicolon, so those are escaped.
  public init(json value: some Encodable) {
    self.init("json", JSON.text(value).unicodeScalars.map { $0 == ";" ? "\\u003b" : String($0) }.joined())
  }
}

/// The answer to a command, worded for the UART and for a terminal.
public struct Reply: Equatable, Sendable {
  public let outcome: ExitStatus
  public let summary: String
  /// Over the UART, before `ok:` or `error:`.
  public var fields: [Field] = []
  /// On standard output.
  public var lines: [String] = []
  /// On standard error.
  public var notes: [String] = []

  /// It was refused for who gave it.
  public var isForbidden: Bool = false

  public init(ok summary: String, fields: [Field] = [], lines: [String]? = nil) {
    outcome = .done
    self.summary = summary
    self.fields = fields
    self.lines = lines ?? [summary.capitalised]
  }

  /// One line of JSON, which is one field over the UART.
  public init(ok summary: String, json value: some Encodable) {
    self.init(ok: summary, fields: [Field(json: value)], lines: [JSON.text(value)])
  }

  public init(refused summary: String, as outcome: ExitStatus = .failed) {
    self.outcome = outcome
    self.summary = summary
    notes = [summary]
  }

  public init(_ results: [TestResult]) {
    let failures = results.filter { !$0.wasDelivered }.map(\.text)
    self = failures.isEmpty ? Reply(ok: "the test was sent") : Reply(refused: failures.joined(separator: "; "))
    lines = results.filter(\.wasDelivered).map(\.text)
  }

  public mutating func warn(_ warning: String) {
    fields.append(Field("warning", warning))
    lines.append("Warning: \(warning)")
  }

  public var uartFields: [Field] { fields + [Field(outcome == .done ? "ok" : "error", summary)] }
  public func controlLines(withFields: Bool = false) -> [ControlLine] {
    let fields = withFields ? (isForbidden ? [Field("forbidden", "yes")] : []) + uartFields : []
    return lines.map(ControlLine.output) + notes.map(ControlLine.note) + fields.map(ControlLine.field) + [.end(outcome)]
  }
}

public enum ExitStatus: Int32, Sendable {
  case done = 0
  case failed = 1
  case usage = 64
  case badTrace = 65
  case unreachable = 69
  case badConfiguration = 78
}
