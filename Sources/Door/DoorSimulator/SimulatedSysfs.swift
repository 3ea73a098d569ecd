import DoorConfig
import DoorDevices
import Glibc
import LinuxSystem
import Synchronization

/// The PWM, 1-Wire and voltage files of a Pi. The probe's thread reads only what is behind the lock.
public final class SimulatedSysfs: DeviceFiles, @unchecked Sendable {
  private struct ProbeState {
    var id: String = SimulatedSysfs.defaultProbe
    var celsius: Double? = 20
    var bits: Int = 12
  }

  /// The channel's directory, and the pulse width in microseconds, or nil when the pulses stop.
  var onPulse: (String, Int?) -> Void = { _, _ in }
  var powerIsLow: Bool = false
  private let probe: Mutex<ProbeState> = Mutex(ProbeState())
  private var chips: Set<String> = ["pwmchip0"]
  /// The files of each channel, by its directory.
  private var channels: [String: [String: Int]] = [:]

  private static let defaultProbe: String = "28-000000000001"

  func wire(as wiring: Wiring) {
    chips = Set([wiring.servo, wiring.entry.servo].prefix(wiring.entry.isFitted ? 2 : 1).map(Self.chip))
    probe.withLock { $0.id = wiring.probe.id ?? Self.defaultProbe }
  }

  static func directory(of servo: Wiring.Servo) -> String {
    "\(ChipSearch.pwmClass)/\(chip(of: servo))/pwm\(servo.channel)"
  }

  func setTemperature(_ celsius: Double?) { probe.withLock { $0.celsius = celsius } }

  public func names(in directory: String) -> [String] {
    switch directory {
    case Probe.bus: [probe.withLock { $0.id }, "w1_bus_master1"]
    case ChipSearch.pwmClass: chips.sorted()
    case PowerSupply.monitors: ["hwmon0"]
    case "/dev": ["gpiochip0"]
    default: []
    }
  }

  public func resolve(_ path: String) -> String? {
    path.hasSuffix("/device") ? "/sys/devices/platform/soc/fe20c000.pwm" : value(at: path).map { _ in path }
  }

  public func read(_ path: String) throws -> String {
    if path.hasPrefix(Probe.bus) {
      return probe.withLock { SimulatedSignals.probeText(celsius: $0.celsius, bits: $0.bits) }
    }
    if path.hasPrefix(PowerSupply.monitors) {
      return Self.name(path) == "name" ? "rpi_volt\n" : powerIsLow ? "1\n" : "0\n"
    }
    guard let value = value(at: path) else { throw SystemError("open", path, code: ENOENT) }
    return "\(value)\n"
  }

  public func write(_ text: String, to path: String) throws {
    guard let value = Int(text) else { throw SystemError("write", path, code: EINVAL) }
    if Self.name(path) == "conv_time" { return }
    if path.hasPrefix(Probe.bus) { return probe.withLock { $0.bits = value } }
    if Self.name(path) == "export" {
      channels["\(Self.directory(path))/pwm\(value)"] = ["period": 0, "duty_cycle": 0, "enable": 0]
      return
    }
    var changed = channels[Self.directory(path)] ?? [:]
    guard changed.updateValue(value, forKey: Self.name(path)) != nil else {
      throw SystemError("open", path, code: ENOENT)
    }
    let period = changed["period", default: 0]
    let duty = changed["duty_cycle", default: 0]
    guard period > 0, duty <= period else { throw SystemError("write", path, code: EINVAL) }
    channels[Self.directory(path)] = changed
    onPulse(Self.directory(path), changed["enable"] == 1 && duty > 0 ? duty / 1000 : nil)
  }

  private func value(at path: String) -> Int? { channels[Self.directory(path)]?[Self.name(path)] }

  private static func chip(of servo: Wiring.Servo) -> String { "pwmchip\(servo.chip ?? 0)" }
  private static func directory(_ path: String) -> String { String(path.dropLast(name(path).count + 1)) }
  private static func name(_ path: String) -> String { String(path.split(separator: "/").last ?? "") }
}
