import PlainText

/// All that is known of one verb. Users on the Pi itself may give every one.
public struct Declaration {
  /// `paired` includes guests, and `owners` does not.
  public enum Phones { case anyone, paired, owners, never }

  /// `ifAllowed` is with `mqtt.allow_unlock`.
  public enum MQTT { case always, ifAllowed, never }

  /// What `petdoorctl` does by itself, rather than passing it to the daemon.
  public enum Tool { case replay, backup, restore, doctor, calibrate }

  public enum Action {
    /// The parser returns nil if the arguments have the wrong shape.
    case command((Arguments) throws -> Command?)
    case tool(Tool)
  }

  public let arguments: String
  public let summary: String
  /// Further sentences, for the manual.
  public let detail: String?
  public private(set) var phones: Phones = .never
  public private(set) var mqtt: MQTT = .never
  /// For `calibrate` and the bridges, so `help` leaves it out.
  public private(set) var isForPrograms: Bool = false
  public let action: Action

  init(
    _ arguments: String, _ summary: String, detail: String? = nil, phones: Phones = .never, mqtt: MQTT = .never,
    isForPrograms: Bool = false, parse: @escaping (Arguments) throws -> Command?
  ) {
    self.arguments = arguments
    self.summary = summary
    self.detail = detail
    self.phones = phones
    self.mqtt = mqtt
    self.isForPrograms = isForPrograms
    action = .command(parse)
  }

  /// A verb that takes no arguments.
  init(
    _ summary: String, phones: Phones = .never, mqtt: MQTT = .never, isForPrograms: Bool = false, means command: Command
  ) {
    self.init("", summary, phones: phones, mqtt: mqtt, isForPrograms: isForPrograms) {
      $0.words.isEmpty ? command : nil
    }
  }

  init(_ arguments: String, _ summary: String, detail: String, tool: Tool) {
    self.arguments = arguments
    self.summary = summary
    self.detail = detail
    action = .tool(tool)
  }
}
