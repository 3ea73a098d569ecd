/// Lets only a few calls at a time at the daemon, so that no crowd here can take its socket from anyone else.
final class CallQueue {
  private let socket: String
  private let mostForOneToken: Int
  private var running: [DoorCall] = []
  private var waiting: [DoorCall] = []

  static let mostAtOnce: Int = 6

  init(socket: String, mostForOneToken: Int = CallQueue.mostAtOnce) {
    self.socket = socket
    self.mostForOneToken = mostForOneToken
  }

  /// A call that waits too long fails by itself.
  func add(_ call: DoorCall, isUrgent: Bool) {
    guard !call.isOver else { return }
    call.onDone = { [self] in release(call) }
    waiting.insert(call, at: isUrgent ? 0 : waiting.count)
    startNext()
  }

  /// Also for a call that goes on, but no longer counts.
  func release(_ call: DoorCall) {
    running.removeAll { $0 === call }
    waiting.removeAll { $0 === call }
    startNext()
  }

  private func startNext() {
    let next = waiting.firstIndex { call in running.count { $0.token.text == call.token.text } < mostForOneToken }
    guard running.count < Self.mostAtOnce, let next else { return }
    let call = waiting.remove(at: next)
    running.append(call)
    call.start(socket: socket)
  }
}
