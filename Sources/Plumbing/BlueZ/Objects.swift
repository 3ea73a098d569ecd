import DBus

public struct Device: Equatable {
  public let path: String
  public fileprivate(set) var address: String = ""
  public fileprivate(set) var name: String?
  public fileprivate(set) var isConnected: Bool = false
  /// BlueZ has stored keys for it.
  public fileprivate(set) var isBonded: Bool = false
  /// Marked so by whoever set it up on this machine, as keyboards and speakers are.
  public fileprivate(set) var isTrusted: Bool = false
}

struct Adapter: Equatable {
  let path: String
  var address: String = ""
  var isPowered: Bool = false
  var interfaces: Set<String> = []

  static let gattManager: String = "org.bluez.GattManager1"
  static let advertisingManager: String = "org.bluez.LEAdvertisingManager1"

  var canAdvertise: Bool { interfaces.contains(Self.advertisingManager) && interfaces.contains(Self.gattManager) }
}

/// What bluetoothd has told of its adapters and devices.
struct Objects {
  private(set) var adapters: [String: Adapter] = [:]
  private(set) var devices: [String: Device] = [:]

  static let adapterInterface: String = "org.bluez.Adapter1"
  static let deviceInterface: String = "org.bluez.Device1"

  mutating func add(_ path: String, interfaces: Value) {
    for (interface, properties) in interfaces.entries {
      if interface == Self.deviceInterface { devices[path] = devices[path] ?? Device(path: path) }
      if interface == Self.adapterInterface || interface.hasSuffix("Manager1"), path != "/org/bluez" {
        adapters[path, default: Adapter(path: path)].interfaces.insert(interface)
      }
      change(path, interface: interface, properties: properties.entries)
    }
  }

  mutating func remove(_ path: String, interfaces: Value) {
    guard case .strings(let names) = interfaces else { return }
    if names.contains(Self.deviceInterface) { devices[path] = nil }
    adapters[path]?.interfaces.subtract(names)
    guard names.contains(Self.adapterInterface) else { return }
    adapters[path] = nil
    devices = devices.filter { !$0.key.hasPrefix(path + "/") }
  }

  mutating func change(_ path: String, interface: String, properties: [String: Value]) {
    if interface == Self.adapterInterface, var adapter = adapters[path] {
      adapter.address = properties["Address"]?.text ?? adapter.address
      adapter.isPowered = properties["Powered"]?.bool ?? adapter.isPowered
      adapters[path] = adapter
    } else if interface == Self.deviceInterface, var device = devices[path] {
      device.address = properties["Address"]?.text ?? device.address
      device.name = properties["Name"]?.text ?? device.name
      device.isConnected = properties["Connected"]?.bool ?? device.isConnected
      device.isBonded = properties["Bonded"]?.bool ?? device.isBonded
      device.isTrusted = properties["Trusted"]?.bool ?? device.isTrusted
      devices[path] = device
    }
  }

  /// `wanted` is a name or an address in lower case; nil is the first adapter that can advertise.
  func adapter(_ wanted: String?) -> Adapter? {
    let all = adapters.values.sorted { $0.path < $1.path }
    guard let wanted else { return all.first(where: \.canAdvertise) ?? all.first }
    return all.first { $0.path.hasSuffix("/\(wanted)") || $0.address.lowercased() == wanted }
  }
}
