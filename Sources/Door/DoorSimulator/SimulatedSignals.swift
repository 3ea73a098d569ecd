import DoorConfig
import DoorDevices
import PlainText

/// The bytes that the real parts would send.
public enum SimulatedSignals {
  /// Bits that float read as ones, and so does everything from a chip that has failed.
  static func adcReply(to request: [UInt8], chip: Wiring.Light.Chip, channel: Int, level: Int?) -> [UInt8] {
    guard let level else { return request.map { _ in 0xFF } }
    let value = request == chip.request(channel: channel) ? level << (chip.bits - 10) : 0
    let word = -1 << (chip.bits + 1) | value
    return request.indices.reversed().map { UInt8(truncatingIfNeeded: word >> (8 * $0)) }
  }

  /// `w1_slave`, which is empty when the probe does not answer.
  static func probeText(celsius: Double?, bits: Int) -> String {
    guard let celsius else { return "" }
    let raw = Int((celsius * 16).rounded())
    let data = [raw, raw >> 8, 0x4B, 0x46, (bits - 9) << 5 | 0x1F, 0xFF, 0x10 - raw & 0x0F, 0x10].map {
      UInt8(truncatingIfNeeded: $0)
    }
    let crc = data.reduce(UInt8(0)) { crc, byte in
      (0..<8).reduce(crc ^ byte) { bits, _ in bits >> 1 ^ (bits & 1) * 0x8C }
    }
    let hex = (data + [crc]).map { $0.zeroPadded(to: 2, radix: 16).lowercased() }
    let bytes = hex.joined(separator: " ")
    return "\(bytes) : crc=\(hex[8]) YES\n\(bytes) t=\(Int((celsius * 1000).rounded()))\n"
  }

  public static func frame(for tag: String, format: Wiring.Reader.Format) -> [UInt8] {
    if format == .em4100 {
      let number = Int(tag, radix: 16) ?? 0
      let sum = (0..<5).reduce(0) { $0 ^ number >> (8 * $1) } & 0xFF
      return [0x02] + Array((tag + sum.zeroPadded(to: 2, radix: 16)).utf8) + [0x03]
    }
    let country = Int(tag.prefix(3)) ?? 0
    let id = Int(tag.dropFirst(3)) ?? 0
    let body =
      (country.zeroPadded(to: 4, radix: 16) + id.zeroPadded(to: 10, radix: 16)).utf8.reversed()
      + Array("010000000000".utf8)
    let sum = body.reduce(0, ^)
    return [0x02] + body + [sum, ~sum, 0x03]
  }
}
