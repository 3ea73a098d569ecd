import Glibc
import PlainText

/// An http or https URL. It may be a secret, so no message quotes it.
public struct WebAddress: Equatable, Sendable {
  public let whole: String
  /// With its port.
  public let host: String
  /// Without a password, a path or a query: any of them may be the secret.
  public let shown: String
  /// Without a password or a query.
  public let withoutLogin: String

  private static let longest: Int = 2000

  public init(_ text: String) throws {
    guard let scheme = ["https://", "http://"].first(where: text.lowercased().hasPrefix) else {
      throw InputError("it must be an address that begins with https:// or http://")
    }
    let authority = text.dropFirst(scheme.count).prefix { !"/?#".contains($0) }
    whole = text
    host = String(authority.split(separator: "@", omittingEmptySubsequences: false).last ?? "")
    guard !host.isEmpty, text.utf8.count <= Self.longest, text.utf8.allSatisfy({ (0x21...0x7E).contains($0) }) else {
      throw InputError("it must be an address with a host, of at most \(Self.longest) ASCII characters and no spaces")
    }
    let rest = text[authority.endIndex...]
    let port = host[(host.lastIndex(of: "]") ?? host.startIndex)...].drop { $0 != ":" }.dropFirst()
    guard port.allSatisfy(\.isDigit) else {
      throw InputError("its port is not a number; in a password, write / as %2F, ? as %3F and # as %23")
    }
    withoutLogin = scheme + host + rest.prefix { $0 != "?" && $0 != "#" }
    shown = scheme + (authority.contains("@") ? "…@" : "") + host + (rest.count > 1 ? "/…" : "")
  }
}

/// An address of this machine and a port.
public struct ListenAddress: Equatable, Sendable {
  /// Numeric.
  public let address: String
  public let port: Int

  /// As they stand in a URL.
  public static let wildcards: [String] = ["0.0.0.0", "[::]"]

  init(_ text: String) throws {
    let colon = text.lastIndex(of: ":")
    let host = colon.map { text[..<$0].trimmed.lowercased() } ?? ""
    address = ["": "0.0.0.0", "*": "0.0.0.0", "localhost": "127.0.0.1"][host] ?? host.filter { $0 != "[" && $0 != "]" }
    port = Int((colon.map { text[$0...].dropFirst() } ?? text[...]).trimmed) ?? 0
    guard Self.isNumeric(address), (1...65535).contains(port) else {
      throw InputError("\(text.quoted) is not an address and a port such as 0.0.0.0:8080")
    }
  }

  public var isLoopback: Bool { address.hasPrefix("127.") || address == "::1" }
  public var hostInURL: String { address.contains(":") ? "[\(address)]" : address }

  public static func isNumeric(_ address: String) -> Bool {
    var room = in6_addr()
    return [AF_INET, AF_INET6].contains { inet_pton($0, address, &room) == 1 }
  }
}
