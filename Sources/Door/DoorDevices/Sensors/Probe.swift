import DoorConfig
import DoorCore
import Synchronization

/// A DS18B20, read through the kernel's `w1_slave` file.
public final class Probe: Sendable {
  public static let bus: String = "/sys/bus/w1/devices"
  public static let hangs: Problem = Problem("a read of the probe does not return")
  private static let families: [String] = ["28-", "10-", "22-", "3b-", "42-"]

  private let wiring: Wiring.Probe
  private let files: any DeviceFiles
  /// The bus is searched again only after a failure.
  private let found: Mutex<(directory: String, waitsInFull: Bool)?> = Mutex(nil)

  public init(_ wiring: Wiring.Probe, files: any DeviceFiles) {
    self.wiring = wiring
    self.files = files
  }

  /// Blocks for 750 ms, and on a bad bus for much longer.
  public func read() -> Reading {
    do {
      let known = found.withLock { $0 }
      let directory = try known?.directory ?? "\(Self.bus)/\(find())"
      var waitsInFull = known?.waitsInFull == true || waitInFull(at: directory)
      let (celsius, bits) = try Self.parse(files.read("\(directory)/w1_slave"))
      // The probe forgets its resolution when it loses power. Setting it shortens the kernel's wait again.
      if bits != wiring.resolution, waitsInFull {
        try? files.write("\(wiring.resolution)", to: "\(directory)/resolution")
        waitsInFull = waitInFull(at: directory)
      }
      found.withLock { $0 = (directory, waitsInFull) }
      return .good(celsius)
    } catch {
      found.withLock { $0 = nil }
      return .failed(explain(error))
    }
  }

  /// Many clones need half a second at any resolution, and until then give their last result, at first 25 °C.
  private func waitInFull(at directory: String) -> Bool {
    (try? files.write("750", to: "\(directory)/conv_time")) != nil
  }

  private func find() throws -> String {
    let names = files.names(in: Self.bus)
    let probes = names.filter { name in Self.families.contains { name.hasPrefix($0) } }
    if let id = wiring.id, probes.contains(id) { return id }
    if wiring.id == nil, probes.count == 1 { return probes[0] }
    if !probes.isEmpty {
      throw Problem("set temperature.sensor to one of \(probes.joined(separator: ", "))", cause: .setting)
    }
    if names.isEmpty { throw Problem("there is no 1-Wire bus; config.txt needs dtoverlay=w1-gpio,gpiopin=4") }
    throw Problem("there is no probe on the 1-Wire bus; check its wires and the 4.7 kΩ pull-up")
  }

  public static func parse(_ text: String) throws -> (celsius: Double, bits: Int) {
    // As bytes, which is several times cheaper than as characters.
    let lines = Array(text.utf8).split(separator: 0x0A).map { line in
      line.split(separator: 0x20).map { String(decoding: $0, as: UTF8.self) }
    }
    guard !lines.isEmpty else { throw Problem("the probe does not answer; check its wires") }
    let bytes = lines[0].prefix(9).compactMap { UInt8($0, radix: 16) }
    guard lines.count == 2, bytes.count == 9, let last = lines[1].last, last.hasPrefix("t="),
      let raw = Int32(last.dropFirst(2))
    else { throw Problem("the probe's reply cannot be read") }
    guard lines[0].last == "YES" else { throw Problem("the probe's reply fails its checksum; check its wires") }
    guard bytes.contains(where: { $0 != 0 }) else { throw Problem("the probe's data line is stuck low") }
    guard bytes.contains(where: { $0 != 0xFF }) else { throw Problem("the probe's data line is stuck high") }
    // A genuine probe marks its power-on value in byte 6, but clones do not.
    guard raw != 85000 else {
      throw Problem("the probe gives its power-on value of 85 °C; check its supply wire")
    }
    // Some kernels drop the sign, which turns frost into about 4090 °C.
    let celsius = Double(raw > 2_048_000 ? raw - 4_096_000 : raw) / 1000
    guard (-55...125).contains(celsius) else {
      throw Problem("the probe's reading is outside its range; check its wires")
    }
    return (celsius, 9 + Int(bytes[4] >> 5 & 3))
  }
}
