// swift-tools-version:6.0
import PackageDescription

// The files of docs/phone, which petdoor-web has compiled in.
let page: [String] = [
  "index.html", "style.css", "icon.svg", "icon.png", "charts.js", "conversation.js", "dialogs.js", "days.js", "door.js",
  "gauges.js",
  "history.js", "link.js", "main.js", "view.js", "weblink.js",
]

// docs/architecture.md gives each target's job. Each lists exactly what it imports, which Scripts/check-imports checks.
let package = Package(
  name: "petdoord",
  targets: [
    // System libraries.
    .systemLibrary(name: "CBluetooth", pkgConfig: "bluez", providers: [.apt(["libbluetooth-dev"])]),
    .systemLibrary(name: "CCurl", providers: [.apt(["libcurl4-openssl-dev"])]),
    .systemLibrary(name: "CDBus", pkgConfig: "dbus-1", providers: [.apt(["libdbus-1-dev"])]),
    .systemLibrary(name: "CGpiod", pkgConfig: "libgpiod", providers: [.apt(["libgpiod-dev"])]),
    .systemLibrary(name: "CMicroHTTPD", providers: [.apt(["libmicrohttpd-dev"])]),
    .systemLibrary(name: "CMosquitto", pkgConfig: "libmosquitto", providers: [.apt(["libmosquitto-dev"])]),
    .systemLibrary(name: "CNettle", providers: [.apt(["nettle-dev"])]),
    .systemLibrary(name: "CQREncode", providers: [.apt(["libqrencode-dev"])]),
    .systemLibrary(name: "CSQLite", pkgConfig: "sqlite3", providers: [.apt(["libsqlite3-dev"])]),
    .systemLibrary(name: "CSystemd", pkgConfig: "libsystemd", providers: [.apt(["libsystemd-dev"])]),
    .target(name: "CLinux", dependencies: ["CGpiod"]),

    // Plumbing that knows no door.
    .target(name: "Timekeeping", dependencies: ["PlainText"]),
    .target(name: "PlainText"),
    .target(name: "LinuxSystem", dependencies: ["CLinux", "CSystemd", "PlainText", "Timekeeping"]),
    .target(name: "DBus", dependencies: ["CDBus", "LinuxSystem", "Timekeeping"]),
    .target(name: "BlueZ", dependencies: ["DBus", "LinuxSystem", "Timekeeping"]),
    .target(name: "HTTPServer", dependencies: ["CMicroHTTPD", "LinuxSystem", "PlainText", "Timekeeping"]),
    .target(name: "Tokens", dependencies: ["CNettle", "PlainText", "Timekeeping"]),

    // The door as values, with no input or output.
    .target(name: "DoorCore", dependencies: ["PlainText", "Timekeeping"]),
    .target(name: "DoorConfig", dependencies: ["DoorCore", "PlainText", "Timekeeping"]),
    .target(name: "DoorProtocol", dependencies: ["DoorConfig", "DoorCore", "PlainText", "Timekeeping"]),
    .target(name: "DoorStats", dependencies: ["DoorCore", "DoorProtocol", "Timekeeping"]),
    .target(
      name: "DoorText",
      dependencies: ["DoorConfig", "DoorCore", "DoorProtocol", "DoorStats", "PlainText", "Timekeeping"]),

    // A running door.
    .target(
      name: "DoorService",
      dependencies: [
        "DoorConfig", "DoorCore", "DoorDevices", "DoorProtocol", "DoorStats", "DoorStore", "DoorText", "LinuxSystem",
        "PlainText", "Timekeeping", "Tokens",
      ]),
    .target(
      name: "DoorBluetooth",
      dependencies: ["BlueZ", "DoorConfig", "DoorProtocol", "LinuxSystem", "PlainText", "Timekeeping"]),
    .target(name: "DoorControl", dependencies: ["DoorProtocol", "LinuxSystem", "PlainText", "Timekeeping"]),
    .target(name: "DoorDevices", dependencies: ["DoorConfig", "DoorCore", "LinuxSystem", "PlainText", "Timekeeping"]),
    .target(
      name: "DoorStore",
      dependencies: [
        "CSQLite", "DoorConfig", "DoorCore", "DoorProtocol", "DoorStats", "LinuxSystem", "PlainText", "Timekeeping",
      ]),
    .target(
      name: "DoorSimulator",
      dependencies: [
        "DoorConfig", "DoorCore", "DoorDevices", "DoorProtocol", "LinuxSystem", "PlainText", "Timekeeping",
      ]),
    .executableTarget(
      name: "petdoord",
      dependencies: [
        "DoorBluetooth", "DoorClient", "DoorConfig", "DoorControl", "DoorCore", "DoorDevices", "DoorProtocol",
        "DoorService", "DoorSimulator", "DoorStore", "DoorText", "LinuxSystem", "Timekeeping",
      ]),

    // The other programs.
    .target(name: "DoorClient", dependencies: ["DoorConfig", "DoorProtocol", "LinuxSystem", "PlainText"]),
    .target(
      name: "DoorBackup",
      dependencies: ["DoorClient", "DoorConfig", "DoorProtocol", "LinuxSystem", "PlainText", "Timekeeping", "Tokens"]),
    .target(name: "DoorAlerts", dependencies: ["DoorCore", "DoorProtocol", "Timekeeping"]),
    .target(
      name: "DoorReplay",
      dependencies: ["DoorConfig", "DoorCore", "DoorProtocol", "DoorSimulator", "DoorText", "PlainText", "Timekeeping"]),
    .target(
      name: "DoorSetup",
      dependencies: [
        "CBluetooth", "DoorClient", "DoorConfig", "DoorCore", "DoorDevices", "DoorProtocol", "DoorText", "LinuxSystem",
        "PlainText", "Timekeeping",
      ]),
    .executableTarget(
      name: "petdoorctl",
      dependencies: [
        "CQREncode", "DoorBackup", "DoorClient", "DoorConfig", "DoorProtocol", "DoorReplay", "DoorSetup", "DoorText",
        "LinuxSystem", "PlainText", "Timekeeping",
      ]),
    .executableTarget(
      name: "petdoor-mqtt",
      dependencies: [
        "CMosquitto", "DoorClient", "DoorConfig", "DoorCore", "DoorProtocol", "LinuxSystem", "PlainText", "Timekeeping",
      ]),
    .executableTarget(
      name: "petdoor-notify",
      dependencies: [
        "CCurl", "DoorAlerts", "DoorClient", "DoorConfig", "DoorCore", "DoorProtocol", "LinuxSystem", "PlainText",
        "Timekeeping",
      ]),
    .executableTarget(
      name: "petdoor-web",
      dependencies: [
        "DoorClient", "DoorConfig", "DoorProtocol", "HTTPServer", "LinuxSystem", "PlainText", "Timekeeping", "Tokens",
      ], resources: page.map { .embedInCode("Page/\($0)") }),

    // Not shipped.
    .executableTarget(
      name: "generate-docs",
      dependencies: ["DoorClient", "DoorConfig", "DoorCore", "DoorProtocol", "DoorText", "LinuxSystem", "PlainText"]),
    .target(
      name: "ShutOutModel", dependencies: ["DoorConfig", "DoorCore", "DoorProtocol", "DoorSimulator", "Timekeeping"],
      path: "Tests/OnDemand/Model"),
    .executableTarget(name: "shut-out-model", dependencies: ["ShutOutModel"], path: "Tests/OnDemand/RunModel"),
    .target(
      name: "FuzzTargets",
      dependencies: [
        "DoorBackup", "DoorConfig", "DoorCore", "DoorDevices", "DoorProtocol", "DoorReplay", "DoorSimulator",
        "DoorStore", "DoorText", "LinuxSystem", "PlainText", "Timekeeping",
      ], path: "Tests/OnDemand/Fuzzer"),
    .testTarget(
      name: "UnitTests",
      dependencies: [
        "DoorAlerts", "DoorClient", "DoorConfig", "DoorCore", "DoorDevices", "DoorProtocol", "DoorReplay",
        "DoorService", "DoorSetup", "DoorSimulator", "DoorStore", "DoorText", "FuzzTargets", "LinuxSystem", "PlainText",
        "ShutOutModel", "Timekeeping",
      ], path: "Tests/Unit"),
  ],
  swiftLanguageModes: [.v6]
)
