import DoorProtocol

/// The files of docs/phone, as they were when this was compiled.
struct Page {
  /// With no `start_url`, a home screen keeps the address that the page was opened at, token and all. The icon is
  /// a plain bookmark, because an iPhone gives a standalone one neither the certificate that was accepted in Safari nor
  /// an invitation that is scanned later.
  private struct Manifest: Encodable {
    let name: String
    let display: String = "browser"
    let icons: [[String: String]] = [["src": "icon.png", "sizes": "192x192", "type": "image/png"]]
  }

  let doorName: String

  func file(at path: String) -> (type: String, bytes: [UInt8])? {
    switch path {
    case "/", "/index.html": ("text/html; charset=utf-8", PackageResources.index_html)
    case "/style.css": ("text/css; charset=utf-8", PackageResources.style_css)
    case "/icon.svg": ("image/svg+xml", PackageResources.icon_svg)
    case "/icon.png": ("image/png", PackageResources.icon_png)
    case "/manifest.json": ("application/manifest+json", Array(JSON.text(Manifest(name: doorName)).utf8))
    default: script(at: path).map { ("text/javascript; charset=utf-8", $0) }
    }
  }

  private func script(at path: String) -> [UInt8]? {
    switch path {
    case "/served.js": Array("const SERVED_BY = \(JSON.text(["name": doorName]));\n".utf8)
    case "/charts.js": PackageResources.charts_js
    case "/conversation.js": PackageResources.conversation_js
    case "/dialogs.js": PackageResources.dialogs_js
    case "/door.js": PackageResources.door_js
    case "/gauges.js": PackageResources.gauges_js
    case "/history.js": PackageResources.history_js
    case "/link.js": PackageResources.link_js
    case "/main.js": PackageResources.main_js
    case "/days.js": PackageResources.days_js
    case "/view.js": PackageResources.view_js
    case "/weblink.js": PackageResources.weblink_js
    default: nil
    }
  }
}
