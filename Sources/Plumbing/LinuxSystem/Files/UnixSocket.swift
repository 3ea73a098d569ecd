import CLinux
import Glibc

public enum UnixSocket {
  /// With a limit in seconds on connecting and on each write.
  public static func connect(to path: String, patience: Int = 10) throws -> Descriptor {
    let socket = try make(path, flags: 0)
    limit(socket, SO_SNDTIMEO, seconds: patience)
    try call("connect to", socket, Glibc.connect)
    return socket
  }

  /// It never waits, not even for a listener whose queue is full.
  public static func connectWithoutBlocking(to path: String) throws -> Descriptor {
    let socket = try make(path, flags: Int32(SOCK_NONBLOCK.rawValue))
    try call("connect to", socket, Glibc.connect)
    return socket
  }

  /// Makes reads fail after this many seconds of silence.
  public static func limitSilence(on socket: Descriptor, seconds: Int) { limit(socket, SO_RCVTIMEO, seconds: seconds) }

  /// Ends the connection, and leaves the descriptor open.
  public static func shutDown(_ socket: Descriptor) { shutdown(socket.number, Int32(SHUT_RDWR)) }

  /// For its owner and group. A socket left by a dead process is replaced; a live one, or a file, is not.
  public static func listen(at path: String) throws -> Descriptor {
    var facts = stat()
    if lstat(path, &facts) == 0 {
      guard facts.st_mode & S_IFMT == S_IFSOCK else { throw SystemError("listen on", path, code: EEXIST) }
      do {
        try call("listen on", try make(path, flags: Int32(SOCK_NONBLOCK.rawValue)), Glibc.connect)
        throw SystemError("listen on", path, code: EADDRINUSE)
      } catch let error as SystemError where error.code == ECONNREFUSED {
        unlink(path)
      } catch let error as SystemError where error.wouldBlock {
        throw SystemError("listen on", path, code: EADDRINUSE)
      }
    }
    let socket = try make(path, flags: Int32(SOCK_NONBLOCK.rawValue))
    try call("listen on", socket, bind)
    try attempt("set the mode of", path) { chmod(path, 0o660) }
    try attempt("listen on", path) { Glibc.listen(socket.number, 256) }
    return socket
  }

  public static func accept(on listener: Descriptor) throws -> (socket: Descriptor, uid: UInt32) {
    let number = try attempt("accept on", listener.name) { Glibc.accept(listener.number, nil, nil) }
    let socket = Descriptor(owning: number, name: listener.name)
    var uid: UInt32 = 0
    try attempt("set up", listener.name) { fcntl(number, F_SETFL, O_NONBLOCK) }
    try attempt("identify a client of", listener.name) { pd_peer_uid(number, &uid) }
    return (socket, uid)
  }

  private static func make(_ path: String, flags: Int32) throws -> Descriptor {
    let kind = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue) | flags
    return Descriptor(owning: try attempt("make a socket for", path) { socket(AF_UNIX, kind, 0) }, name: path)
  }

  private static func limit(_ socket: Descriptor, _ option: Int32, seconds: Int) {
    var time = timeval(tv_sec: seconds, tv_usec: 0)
    setsockopt(socket.number, SOL_SOCKET, option, &time, socklen_t(MemoryLayout<timeval>.size))
  }

  private static func call(
    _ operation: String, _ socket: Descriptor, _ function: (Int32, UnsafePointer<sockaddr>?, socklen_t) -> Int32
  ) throws {
    var address = sockaddr_un()
    address.sun_family = sa_family_t(AF_UNIX)
    guard socket.name.utf8.count < MemoryLayout.size(ofValue: address.sun_path) else {
      throw SystemError(operation, socket.name, code: ENAMETOOLONG)
    }
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: socket.name.utf8) }
    _ = try withUnsafeBytes(of: address) { bytes in
      try attempt(operation, socket.name) {
        function(socket.number, bytes.baseAddress?.assumingMemoryBound(to: sockaddr.self), socklen_t(bytes.count))
      }
    }
  }
}
