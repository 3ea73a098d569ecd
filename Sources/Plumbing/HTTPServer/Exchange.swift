import CMicroHTTPD
import Glibc
import LinuxSystem

/// One request and its answer, which may come later, and may be a stream.
public final class Exchange {
  private enum Flow { case whole, open, finished, brokenOff }

  public let method: String
  public let path: String
  public let address: String
  public internal(set) var body: [UInt8] = []
  /// Its connection is not given up to make room.
  public var isTrusted: Bool = false
  /// The client has taken all that was written.
  public var onDrained: () -> Void = {}
  /// It is over, however that came about.
  public var onClose: () -> Void = {}
  public private(set) var unsent: [UInt8] = []

  var wasHandled: Bool = false
  var awaitsRun: Bool = false
  /// Nil once it is over.
  private var connection: OpaquePointer?
  private let requestRun: () -> Void
  private var head: (status: Int, headers: [String: String])?
  private var flow: Flow = .whole
  private var isSuspended: Bool = false

  public static let plainText: String = "text/plain; charset=utf-8"

  init(_ connection: OpaquePointer, method: String, path: String, requestRun: @escaping () -> Void) {
    self.connection = connection
    self.method = method
    self.path = path
    self.requestRun = requestRun
    address = Network.text(of: pd_mhd_peer(connection))
  }

  public var isAnswered: Bool { head != nil }

  public func header(_ name: String) -> String? {
    connection.flatMap { MHD_lookup_connection_value($0, MHD_HEADER_KIND, name) }.map { String(cString: $0) }
  }

  public func respond(_ status: Int, _ line: String, headers: [String: String] = [:]) {
    respond(status, type: Self.plainText, Array((line + "\n").utf8), headers: headers)
  }

  /// Only the first answer counts.
  public func respond(_ status: Int, type: String, _ bytes: [UInt8], headers: [String: String] = [:]) {
    guard head == nil else { return }
    head = (status, headers.merging(["Content-Type": type]) { $1 })
    write(bytes)
  }

  public func beginStream(type: String) {
    if head == nil { flow = .open }
    respond(200, type: type, [])
  }

  public func write(_ bytes: [UInt8]) {
    unsent += bytes
    guard isSuspended, let connection else { return }
    isSuspended = false
    awaitsRun = true
    MHD_resume_connection(connection)
    requestRun()
  }

  /// Unless `isWhole`, the client can tell that something is missing.
  public func endStream(isWhole: Bool) {
    guard flow == .open else { return }
    flow = isWhole ? .finished : .brokenOff
    if !isWhole { unsent = [] }
    write([])
  }

  /// With no answer yet, the connection is put to sleep until there is one.
  func queueResponse(adding commonHeaders: [String: String]) -> MHD_Result {
    guard let head else {
      suspend()
      return MHD_YES
    }
    let response = MHD_create_response_from_callback(
      flow == .whole ? UInt64(unsent.count) : .max, 4096,
      { exchange, _, buffer, room in
        guard let exchange, let buffer else { return -2 }
        return Unmanaged<Exchange>.fromOpaque(exchange).takeUnretainedValue().take(into: buffer, room: room)
      }, Unmanaged.passRetained(self).toOpaque(),
      { if let exchange = $0 { Unmanaged<Exchange>.fromOpaque(exchange).release() } })
    defer { MHD_destroy_response(response) }
    for (name, value) in commonHeaders.merging(head.headers, uniquingKeysWith: { $1 }) {
      MHD_add_response_header(response, name, value)
    }
    return MHD_queue_response(connection, UInt32(head.status), response)
  }

  func closed() {
    let finish = onClose
    connection = nil
    onClose = {}
    onDrained = {}
    finish()
  }

  /// Returns how much it took, or libmicrohttpd's -1 for the end and -2 for a failure.
  private func take(into buffer: UnsafeMutablePointer<CChar>, room: Int) -> Int {
    let count = min(room, unsent.count)
    guard count > 0 else {
      guard flow == .open else { return flow == .brokenOff ? -2 : -1 }
      suspend()
      return 0
    }
    UnsafeMutableRawPointer(buffer).copyMemory(from: unsent, byteCount: count)
    unsent.removeFirst(count)
    if unsent.isEmpty { onDrained() }
    return count
  }

  private func suspend() {
    guard !isSuspended else { return }
    isSuspended = true
    MHD_suspend_connection(connection)
  }
}
