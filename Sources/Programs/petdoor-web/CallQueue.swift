/// Lets only a few calls at a time at the daemon, so that no crowd here can take its socket from anyone else.
final class CallQueue {
  private let socket: String
  private var running: [DoorCall] = []
  private var waiting: [DoorCall] = []

  private static let mostAtOnce: Int = 6

  init(socket: String) { self.socket = socket }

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
    guard running.count < Self.mostAtOnce, !waiting.isEmpty else { return }
    let call = waiting.removeFirst()
    running.append(call)
    call.start(socket: socket)
  }
}
