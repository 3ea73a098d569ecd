import Glibc

public enum Network {
  /// `address` is numeric, IPv4 or IPv6.
  public static func listen(on address: String, port: Int) throws -> Descriptor {
    let name = "\(address) port \(port)"
    var hints = addrinfo()
    hints.ai_flags = AI_NUMERICHOST
    var found: UnsafeMutablePointer<addrinfo>?
    guard getaddrinfo(address, String(port), &hints, &found) == 0, let place = found?.pointee else {
      throw SystemError("listen on", name, code: EINVAL)
    }
    defer { freeaddrinfo(found) }
    let kind = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue | SOCK_NONBLOCK.rawValue)
    let listener = Descriptor(owning: try attempt("listen on", name) { socket(place.ai_family, kind, 0) }, name: name)
    var yes: Int32 = 1
    setsockopt(listener.number, SOL_SOCKET, SO_REUSEADDR, &yes, socklen_t(MemoryLayout<Int32>.size))
    try attempt("listen on", name) { bind(listener.number, place.ai_addr, place.ai_addrlen) }
    try attempt("listen on", name) { Glibc.listen(listener.number, 1024) }
    return listener
  }

  /// This machine's first IPv4 address that another could reach.
  public static var ownAddress: String? {
    var list: UnsafeMutablePointer<ifaddrs>?
    guard getifaddrs(&list) == 0, let first = list else { return nil }
    defer { freeifaddrs(list) }
    return sequence(first: first) { $0.pointee.ifa_next }.map(\.pointee).first {
      Int($0.ifa_flags) & Int(IFF_RUNNING | IFF_LOOPBACK) == Int(IFF_RUNNING)
        && $0.ifa_addr?.pointee.sa_family == sa_family_t(AF_INET)
    }.map { text(of: $0.ifa_addr) }
  }

  /// Without the port.
  public static func text(of address: UnsafePointer<sockaddr>) -> String {
    let size =
      address.pointee.sa_family == sa_family_t(AF_INET)
      ? MemoryLayout<sockaddr_in>.size : MemoryLayout<sockaddr_in6>.size
    var host = [CChar](repeating: 0, count: Int(NI_MAXHOST))
    getnameinfo(address, socklen_t(size), &host, socklen_t(host.count), nil, 0, NI_NUMERICHOST)
    return String(decoding: host.prefix { $0 != 0 }.map(UInt8.init(truncatingIfNeeded:)), as: UTF8.self)
  }
}
