import DoorConfig
import DoorCore
import DoorProtocol
import DoorSimulator
import DoorText
import Timekeeping

func parse(_ config: String) throws -> ConfigFile { try ConfigFile(Array(config.utf8), path: "door.conf") }

func utc(_ year: Int, _ month: Int, _ day: Int, _ hour: Int = 0, _ minute: Int = 0) -> WallTime {
  WallTime(sinceEpoch: .days(Day(year: year, month: month, day: day)!.number) + .hours(hour) + .minutes(minute))
}

extension ConfigFile {
  var warnings: [String] { settings.warnings(in: .utc, at: utc(2026, 3, 2)) }
}

extension Zone {
  /// Offsets in hours, each from its moment on.
  static func changing(from first: Int, _ changes: (WallTime, Int)...) -> Zone {
    Zone { time in .hours(changes.last { $0.0 <= time }?.1 ?? first) }
  }

  static let berlin = changing(from: 1, (UnitTests.utc(2026, 3, 29, 1), 2), (UnitTests.utc(2026, 10, 25, 1), 1))
}

let withFlap = "[flap]\nout_gpio = 23\nin_gpio = 24\n"
let miaTag = "0F00A1B2C3"
let tomTag = "0F00A1B2C4"
let withMia = "[rfid]\ndevice = /dev/serial0\n[pet Mia]\ntag = \(miaTag)\n"
let readsThroughDoor = "[rfid]\nside = both\n"
let withOutside = "[outside]\ngpio = 26\n"
let withTom = "[pet Tom]\ntag = \(tomTag)\n"
let kitTag = "0F00A1B2C5"
let withKitten = "[pet Kit]\ntag = \(kitTag)\nindoor = yes\n"
let withEntryLatch = "[latch]\nblocks = exit\n[entry_latch]\ndriver = servo\n"
let withInsideReader = "[rfid]\ninside_device = /dev/ttyUSB0\n"

extension VirtualDoor {
  /// A door that has been running for a few seconds.
  init(
    _ config: String = "", light: Int? = 900, celsius: Double? = 20, at start: WallTime = utc(2026, 3, 2, 12),
    zone: Zone = .utc, clockIsTrusted: Bool = true
  ) throws {
    self.init(
      rules: try parse(config).settings.rules, zone: zone, at: start, weather: [.light(light), .temperature(celsius)],
      clockIsTrusted: clockIsTrusted)
    alerts = AlertWatch(at: now.uptime)
    run(for: .seconds(5))
    happenings = []
  }

  var reason: Reason? { door.decision?.reason }
  var latch: LatchState { door.latch.state(door.rules.latch) }
  var narrator: Narrator { Narrator(door: door, unit: .celsius, now: now) }
  var whereabouts: [Whereabouts] { door.doorway.household.members.map(\.place) }
  var moves: [Position] { happenings.compactMap { if case .drive(let to) = $0.effect { to } else { nil } } }
  var notices: [Notice] { happenings.compactMap { if case .notice(let notice) = $0.effect { notice } else { nil } } }
  var passages: [Notice] { notices.filter { if case .passage = $0 { true } else { false } } }

  mutating func live(_ span: Span, _ events: WorldEvent...) {
    apply(events)
    run(for: span)
  }

  mutating func command(_ position: Position?, for duration: Span? = nil) {
    tell(.manual(position, Term(length: duration)))
    run(for: .seconds(2))
  }

  /// As an owner would type it. Returns the reply's lines.
  @discardableResult
  mutating func order(_ line: String) throws -> [String] {
    let override = try Override(Command(line), by: .owner, on: door, at: now)!
    tell(override.events)
    defer { run(for: .seconds(2)) }
    return narrator.reply(to: override).lines
  }

  /// Switch closures as (direction, from, to) in milliseconds from now.
  mutating func swing(_ holds: (Swing, Int, Int)...) {
    for (way, from, to) in holds {
      world.hold(way, from: now.uptime + .milliseconds(from), for: .milliseconds(to - from))
    }
  }
}

extension VirtualDoor {
  var members: [Household.Member] { door.doorway.household.members }

  /// The journal's words for each alert of this kind so far.
  func said(_ alert: Alert) -> [String] {
    notices.map(narrator.entry).filter { $0.alert == alert }.map(\.text)
  }

  /// The name of each alert about a trouble so far, and for an all-clear also of the one that it ends.
  var story: [String] {
    notices.compactMap { notice in
      guard case .alert(let news) = notice else { return nil }
      return (news.kind == .ended ? "all-clear " : "") + news.trouble.alert.rawValue
    }
  }

  var openAlerts: [Alert] { alerts?.open.map(\.trouble.alert) ?? [] }

  mutating func reload(_ config: String) throws { reconfigure(try parse(config).settings.rules) }

  /// The outside sensor sees something for two seconds.
  mutating func visit(then span: Span) {
    live(.seconds(2), .outside(true))
    live(span, .outside(false))
  }

  var trust: [[WayIn.Trust]] { door.rules.pets.map { door.waysIn(of: $0).map(\.trust) } }

  var petsLines: [String] {
    let service = Status.Service(version: "", config: "", simulated: true, advertising: false)
    let status = narrator.status(problems: [:], access: .off, warnings: [], service: service)
    return narrator.petsReply(for: status, json: false).lines
  }

  /// Out, and in again after these events.
  mutating func outing(announcedBy events: WorldEvent...) {
    live(.minutes(1), .goOut)
    apply(events)
    run(for: .seconds(1))
    live(.minutes(1), .comeIn, .outside(false))
  }

  /// Out and in again, with no tag read.
  mutating func roundTrips(_ count: Int) {
    for _ in 0..<count {
      live(.minutes(1), .goOut)
      live(.minutes(1), .comeIn)
    }
  }
}
