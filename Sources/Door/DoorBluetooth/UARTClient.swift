import DoorProtocol
import PlainText
import Timekeeping

/// One phone's conversation over the UART: its writes become commands, and their replies go out in order.
final class UARTClient {
  /// One that is being stored holds back those after it.
  private final class PendingReply {
    var fields: [Field]?
  }

  /// Nil until it has written.
  private(set) var mtu: Int?
  /// It is a terminal, and not the original app.
  private(set) var usesWords: Bool = false

  private let handler: any CommandHandler
  private let scheduler: any Scheduler
  private let send: ([Field]) -> Void
  private var input: UARTInput = UARTInput()
  private var replies: [PendingReply] = []
  private var commands: TokenBucket = TokenBucket(burst: 40, thenEvery: .milliseconds(500))
  private var refusals: TokenBucket = TokenBucket(burst: 1, thenEvery: .seconds(2))
  /// A stalled disk fails every waiting digit at once, which is worth one error.
  private var lateErrors: TokenBucket = TokenBucket(burst: 1, thenEvery: .seconds(1))

  init(handler: any CommandHandler, scheduler: any Scheduler, send: @escaping ([Field]) -> Void) {
    self.handler = handler
    self.scheduler = scheduler
    self.send = send
  }

  /// When silence will end the command that is arriving.
  var deadline: Uptime? { input.deadline }

  func receive(_ bytes: [UInt8], mtu: Int?, from origin: Origin) {
    self.mtu = mtu ?? self.mtu
    for message in input.receive(bytes, at: scheduler.now) { handle(message, from: origin) }
  }

  /// `origin` is nil if the link has lost its rights since it wrote.
  func endCommandIfSilent(from origin: Origin?) {
    if let message = input.expire(at: scheduler.now), let origin { handle(message, from: origin) }
  }

  private func handle(_ message: UARTInput.Message, from origin: Origin) {
    var endedInSilence = false
    if case .words(_, let inSilence) = message {
      usesWords = true
      endedInSilence = inSilence
    }
    guard commands.take(at: scheduler.now) else {
      if endedInSilence { input.holdDigits(at: scheduler.now) }
      if refusals.take(at: scheduler.now) { send(Reply(refused: "too fast; slow down").uartFields) }
      return
    }
    let pending = PendingReply()
    replies.append(pending)
    var isLate = false
    defer { isLate = true }
    // If this phone has gone by the time of the reply, whoever is listening then did not ask.
    let client = SingleReply { [weak self] reply in
      guard let self else { return }
      if reply.outcome != .done, endedInSilence { input.holdDigits(at: scheduler.now) }
      pending.fields = fields(of: reply, to: message, isLate: isLate)
      sendFinishedReplies()
    }
    do {
      handler.handle(try Self.command(in: message), from: origin, for: client)
    } catch {
      client.finish(Reply(refused: "\(error)"))
    }
  }

  private static func command(in message: UARTInput.Message) throws -> Command {
    switch message {
    case .digit(let locks): .digit(locks: locks)
    case .words(let line, _): try Command(line)
    case .refused(let reason): throw InputError(reason)
    }
  }

  private func fields(of reply: Reply, to message: UARTInput.Message, isLate: Bool) -> [Field] {
    guard case .digit = message else { return reply.uartFields }
    // The original app expects nothing but `m:` for a digit that works.
    let omitsLastLine = reply.outcome == .done || (isLate && !lateErrors.take(at: scheduler.now))
    return omitsLastLine ? reply.fields : reply.uartFields
  }

  private func sendFinishedReplies() {
    while let fields = replies.first?.fields {
      replies.removeFirst()
      send(fields)
    }
  }
}
