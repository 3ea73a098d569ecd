import DoorCore
import PlainText
import Timekeeping

/// Everything in petdoor.conf, checked. The values here are the defaults: the reference wiring.
public struct Settings: Equatable, Sendable {
  public var rules: Rules = Rules()
  public var wiring: Wiring = Wiring()
  public var unit: TemperatureUnit = .celsius
  public var bluetooth: BluetoothSettings = BluetoothSettings()
  public var mqtt: MQTTSettings = MQTTSettings()
  public var notify: NotifySettings = NotifySettings()
  public var web: WebSettings = WebSettings()
  /// Nil unless an entry latch is fitted.
  var entryDriver: LatchRule.Driver?
  var entryRule: LatchRule = LatchRule()
  var petCount: Int = 1
  var namedPets: [Pet] = []

  public init() {}

  /// Pets that were enrolled with a reader's noise for a tag, and so count as having none.
  public var petsWithNoiseForTag: [String] { namedPets.filter { $0.tag.map(Tag.isNoise) == true }.map(\.name) }

  /// With the entry latch in the place of the first one. Nil if there is none.
  public var ofEntryLatch: Settings? {
    guard let rule = rules.entryLatch else { return nil }
    var settings = self
    (settings.rules.latch, settings.rules.entryLatch, settings.wiring) = (rule, nil, wiring.ofEntryLatch)
    return settings
  }

  /// Each latch that is fitted, with its section in the config.
  public var latches: [(section: String, fault: Fault, rule: LatchRule, wiring: Wiring)] {
    [("latch", .latch, rules.latch, wiring)]
      + (rules.entryLatch.map { [("entry_latch", .entryLatch, $0, wiring.ofEntryLatch)] } ?? [])
  }

  /// Fills in the rules that follow from the wiring.
  mutating func derive() {
    rules.latch.hasSwitch = wiring.boltSwitch.pin != nil
    entryRule.hasSwitch = wiring.entry.boltSwitch.pin != nil
    entryRule.driver = entryDriver ?? .servo
    wiring.entry.isFitted = entryDriver != nil
    rules.entryLatch = wiring.entry.isFitted ? entryRule : nil
    rules.flap.isFitted = wiring.flap.outPin != nil && wiring.flap.inPin != nil
    rules.reader.isFitted = wiring.reader.device != nil
    rules.reader.hasInside = wiring.reader.insideDevice != nil
    rules.reader.reportsOnce = wiring.reader.format != .em4100
    rules.outside.isFitted = wiring.outside.pin != nil
    rules.pets = namedPets
    for index in rules.pets.indices where rules.pets[index].tag.map(Tag.isNoise) == true { rules.pets[index].tag = nil }
    // Naming one pet must not make the door forget the others.
    guard rules.flap.isFitted, petCount > namedPets.count else { return }
    let spare = (1...petCount).map { petCount == 1 ? "pet" : "pet\($0)" }
      .filter { name in !namedPets.contains { $0.name.lowercased() == name } }
    rules.pets += spare.suffix(petCount - namedPets.count).map { Pet(name: $0, isUnnamed: true) }
  }
}

public enum TemperatureUnit: String, CaseIterable, Codable, Sendable {
  case celsius = "C"
  case fahrenheit = "F"

  /// For people: `21.5 °C`. `degree` goes before the letter.
  public func show(_ celsius: Double, degree: String = "°") -> String {
    let value = self == .celsius ? celsius.plain(decimals: 2) : (celsius * 1.8 + 32).plain(decimals: 1)
    return "\(value) \(degree)\(rawValue)"
  }
}

public struct BluetoothSettings: Equatable, Sendable {
  public enum Access: String, CaseIterable, Sendable { case paired, guarded, open }

  public struct Beacon: Equatable, Sendable {
    public var uuid: [UInt8]?
    public var major: Int = 0
    public var minor: Int = 0
    public var power: Int = -59
  }

  public var isEnabled: Bool = true
  public var adapter: String?
  public var name: String = "PetDoor"
  public var access: Access = .paired
  public var broadcastsBTHome: Bool = false
  public var beacon: Beacon = Beacon()
}

public struct MQTTSettings: Equatable, Sendable {
  public var host: String?
  public var port: Int?
  public var user: String?
  public var passwordFile: String?
  public var usesTLS: Bool = false
  public var caFile: String?
  public var allowsUnlock: Bool = false
  public var topic: String = "petdoor"
  public var discoveryPrefix: String = "homeassistant"

  /// The cause and the cure, if `host` can never be found. The door must start all the same, so the file is not refused.
  public var portInHost: String? {
    guard let host, !ListenAddress.isNumeric(host), let colon = host.lastIndex(of: ":") else { return nil }
    let name = host[..<colon].filter { $0 != "[" && $0 != "]" }
    guard let port = Int(host[colon...].dropFirst()) else { return nil }
    return
      "mqtt.host has a port in it, so the broker cannot be found; write host = \(name), and below it port = \(port)"
  }
}

public struct NotifySettings: Equatable, Sendable {
  public enum Format: String, CaseIterable, Sendable { case ntfy, json }

  public var url: WebAddress?
  public var urlFile: String?
  public var format: Format = .ntfy
  public var tokenFile: String?
  public var caFile: String?
  public var command: String?
  public var alerts: [Alert] = Self.problems
  public var hasButtons: Bool = false
  public var heartbeatURL: WebAddress?
  public var heartbeatURLFile: String?
  public var heartbeatEvery: Span = .minutes(5)

  static let problems: [Alert] = Alert.allCases.filter { !$0.isPassage }

  public var passesAlertsOn: Bool { url != nil || urlFile != nil || command != nil }
}

public struct WebSettings: Equatable, Sendable {
  public var listen: ListenAddress?
  /// Nil leaves it to the address.
  public var usesTLS: Bool?
  public var host: String?
  public var certFile: String?
  public var keyFile: String?

  /// What is sent to a loopback address never crosses a network.
  public var usesOwnCertificate: Bool { certFile == nil && (usesTLS ?? (listen?.isLoopback == false)) }

  /// Where a phone finds the page. If it listens on every address and has no name, that is for the caller to fill in.
  public var url: String? {
    listen.map { "\(certFile == nil && !usesOwnCertificate ? "http" : "https")://\(host ?? $0.hostInURL):\($0.port)/" }
  }
}
