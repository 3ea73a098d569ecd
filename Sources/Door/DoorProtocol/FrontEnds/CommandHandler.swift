/// The door, as a front end sees it.
public protocol CommandHandler: AnyObject {
  func handle(_ command: Command, from origin: Origin, for client: any Client)
  /// Ends whatever the client was holding or following.
  func clientLeft(_ client: any Client)
}

/// Where the answer to a command goes.
public protocol Client: AnyObject {
  var role: ClientRole { get set }
  /// Lines ahead of the reply. `next` runs once the client has taken them.
  func send(_ lines: [String], then next: (() -> Void)?)
  func finish(_ reply: Reply)
  /// Its later commands come from this origin.
  func become(_ origin: Origin)
  /// Its access has ended, so it gets no more of what it was being sent.
  func dismiss(because reason: String)
}

extension Client {
  /// Only a connection to the control socket can.
  public func become(_ origin: Origin) {}
  public func dismiss(because reason: String) { finish(Reply(refused: reason)) }
}

/// What would be lost if a client were dropped.
public enum ClientRole: Sendable {
  case ordinary
  case watching
  /// It holds the pairing window, a calibration or the alerts.
  case holding
}

/// A client that takes one whole reply.
public final class SingleReply: Client {
  public var role: ClientRole = .ordinary
  private var lines: [String] = []
  private let deliver: (Reply) -> Void

  public init(_ deliver: @escaping (Reply) -> Void) { self.deliver = deliver }

  public func send(_ more: [String], then next: (() -> Void)?) {
    lines += more
    next?()
  }

  public func finish(_ reply: Reply) {
    var whole = reply
    whole.lines = lines + reply.lines
    deliver(whole)
  }
}
