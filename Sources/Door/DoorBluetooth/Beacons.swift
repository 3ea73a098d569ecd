import BlueZ
import DoorConfig
import DoorProtocol

/// The optional BTHome v2 and iBeacon broadcasts.
struct Beacons {
  private var objects: [UInt8] = []
  /// Receivers drop a packet that has the last one's number.
  private var packet: UInt8 = .random(in: 0...255)

  /// Returns whether the broadcast has changed.
  mutating func update(_ snapshot: Snapshot) -> Bool {
    // Object ids must ascend: temperature, lock (1 is unlocked), problem. What is unknown is left out.
    var new: [UInt8] = snapshot.celsius.map { [0x02] + StandardServices.bytes(celsius: $0) } ?? []
    if let position = snapshot.confirmedPosition {
      new += [0x1F, position == .unlocked ? 1 : 0]
    }
    new += [0x26, snapshot.hasProblem ? 1 : 0]
    guard new != objects else { return false }
    objects = new
    packet = packet &+ 1
    return true
  }

  func advertisements(_ settings: BluetoothSettings) -> [Advertisement] {
    var all: [Advertisement] = []
    if settings.broadcastsBTHome, !objects.isEmpty {
      all.append(
        Advertisement(.serviceData(uuid: StandardServices.uuid("fcd2"), [0x40, 0x00, packet] + objects), seconds: 1))
    }
    if let uuid = settings.beacon.uuid {
      let major = settings.beacon.major
      let minor = settings.beacon.minor
      let numbers = [major >> 8, major, minor >> 8, minor, settings.beacon.power].map { UInt8(truncatingIfNeeded: $0) }
      all.append(
        Advertisement(.manufacturerData(company: 0x004C, [0x02, 0x15] + uuid + numbers), seconds: 1, every: 100))
    }
    return all
  }
}
