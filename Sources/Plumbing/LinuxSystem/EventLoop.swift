import CSystemd
import Glibc
import Timekeeping

/// sd-event. It feeds systemd's watchdog itself, so the watchdog proves that the loop is turning.
public final class EventLoop: Scheduler {
  let event: OpaquePointer?
  fileprivate var isHandlingInput: Bool = false
  /// Those that were set while the input was being handled, which sd-event has not yet been told of.
  fileprivate var alarmsSet: [WeakAlarm] = []

  public init() throws {
    var event: OpaquePointer?
    try Self.check("create", sd_event_new(&event))
    self.event = event
    sd_event_set_watchdog(event, 1)
    signal(SIGPIPE, SIG_IGN)
    signal(SIGXFSZ, SIG_IGN)
  }

  deinit { sd_event_unref(event) }

  public var now: Uptime { .now }

  public func run() throws { try Self.check("run", sd_event_loop(event)) }
  public func run(for span: Span) throws {
    let end = now + span
    while now < end { try Self.check("run", sd_event_run(event, UInt64(max((end - now).milliseconds, 0)) * 1000)) }
  }

  public func exit() { sd_event_exit(event, 0) }

  public func makeAlarm(_ action: @escaping () -> Void) -> any Alarm { LoopAlarm(on: self, action) }
  public func makeWorker(name: String) -> any Worker { ThreadWorker(on: self, name: name) }

  /// Runs one job that may block on a thread of its own, so that it waits for no other.
  public func runAside<Value: Sendable>(
    name: String, _ job: @escaping @Sendable () -> Value, then finish: @escaping (Value) -> Void
  ) {
    let worker = makeWorker(name: name)
    worker.run(job) { value in withExtendedLifetime(worker) { finish(value) } }
  }

  /// Holds signals back until `onSignal` takes them. Call it before anything slow.
  public static func block(_ signals: [Int32]) { mask(signals, SIG_BLOCK) }
  public static func unblock(_ signals: [Int32]) { mask(signals, SIG_UNBLOCK) }

  private static func mask(_ signals: [Int32], _ how: Int32) {
    var set = sigset_t()
    sigemptyset(&set)
    for number in signals { sigaddset(&set, number) }
    pthread_sigmask(how, &set, nil)
  }

  /// The action stays for the life of the process.
  public func onSignal(_ number: Int32, _ action: @escaping () -> Void) throws {
    Self.block([number])
    let callback = Unmanaged.passRetained(Callback { _ in action() }).toOpaque()
    try Self.check(
      "take signals in", sd_event_add_signal(event, nil, number, { _, _, data in Callback.run(data) }, callback))
  }

  /// An alarm that the input makes due goes off straight after it, which spares a turn of the loop and its system calls.
  /// Setting sd-event's timers comes last, because a pet may be waiting for what that alarm does.
  fileprivate func handleInput(_ action: () -> Void) {
    isHandlingInput = true
    action()
    isHandlingInput = false
    for each in alarmsSet { each.alarm?.goOffIfDue() }
    for each in alarmsSet { each.alarm?.setTimerIfWaiting() }
    alarmsSet.removeAll(keepingCapacity: true)
  }

  static func check(_ operation: String, _ result: Int32) throws {
    if result < 0 { throw SystemError(operation, "the event loop", code: -result) }
  }
}

/// A Swift closure behind the pointer that sd-event hands back.
final class Callback {
  private let action: (UInt32) -> Void

  init(_ action: @escaping (UInt32) -> Void) { self.action = action }

  var pointer: UnsafeMutableRawPointer { Unmanaged.passUnretained(self).toOpaque() }

  static func run(_ pointer: UnsafeMutableRawPointer?, events: UInt32 = 0) -> Int32 {
    guard let pointer else { return 0 }
    // The action may drop its own source.
    withExtendedLifetime(Unmanaged<Callback>.fromOpaque(pointer).takeUnretainedValue()) { $0.action(events) }
    return 0
  }
}

private struct WeakAlarm {
  weak var alarm: LoopAlarm?
}

private final class LoopAlarm: Alarm {
  private weak var loop: EventLoop?
  private let callback: Callback
  private var source: OpaquePointer?
  /// A setting from while input was being handled, which is not yet on the timer.
  private var waiting: (time: Uptime?, isDue: Bool)?

  init(on loop: EventLoop, _ action: @escaping () -> Void) {
    self.loop = loop
    callback = Callback { _ in action() }
    let result = sd_event_add_time(
      loop.event, &source, CLOCK_MONOTONIC, 0, 1, { _, _, data in Callback.run(data) }, callback.pointer)
    // Without timers no rule would ever run; systemd starts the daemon afresh.
    precondition(result >= 0, "no memory for a timer")
    setTimer(nil)
  }

  deinit { sd_event_source_disable_unref(source) }

  func set(_ time: Uptime?) {
    guard let loop, loop.isHandlingInput else { return setTimer(time) }
    if waiting == nil { loop.alarmsSet.append(WeakAlarm(alarm: self)) }
    waiting = (time, isDue: time.map { $0 <= .now } == true)
  }

  func goOffIfDue() {
    guard waiting?.isDue == true else { return }
    waiting = (time: nil, isDue: false)
    _ = Callback.run(callback.pointer)
  }

  func setTimerIfWaiting() { if let waiting { setTimer(waiting.time) } }

  private func setTimer(_ time: Uptime?) {
    waiting = nil
    if let time { sd_event_source_set_time(source, UInt64(max(time.sinceBoot.milliseconds, 0)) * 1000) }
    sd_event_source_set_enabled(source, Int32(time == nil ? SD_EVENT_OFF : SD_EVENT_ONESHOT))
  }
}

/// Calls back while a descriptor is ready. Dropping it ends the watch.
public final class Watch {
  public struct Readiness: OptionSet, Sendable {
    public let rawValue: UInt32

    public init(rawValue: UInt32) { self.rawValue = rawValue }

    // The values are epoll's. An error or a hang-up is reported whether wanted or not.
    public static let readable: Readiness = Readiness(rawValue: 0x01)
    public static let changed: Readiness = Readiness(rawValue: 0x02)
    public static let writable: Readiness = Readiness(rawValue: 0x04)
    public static let broken: Readiness = Readiness(rawValue: 0x08 | 0x10)
  }

  private let callback: Callback
  private var source: OpaquePointer?
  /// Keeps the descriptor open until it is out of the loop.
  private let owner: AnyObject?

  public init(_ number: Int32, keeping owner: AnyObject?, on loop: EventLoop, _ action: @escaping (Readiness) -> Void)
    throws
  {
    self.owner = owner
    callback = Callback { [weak loop] events in loop?.handleInput { action(Readiness(rawValue: events)) } }
    try EventLoop.check(
      "add a descriptor to",
      sd_event_add_io(
        loop.event, &source, number, Readiness.readable.rawValue,
        { _, _, events, data in Callback.run(data, events: events) }, callback.pointer))
  }

  public convenience init(_ file: Descriptor, on loop: EventLoop, _ action: @escaping (Readiness) -> Void) throws {
    try self.init(file.number, keeping: file, on: loop, action)
  }

  deinit { sd_event_source_disable_unref(source) }

  public func want(_ readiness: Readiness) { sd_event_source_set_io_events(source, readiness.rawValue) }
}
