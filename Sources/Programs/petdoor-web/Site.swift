import DoorConfig
import HTTPServer

/// Sends each request to the page or the API, unless another site has made it.
struct Site {
  let settings: Settings
  let api: API

  static let headers: [String: String] = [
    "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
  ]
  /// No public name server answers for these, so no other site can point one at the door.
  private static let homeEndings: [String] = [".local", ".lan", ".home", ".home.arpa", ".internal"]

  func handle(_ exchange: Exchange) {
    let host = exchange.header("Host")?.lowercased() ?? ""
    guard isOurs(host) else {
      return exchange.respond(403, "this door does not go by that name; see web.host in its config")
    }
    if let origin = exchange.header("Origin")?.lowercased(), !["http://\(host)", "https://\(host)"].contains(origin) {
      return exchange.respond(403, "another site may not use the door")
    }
    if exchange.path == "/api" || exchange.path.hasPrefix("/api/") { return api.handle(exchange) }
    guard ["GET", "HEAD"].contains(exchange.method) else {
      return exchange.respond(405, "use GET", headers: ["Allow": "GET, HEAD"])
    }
    guard let (type, bytes) = Page(doorName: settings.bluetooth.name).file(at: exchange.path) else {
      return exchange.respond(404, "there is no such page")
    }
    exchange.respond(200, type: type, bytes)
  }

  private func isOurs(_ host: String) -> Bool {
    // With the owner's certificate, the browser has checked the name.
    guard settings.web.certFile == nil else { return true }
    let name = String(host.hasPrefix("[") ? host.dropFirst().prefix { $0 != "]" } : host.prefix { $0 != ":" })
    return ListenAddress.isNumeric(name) || !name.contains(".") || name == settings.web.host?.lowercased()
      || Self.homeEndings.contains(where: name.hasSuffix)
  }
}
