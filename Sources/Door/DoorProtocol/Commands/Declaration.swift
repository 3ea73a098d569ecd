import PlainText

/// All that is known of one verb.
public struct Declaration {
  /// What `petdoorctl` does by itself, rather than passing it to the daemon.
  public enum Tool { case replay, backup, restore, doctor, calibrate, setup }

  public enum Action {
    /// The parser returns nil if the arguments have the wrong shape.
    case command((Arguments) throws -> Command?)
    case tool(Tool)
  }

  public let arguments: String
  public let summary: String
  /// Further sentences, for the manual.
  public let detail: String?
  /// Those who may give some form of it. `Rights.swift` has the rest.
  public let roles: Set<Role>
  /// For `calibrate` and the bridges, so `help` leaves it out.
  public private(set) var isForPrograms: Bool = false
  public let action: Action

  init(
    _ arguments: String, _ summary: String, detail: String? = nil, for roles: Set<Role>,
    isForPrograms: Bool = false, parse: @escaping (Arguments) throws -> Command?
  ) {
    self.arguments = arguments
    self.summary = summary
    self.detail = detail
    self.roles = roles
    self.isForPrograms = isForPrograms
    action = .command(parse)
  }

  /// A verb that takes no arguments.
  init(
    _ summary: String, for roles: Set<Role>, isForPrograms: Bool = false, means command: Command
  ) {
    self.init("", summary, for: roles, isForPrograms: isForPrograms) {
      $0.words.isEmpty ? command : nil
    }
  }

  init(_ arguments: String, _ summary: String, detail: String, tool: Tool) {
    self.arguments = arguments
    self.summary = summary
    self.detail = detail
    roles = .thePi
    action = .tool(tool)
  }
}
