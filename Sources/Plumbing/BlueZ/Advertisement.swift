import DBus
import Timekeeping

public struct Advertisement: Equatable {
  public enum Content: Equatable {
    case service(uuid: String, name: String)
    case serviceData(uuid: String, [UInt8])
    case manufacturerData(company: UInt16, [UInt8])
  }

  public let content: Content
  /// How long its turn lasts when several share a controller that can send only one.
  public let seconds: UInt16
  /// Between two packets. BlueZ before 5.77 takes this from its main.conf instead.
  public let milliseconds: UInt32

  static let interface: String = "org.bluez.LEAdvertisement1"

  /// 153 ms comes out as 152.5, the interval that Apple suggests.
  public init(_ content: Content, seconds: UInt16, every milliseconds: UInt32 = 153) {
    self.content = content
    self.seconds = seconds
    self.milliseconds = milliseconds
  }

  var properties: [String: Value] {
    // Always "peripheral": a "broadcast" gets a new random address at each turn.
    var all: [String: Value] = [
      "Type": .string("peripheral"), "Discoverable": .bool(true), "Duration": .uint16(seconds),
      "MinInterval": .uint32(milliseconds), "MaxInterval": .uint32(milliseconds),
    ]
    switch content {
    case .service(let uuid, let name):
      all["ServiceUUIDs"] = .strings([uuid])
      all["LocalName"] = .string(name)
    case .serviceData(let uuid, let bytes):
      all["ServiceData"] = .properties([uuid: .bytes(bytes)])
    case .manufacturerData(let company, let bytes):
      all["ManufacturerData"] = .dictionary(signature: "qv", [Value.Pair(.uint16(company), .variant(.bytes(bytes)))])
    }
    return all
  }

  /// Whether BlueZ can take this as an update of the other, without registering again.
  func isUpdate(of other: Advertisement) -> Bool {
    if case .serviceData = content, case .serviceData = other.content { true } else { self == other }
  }
}
