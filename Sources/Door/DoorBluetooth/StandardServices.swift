import BlueZ
import DoorProtocol
import LinuxSystem

/// Device Information, Environmental Sensing and Battery, for any GATT browser.
final class StandardServices {
  private let links: LinkGuard
  private let notifier: Notifier
  private var celsius: Double?
  private var charge: UInt8?

  private static let temperatureID: String = uuid("2a6e")
  private static let chargeID: String = uuid("2a19")

  init(links: LinkGuard, notifier: Notifier) {
    self.links = links
    self.notifier = notifier
  }

  var hasBattery: Bool { charge != nil }

  var services: [Service] {
    let facts = [("2a24", "petdoord"), ("2a25", Process.machineSerial), ("2a28", version)]
    let information = Service(
      Self.uuid("180a"), at: ServiceHandle.deviceInformation,
      facts.map { id, text in Characteristic(Self.uuid(id), read: guarded { Array(text.utf8) }) })
    let temperature = Characteristic(
      Self.temperatureID, read: guarded { [unowned self] in Self.bytes(celsius: celsius) }, subscribed: { _ in })
    let battery = Characteristic(
      Self.chargeID, read: guarded { [unowned self] in charge.map { [$0] } }, subscribed: { _ in })
    return [information, Service(Self.uuid("181a"), at: ServiceHandle.environment, [temperature])]
      + (hasBattery ? [Service(Self.uuid("180f"), at: ServiceHandle.battery, [battery])] : [])
  }

  func show(_ snapshot: Snapshot) {
    if snapshot.celsius != celsius { notifier.notify(Self.temperatureID, Self.bytes(celsius: snapshot.celsius)) }
    if let new = snapshot.charge, new != charge { notifier.notify(Self.chargeID, [new]) }
    celsius = snapshot.celsius
    charge = snapshot.charge
  }

  /// Hundredths of a degree, least significant byte first; 0x8000 is "unknown".
  static func bytes(celsius: Double?) -> [UInt8] {
    let value = celsius.flatMap { Int16(exactly: ($0 * 100).rounded()) } ?? .min
    return [UInt8(truncatingIfNeeded: value), UInt8(truncatingIfNeeded: value >> 8)]
  }

  static func uuid(_ short: String) -> String { "0000\(short)-0000-1000-8000-00805f9b34fb" }

  private func guarded(_ value: @escaping () -> [UInt8]?) -> (Characteristic.Request) -> [UInt8]? {
    { [links] request in links.origin(of: request.device) == nil ? nil : value() }
  }
}
