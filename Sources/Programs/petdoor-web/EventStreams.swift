import DoorProtocol
import HTTPServer
import LinuxSystem
import Timekeeping

/// The open answers to /api/events. Each ends as soon as it would no longer be live.
final class EventStreams {
  private struct Stream {
    let exchange: Exchange
    let call: DoorCall
    let token: Token
  }

  private let queue: CallQueue
  private let loop: EventLoop
  /// Oldest first.
  private var all: [Stream] = []
  private lazy var alarm: any Alarm = loop.makeAlarm { [unowned self] in checkDoor() }

  private static let mostStreams: Int = 12
  private static let mostUnread: Int = 64 * 1024
  /// The page does not poll, so this decides how soon it learns of a frozen door.
  private static let checkEvery: Span = .seconds(4)

  init(queue: CallQueue, loop: EventLoop) {
    self.queue = queue
    self.loop = loop
  }

  /// When there are too many, the token that has the most loses its oldest.
  func add(_ exchange: Exchange, call: DoorCall, token: Token) {
    let stream = Stream(exchange: exchange, call: call, token: token)
    if all.isEmpty { alarm.set(loop.now + Self.checkEvery) }
    all.append(stream)
    if all.count > Self.mostStreams {
      Dictionary(grouping: all, by: \.token.text).values.max { $0.count < $1.count }?.first.map(end)
    }
    queue.release(call)
    call.isPatient = true
    call.onLine = { [self] in if case .output(let json) = $0 { send("data: \(json)", on: stream) } }
    call.onEnd = { [self] _ in end(stream) }
    exchange.onClose = { [self] in end(stream) }
    exchange.beginStream(type: "text/event-stream")
  }

  private func send(_ line: String, on stream: Stream) {
    if stream.exchange.unsent.count > Self.mostUnread {
      end(stream)
    } else {
      stream.exchange.write(Array((line + "\n\n").utf8))
    }
  }

  private func end(_ stream: Stream) {
    all.removeAll { $0.exchange === stream.exchange }
    stream.call.cancel()
    stream.exchange.endStream(isWhole: true)
  }

  /// A frozen daemon is as quiet as a contented one. The comment that is sent also finds a client that has gone.
  private func checkDoor() {
    guard let token = all.first?.token else { return }
    let call = DoorCall(token: token, command: nil, loop: loop)
    call.onEnd = { [self] ending in
      for stream in all {
        if case .unreachable = ending { end(stream) } else { send(": live", on: stream) }
      }
    }
    queue.add(call, isUrgent: true)
    alarm.set(loop.now + Self.checkEvery)
  }
}
