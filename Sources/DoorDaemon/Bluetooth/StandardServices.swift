import BlueZ
import DoorDevices
import DoorProtocol
import LinuxSystem
import Timekeeping

/// Device Information, Environmental Sensing and Battery, for any GATT browser.
final class StandardServices {
  private unowned let daemon: Daemon
  private var celsius: Double?
  private var charge: UInt8?
  private var nextBatteryRead: Uptime = .zero
  private var isReadingBattery: Bool = false
  /// A fuel gauge sits on I²C, which can hang.
  private lazy var worker: any Worker = daemon.loop.makeWorker(name: "battery")

  private static let temperatureID: String = uuid("2a6e")
  private static let chargeID: String = uuid("2a19")

  init(daemon: Daemon) { self.daemon = daemon }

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

  func update(celsius new: Double?) {
    if Self.bytes(celsius: new) != Self.bytes(celsius: celsius) {
      daemon.radio.notify(Self.temperatureID, Self.bytes(celsius: new))
    }
    celsius = new
    guard daemon.loop.now >= nextBatteryRead, !isReadingBattery else { return }
    nextBatteryRead = daemon.loop.now + .minutes(1)
    let files = daemon.runner.board.files
    guard hasBattery || !files.names(in: Battery.supplies).isEmpty else { return }
    isReadingBattery = true
    worker.run {
      Battery.charge(in: files)
    } then: { [unowned self] new in
      isReadingBattery = false
      // One failed read keeps the service, because withdrawing it would drop every client.
      guard let new, new != charge else { return }
      charge = new
      daemon.radio.accessChanged()
      daemon.radio.notify(Self.chargeID, [new])
    }
  }

  /// Hundredths of a degree, least significant byte first; 0x8000 is "unknown".
  static func bytes(celsius: Double?) -> [UInt8] {
    let value = celsius.flatMap { Int16(exactly: ($0 * 100).rounded()) } ?? .min
    return [UInt8(truncatingIfNeeded: value), UInt8(truncatingIfNeeded: value >> 8)]
  }

  static func uuid(_ short: String) -> String { "0000\(short)-0000-1000-8000-00805f9b34fb" }

  private func guarded(_ value: @escaping () -> [UInt8]?) -> (Characteristic.Request) -> [UInt8]? {
    { [unowned daemon] request in
      if case .phone(_, .none) = daemon.radio.origin(of: request.device) { nil } else { value() }
    }
  }
}
