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

  private static let types: [Substring: String] = [
    "html": "text/html; charset=utf-8", "css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8",
    "json": "application/manifest+json", "svg": "image/svg+xml", "png": "image/png",
  ]

  func file(at path: String) -> (type: String, bytes: [UInt8])? {
    let name = path == "/" ? "index.html" : String(path.dropFirst())
    guard let bytes = made(name) ?? embedded(name), let ending = name.split(separator: ".").last,
      let type = Self.types[ending]
    else { return nil }
    return (type, bytes)
  }

  private func made(_ name: String) -> [UInt8]? {
    switch name {
    case "manifest.json": Array(JSON.text(Manifest(name: doorName)).utf8)
    case "served.js": Array("const SERVED_BY = \(JSON.text(["name": doorName]));\n".utf8)
    default: nil
    }
  }

  /// Scripts/list-page-files writes these cases.
  private func embedded(_ name: String) -> [UInt8]? {
    switch name {
    case "activity.js": PackageResources.activity_js
    case "alerts.js": PackageResources.alerts_js
    case "avatar.js": PackageResources.avatar_js
    case "bluetooth-link.js": PackageResources.bluetooth_link_js
    case "charts.js": PackageResources.charts_js
    case "colours.css": PackageResources.colours_css
    case "connect.js": PackageResources.connect_js
    case "conversation.js": PackageResources.conversation_js
    case "curfew-form.js": PackageResources.curfew_form_js
    case "dom.js": PackageResources.dom_js
    case "door-words.js": PackageResources.door_words_js
    case "door.js": PackageResources.door_js
    case "habits.js": PackageResources.habits_js
    case "icon.png": PackageResources.icon_png
    case "icon.svg": PackageResources.icon_svg
    case "icons.js": PackageResources.icons_js
    case "index.html": PackageResources.index_html
    case "limit-forms.js": PackageResources.limit_forms_js
    case "main.js": PackageResources.main_js
    case "memory.js": PackageResources.memory_js
    case "notices.js": PackageResources.notices_js
    case "orders.js": PackageResources.orders_js
    case "people.js": PackageResources.people_js
    case "period.js": PackageResources.period_js
    case "pet-forms.js": PackageResources.pet_forms_js
    case "pet-words.js": PackageResources.pet_words_js
    case "pets.js": PackageResources.pets_js
    case "picture.js": PackageResources.picture_js
    case "place-form.js": PackageResources.place_form_js
    case "plot.js": PackageResources.plot_js
    case "reply.js": PackageResources.reply_js
    case "screens.css": PackageResources.screens_css
    case "settings.js": PackageResources.settings_js
    case "share.js": PackageResources.share_js
    case "sheet.js": PackageResources.sheet_js
    case "style.css": PackageResources.style_css
    case "timeline.js": PackageResources.timeline_js
    case "toast.js": PackageResources.toast_js
    case "today.js": PackageResources.today_js
    case "trouble-words.js": PackageResources.trouble_words_js
    case "types.js": PackageResources.types_js
    case "web-conversation.js": PackageResources.web_conversation_js
    case "web-link.js": PackageResources.web_link_js
    case "widgets.js": PackageResources.widgets_js
    case "words.js": PackageResources.words_js
    default: nil
    }
  }
}
