// swift-tools-version:6.0
import PackageDescription

// The files of docs/phone, which petdoor-web has compiled in. Scripts/list-page-files writes this list.
let page: [String] = [
  "activity.js",
  "alerts.js",
  "avatar.js",
  "bluetooth-link.js",
  "charts.js",
  "colours.css",
  "connect.js",
  "conversation.js",
  "curfew-form.js",
  "dom.js",
  "door-words.js",
  "door.js",
  "habits.js",
  "icon.png",
  "icon.svg",
  "icons.js",
  "index.html",
  "limit-forms.js",
  "main.js",
  "memory.js",
  "notices.js",
  "orders.js",
  "people.js",
  "period.js",
  "pet-forms.js",
  "pet-words.js",
  "pets.js",
  "picture.js",
  "place-form.js",
  "plot.js",
  "reply.js",
  "screens.css",
  "settings.js",
  "share.js",
  "sheet.js",
  "style.css",
  "timeline.js",
  "toast.js",
  "today.js",
  "trouble-words.js",
  "types.js",
  "web-conversation.js",
  "web-link.js",
  "widgets.js",
  "words.js",
]

/// The folders of Sources, from the bottom up. A target imports only from its own layer and those below it.
enum Layer: String {
  case cLibraries = "CLibraries"
  case plumbing = "Plumbing"
  case door = "Door"
  case tools = "Tools"
  case programs = "Programs"

  func path(of name: String) -> String { "Sources/\(rawValue)/\(name)" }

  func target(_ name: String, imports: [Target.Dependency] = []) -> Target {
    .target(name: name, dependencies: imports, path: path(of: name))
  }
}

func systemLibrary(_ name: String, pkgConfig: String? = nil, apt package: String) -> Target {
  .systemLibrary(name: name, path: Layer.cLibraries.path(of: name), pkgConfig: pkgConfig, providers: [.apt([package])])
}

func program(_ name: String, imports: [Target.Dependency], resources: [Resource]? = nil) -> Target {
  .executableTarget(name: name, dependencies: imports, path: Layer.programs.path(of: name), resources: resources)
}

let cLibraries: [Target] = [
  systemLibrary("CBluetooth", pkgConfig: "bluez", apt: "libbluetooth-dev"),
  systemLibrary("CCurl", apt: "libcurl4-openssl-dev"),
  systemLibrary("CDBus", pkgConfig: "dbus-1", apt: "libdbus-1-dev"),
  systemLibrary("CGnuTLS", apt: "libgnutls28-dev"),
  systemLibrary("CGpiod", pkgConfig: "libgpiod", apt: "libgpiod-dev"),
  systemLibrary("CMicroHTTPD", apt: "libmicrohttpd-dev"),
  systemLibrary("CMosquitto", pkgConfig: "libmosquitto", apt: "libmosquitto-dev"),
  systemLibrary("CNettle", apt: "nettle-dev"),
  systemLibrary("CQREncode", apt: "libqrencode-dev"),
  systemLibrary("CSQLite", pkgConfig: "sqlite3", apt: "libsqlite3-dev"),
  systemLibrary("CSystemd", pkgConfig: "libsystemd", apt: "libsystemd-dev"),
  systemLibrary("CZlib", apt: "zlib1g-dev"),
  Layer.cLibraries.target("CLinux", imports: ["CGpiod"]),
]

let plumbing: [Target] = [
  Layer.plumbing.target("PlainText"),
  Layer.plumbing.target("QRCode", imports: ["CQREncode"]),
  Layer.plumbing.target("Timekeeping", imports: ["PlainText"]),
  Layer.plumbing.target("LinuxSystem", imports: ["CLinux", "CNettle", "CSystemd", "PlainText", "Timekeeping"]),
  Layer.plumbing.target("DBus", imports: ["CDBus", "LinuxSystem", "Timekeeping"]),
  Layer.plumbing.target("BlueZ", imports: ["DBus", "LinuxSystem", "Timekeeping"]),
  Layer.plumbing.target("HTTPServer", imports: ["CGnuTLS", "CMicroHTTPD", "LinuxSystem", "PlainText", "Timekeeping"]),
]

let door: [Target] = [
  Layer.door.target("DoorCore", imports: ["PlainText", "Timekeeping"]),
  Layer.door.target("DoorConfig", imports: ["DoorCore", "PlainText", "Timekeeping"]),
  Layer.door.target("DoorProtocol", imports: ["DoorConfig", "DoorCore", "PlainText", "Timekeeping"]),
  Layer.door.target("DoorStats", imports: ["DoorCore", "DoorProtocol", "Timekeeping"]),
  Layer.door.target(
    "DoorText", imports: ["DoorConfig", "DoorCore", "DoorProtocol", "DoorStats", "PlainText", "Timekeeping"]),
  Layer.door.target("DoorDevices", imports: ["DoorConfig", "DoorCore", "LinuxSystem", "PlainText", "Timekeeping"]),
  Layer.door.target(
    "DoorSimulator",
    imports: ["DoorConfig", "DoorCore", "DoorDevices", "DoorProtocol", "LinuxSystem", "PlainText", "Timekeeping"]),
  Layer.door.target(
    "DoorStore",
    imports: [
      "CSQLite", "CZlib", "DoorConfig", "DoorCore", "DoorProtocol", "DoorStats", "LinuxSystem", "PlainText",
      "Timekeeping",
    ]),
  Layer.door.target(
    "DoorService",
    imports: [
      "DoorConfig", "DoorCore", "DoorDevices", "DoorProtocol", "DoorStats", "DoorStore", "DoorText", "LinuxSystem",
      "PlainText", "Timekeeping",
    ]),
  Layer.door.target(
    "DoorBluetooth", imports: ["BlueZ", "DoorConfig", "DoorProtocol", "LinuxSystem", "PlainText", "Timekeeping"]),
  Layer.door.target("DoorControl", imports: ["DoorProtocol", "LinuxSystem", "PlainText", "Timekeeping"]),
]

let tools: [Target] = [
  Layer.tools.target("DoorClient", imports: ["DoorConfig", "DoorProtocol", "LinuxSystem", "PlainText"]),
  Layer.tools.target(
    "DoorBackup", imports: ["DoorClient", "DoorConfig", "DoorProtocol", "LinuxSystem", "PlainText", "Timekeeping"]),
  Layer.tools.target("DoorAlerts", imports: ["DoorCore", "DoorProtocol", "Timekeeping"]),
  Layer.tools.target(
    "DoorReplay",
    imports: [
      "DoorConfig", "DoorCore", "DoorProtocol", "DoorSimulator", "DoorStore", "DoorText", "PlainText", "Timekeeping",
    ]),
  Layer.tools.target(
    "DoorSetup",
    imports: [
      "CBluetooth", "DoorClient", "DoorConfig", "DoorCore", "DoorDevices", "DoorProtocol", "DoorSimulator", "DoorText",
      "LinuxSystem",
      "PlainText", "QRCode", "Timekeeping",
    ]),
]

let programs: [Target] = [
  program(
    "petdoord",
    imports: [
      "DoorBluetooth", "DoorClient", "DoorConfig", "DoorControl", "DoorCore", "DoorDevices", "DoorProtocol",
      "DoorService", "DoorSimulator", "DoorStore", "DoorText", "LinuxSystem", "Timekeeping",
    ]),
  program(
    "petdoorctl",
    imports: [
      "DoorBackup", "DoorClient", "DoorConfig", "DoorProtocol", "DoorReplay", "DoorSetup", "DoorText",
      "LinuxSystem", "PlainText", "Timekeeping",
    ]),
  program(
    "petdoor-mqtt",
    imports: [
      "CMosquitto", "DoorClient", "DoorConfig", "DoorCore", "DoorProtocol", "LinuxSystem", "PlainText", "Timekeeping",
    ]),
  program(
    "petdoor-notify",
    imports: [
      "CCurl", "DoorAlerts", "DoorClient", "DoorConfig", "DoorCore", "DoorProtocol", "LinuxSystem", "PlainText",
      "Timekeeping",
    ]),
  program(
    "petdoor-web",
    imports: [
      "DoorClient", "DoorConfig", "DoorProtocol", "HTTPServer", "LinuxSystem", "PlainText", "QRCode", "Timekeeping",
    ],
    resources: page.map { .embedInCode("Page/\($0)") }),
  program(
    "generate-docs",
    imports: ["DoorClient", "DoorConfig", "DoorCore", "DoorProtocol", "DoorText", "LinuxSystem", "PlainText"]),
]

let tests: [Target] = [
  .target(name: "VirtualTime", dependencies: ["Timekeeping"], path: "Tests/VirtualTime"),
  .target(
    name: "ShutOutModel", dependencies: ["DoorConfig", "DoorCore", "DoorProtocol", "DoorSimulator", "Timekeeping"],
    path: "Tests/OnDemand/Model"),
  .executableTarget(name: "shut-out-model", dependencies: ["ShutOutModel"], path: "Tests/OnDemand/RunModel"),
  .target(
    name: "Explorer",
    dependencies: [
      "DoorAlerts", "DoorConfig", "DoorCore", "DoorProtocol", "DoorReplay", "DoorService", "DoorSimulator", "DoorStore",
      "PlainText", "ShutOutModel", "Timekeeping", "VirtualTime",
    ], path: "Tests/OnDemand/Explorer"),
  .executableTarget(name: "explore", dependencies: ["Explorer"], path: "Tests/OnDemand/RunExplorer"),
  .executableTarget(
    name: "record-days",
    dependencies: [
      "DoorClient", "DoorConfig", "DoorProtocol", "DoorService", "DoorSimulator", "DoorStore", "ShutOutModel",
      "Timekeeping", "VirtualTime",
    ], path: "Tests/OnDemand/RecordDays"),
  .target(
    name: "FuzzTargets",
    dependencies: [
      "DoorBackup", "DoorConfig", "DoorCore", "DoorDevices", "DoorProtocol", "DoorReplay", "DoorSetup", "DoorSimulator",
      "DoorStore", "DoorText", "LinuxSystem", "PlainText", "Timekeeping",
    ], path: "Tests/OnDemand/Fuzzer"),
  .testTarget(
    name: "UnitTests",
    dependencies: [
      "DoorAlerts", "DoorClient", "DoorConfig", "DoorCore", "DoorDevices", "DoorProtocol", "DoorReplay",
      "DoorService", "DoorSetup", "DoorSimulator", "DoorStats", "DoorStore", "DoorText", "Explorer", "FuzzTargets",
      "LinuxSystem",
      "PlainText", "ShutOutModel", "Timekeeping", "VirtualTime",
    ], path: "Tests/Unit"),
]

// docs/architecture.md gives each target's job. Each lists exactly what it imports, which Scripts/check-imports checks.
let package = Package(
  name: "petdoord", targets: [cLibraries, plumbing, door, tools, programs, tests].flatMap { $0 },
  swiftLanguageModes: [.v6])

// The tests live through years of these in virtual time, which takes many times as long without optimisation.
for target in package.targets where ["DoorCore", "DoorSimulator", "ShutOutModel", "Timekeeping"].contains(target.name) {
  target.swiftSettings = [.unsafeFlags(["-O"], .when(configuration: .debug))]
}

// A tenth of a replay's time would go on checking for overlapping access. The debug build, which the tests run, checks it.
for target in package.targets where target.name == "DoorReplay" {
  target.swiftSettings = [.unsafeFlags(["-enforce-exclusivity=unchecked"], .when(configuration: .release))]
}
