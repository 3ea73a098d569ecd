import CDBus
import LinuxSystem
import Timekeeping

/// A connection to the system bus that never waits: BlueZ calls back before it answers.
public final class Connection {
  public typealias Completion = (Result<Message, BusError>) -> Void

  public var onCall: (Message) -> Void = { _ in }
  public var onSignal: (Message) -> Void = { _ in }
  public var onLoss: () -> Void = {}

  /// libdbus calls back once more while the connection is being dropped.
  private final class Link {
    weak var connection: Connection?
  }

  private let link: Link = Link()
  private let handle: OpaquePointer
  private let loop: EventLoop
  private var watches: [OpaquePointer] = []
  private var socket: Watch?
  private var calls: [UInt32: (deadline: Uptime, finish: Completion)] = [:]
  private lazy var alarm: any Alarm = loop.makeAlarm { [weak self] in self?.catchUp() }

  private static let callTimeout: Span = .seconds(30)
  /// A bus that has stopped reading must not make the queue grow for ever.
  private static let mostUnsent: Int = 256 * 1024

  /// Opens the socket only. dbus_bus_get would wait for the bus, and end the process when it goes.
  public init(on loop: EventLoop) throws {
    let address = Process.variable("DBUS_SYSTEM_BUS_ADDRESS") ?? "unix:path=/run/dbus/system_bus_socket"
    var error = DBusError()
    dbus_error_init(&error)
    defer { dbus_error_free(&error) }
    guard let opened = dbus_connection_open_private(address, &error) else {
      throw BusError(String(cString: error.name), String(cString: error.message))
    }
    handle = opened
    self.loop = loop
    link.connection = self
    dbus_connection_set_exit_on_disconnect(handle, 0)
    dbus_connection_set_watch_functions(
      handle,
      { watch, data in
        Connection.watchesChanged(data) { if let watch { $0.append(watch) } }
        return 1
      },
      { watch, data in Connection.watchesChanged(data) { $0.removeAll { $0 == watch } } },
      { _, data in Connection.watchesChanged(data) { _ in } },
      Unmanaged.passUnretained(link).toOpaque(), nil)
    callBus("Hello")
  }

  deinit {
    socket = nil
    dbus_connection_set_watch_functions(handle, nil, nil, nil, nil, nil)
    dbus_connection_close(handle)
    dbus_connection_unref(handle)
  }

  public func callBus(_ member: String, _ arguments: [Value] = []) {
    call("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus", member, arguments) { _ in }
  }

  public func call(
    _ destination: String, _ path: String, _ interface: String, _ member: String, _ arguments: [Value],
    then finish: @escaping Completion
  ) {
    guard Value.path(path).isSendable,
      let serial = send(
        Message(owning: dbus_message_new_method_call(destination, path, interface, member), arguments: arguments))
    else { return finish(.failure(.invalid)) }
    calls[serial] = (loop.now + Self.callTimeout, finish)
    setAlarm()
  }

  public func reply(to call: Message, _ result: Result<[Value], BusError>) {
    guard dbus_message_get_no_reply(call.handle) == 0 else { return }
    switch result {
    case .success(let values): send(Message(owning: dbus_message_new_method_return(call.handle), arguments: values))
    case .failure(let error): send(Message(owning: dbus_message_new_error(call.handle, error.name, error.text)))
    }
  }

  public func signal(_ path: String, _ interface: String, _ member: String, _ arguments: [Value]) {
    guard Value.path(path).isSendable else { return }
    send(Message(owning: dbus_message_new_signal(path, interface, member), arguments: arguments))
  }

  @discardableResult
  private func send(_ message: Message?) -> UInt32? {
    var serial: UInt32 = 0
    guard let message, withExtendedLifetime(message, { dbus_connection_send(handle, message.handle, &serial) }) != 0
    else { return nil }
    if dbus_connection_get_outgoing_size(handle) > Self.mostUnsent { dbus_connection_close(handle) }
    return serial
  }

  /// libdbus holds its lock here, so this must not call the connection.
  private static func watchesChanged(_ data: UnsafeMutableRawPointer?, _ change: (inout [OpaquePointer]) -> Void) {
    guard let data, let connection = Unmanaged<Link>.fromOpaque(data).takeUnretainedValue().connection else { return }
    change(&connection.watches)
    connection.updateSocket()
  }

  /// The read and write watches share one descriptor, which epoll takes only once.
  private func updateSocket() {
    guard let first = watches.first else {
      socket = nil
      return alarm.set(loop.now)
    }
    socket =
      socket ?? (try? Watch(dbus_watch_get_unix_fd(first), keeping: nil, on: loop) { [weak self] in self?.ready($0) })
    socket?.want(watches.reduce([]) { $0.union(Self.interest(of: $1)) })
  }

  private static func interest(of watch: OpaquePointer) -> Watch.Readiness {
    dbus_watch_get_enabled(watch) == 0
      ? [] : dbus_watch_get_flags(watch) & DBUS_WATCH_READABLE.rawValue != 0 ? .readable : .writable
  }

  private func ready(_ readiness: Watch.Readiness) {
    for watch in watches where watches.contains(watch) {
      let interest = Self.interest(of: watch)
      var flags = readiness.isDisjoint(with: interest) ? 0 : dbus_watch_get_flags(watch)
      if !readiness.isDisjoint(with: .broken), !interest.isEmpty { flags |= DBUS_WATCH_HANGUP.rawValue }
      if flags != 0 { dbus_watch_handle(watch, flags) }
    }
    catchUp()
  }

  private func catchUp() {
    while let message = Message(owning: dbus_connection_pop_message(handle)) {
      switch message.type {
      case DBUS_MESSAGE_TYPE_METHOD_CALL: onCall(message)
      case DBUS_MESSAGE_TYPE_SIGNAL: onSignal(message)
      default:
        let call = calls.removeValue(forKey: dbus_message_get_reply_serial(message.handle))
        call?.finish(message.type == DBUS_MESSAGE_TYPE_ERROR ? .failure(message.error) : .success(message))
      }
    }
    guard dbus_connection_get_is_connected(handle) != 0 else { return onLoss() }
    for (serial, call) in calls where call.deadline <= loop.now {
      calls[serial] = nil
      call.finish(.failure(.noReply))
    }
    setAlarm()
  }

  private func setAlarm() { alarm.set(watches.isEmpty ? loop.now : calls.values.map(\.deadline).min()) }
}
