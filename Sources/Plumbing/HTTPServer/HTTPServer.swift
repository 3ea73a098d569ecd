import CMicroHTTPD
import Glibc
import LinuxSystem
import PlainText
import Timekeeping

/// libmicrohttpd on the event loop. It lasts as long as the process.
public final class HTTPServer {
  private struct Visitor {
    let connection: OpaquePointer
    let address: String
  }

  public static let mostConnections: Int = 64
  public static let longestBody: Int = 1024

  private let loop: EventLoop
  private let listener: Descriptor
  private let commonHeaders: [String: String]
  private let handle: (Exchange) -> Void
  private var daemon: OpaquePointer?
  private var watch: Watch?
  /// Oldest first.
  private var visitors: [Visitor] = []
  private var exchanges: [OpaquePointer: Exchange] = [:]
  private lazy var alarm: any Alarm = loop.makeAlarm { [unowned self] in run() }

  /// For a request's headers and its buffers.
  private static let memoryPerConnection: Int = 16 * 1024
  private static let idleSeconds: Int = 20

  /// `tls` is a certificate and its key, as PEM.
  public init(
    on listener: Descriptor, tls: (certificate: String, key: String)?, commonHeaders: [String: String], loop: EventLoop,
    handle: @escaping (Exchange) -> Void
  ) throws {
    self.loop = loop
    self.listener = listener
    self.commonHeaders = commonHeaders
    self.handle = handle
    var options = [
      MHD_OptionItem(option: MHD_OPTION_LISTEN_SOCKET, value: Int(listener.number), ptr_value: nil),
      // Above our own limit, so that a newcomer is taken and another can be sent away for it.
      MHD_OptionItem(option: MHD_OPTION_CONNECTION_LIMIT, value: Self.mostConnections * 2, ptr_value: nil),
      MHD_OptionItem(option: MHD_OPTION_CONNECTION_MEMORY_LIMIT, value: Self.memoryPerConnection, ptr_value: nil),
      MHD_OptionItem(option: MHD_OPTION_CONNECTION_TIMEOUT, value: Self.idleSeconds, ptr_value: nil),
    ]
    var flags = MHD_USE_EPOLL.rawValue | MHD_ALLOW_SUSPEND_RESUME.rawValue
    if let tls {
      flags |= MHD_USE_TLS.rawValue
      options += [
        MHD_OptionItem(option: MHD_OPTION_HTTPS_MEM_CERT, value: 0, ptr_value: strdup(tls.certificate)),
        MHD_OptionItem(option: MHD_OPTION_HTTPS_MEM_KEY, value: 0, ptr_value: strdup(tls.key)),
        MHD_OptionItem(
          option: MHD_OPTION_HTTPS_PRIORITIES, value: 0, ptr_value: strdup("NORMAL:-VERS-TLS1.0:-VERS-TLS1.1")),
      ]
    }
    daemon = pd_mhd_start(
      flags,
      { server, connection, path, method, _, upload, size, _ in
        guard let connection, let path, let method, let size else { return MHD_NO }
        let bytes = Array(UnsafeRawBufferPointer(start: upload, count: size.pointee))
        size.pointee = 0
        return HTTPServer.at(server)?.serve(connection, String(cString: method), String(cString: path), bytes) ?? MHD_NO
      }, Unmanaged.passRetained(self).toOpaque(),
      { server, connection, _, _ in
        connection.flatMap { HTTPServer.at(server)?.exchanges.removeValue(forKey: $0) }?.closed()
      },
      { server, connection, _, change in
        if let connection { HTTPServer.at(server)?.note(connection, isNew: change == MHD_CONNECTION_NOTIFY_STARTED) }
      }, options + [MHD_OptionItem(option: MHD_OPTION_END, value: 0, ptr_value: nil)])
    guard daemon != nil else {
      throw InputError(
        tls == nil
          ? "libmicrohttpd cannot start"
          : "the certificate and the key are not a matching pair in PEM, with no passphrase")
    }
    watch = try Watch(pd_mhd_epoll(daemon), keeping: nil, on: loop) { [unowned self] _ in run() }
  }

  private static func at(_ pointer: UnsafeMutableRawPointer?) -> HTTPServer? {
    pointer.map { Unmanaged<HTTPServer>.fromOpaque($0).takeUnretainedValue() }
  }

  private func run() {
    alarm.set(nil)
    MHD_run(daemon)
    var wait: UInt64 = 0
    if MHD_get_timeout(daemon, &wait) == MHD_YES { alarm.set(loop.now + .milliseconds(Int(min(wait, 60_000)))) }
    // An exchange that was woken during this run is not in that timeout.
    if exchanges.values.contains(where: \.awaitsRun) { alarm.set(loop.now) }
    for exchange in exchanges.values { exchange.awaitsRun = false }
  }

  /// Called once for the headers, once for each piece of the body, and then until it has been answered.
  private func serve(_ connection: OpaquePointer, _ method: String, _ path: String, _ upload: [UInt8]) -> MHD_Result {
    guard let exchange = exchanges[connection] else {
      let exchange = Exchange(connection, method: method, path: path) { [unowned self] in alarm.set(loop.now) }
      exchanges[connection] = exchange
      guard exchange.header("Content-Length").flatMap({ Int($0) }) ?? 0 > Self.longestBody else { return MHD_YES }
      exchange.respond(413, "the body is longer than \(Self.longestBody) bytes")
      return exchange.queueResponse(adding: commonHeaders)
    }
    guard upload.isEmpty else {
      exchange.body += upload
      // No answer can be given in the middle of a body.
      return exchange.body.count > Self.memoryPerConnection ? MHD_NO : MHD_YES
    }
    if exchange.body.count > Self.longestBody {
      exchange.respond(413, "the body is longer than \(Self.longestBody) bytes")
    } else if !exchange.wasHandled {
      exchange.wasHandled = true
      handle(exchange)
    }
    return exchange.queueResponse(adding: commonHeaders)
  }

  /// When it is full, the address that holds the most connections without being trusted loses its oldest.
  private func note(_ connection: OpaquePointer, isNew: Bool) {
    guard isNew else { return visitors.removeAll { $0.connection == connection } }
    if visitors.count >= Self.mostConnections {
      let strangers = visitors.filter { exchanges[$0.connection]?.isTrusted != true }
      let busiest = Dictionary(grouping: strangers, by: \.address).values.max { $0.count < $1.count }
      let unlucky = (busiest?.first ?? visitors[0]).connection
      shutdown(pd_mhd_socket(unlucky), Int32(SHUT_RDWR))
      visitors.removeAll { $0.connection == unlucky }
    }
    visitors.append(Visitor(connection: connection, address: Network.text(of: pd_mhd_peer(connection))))
  }
}
