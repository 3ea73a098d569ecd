import DBus

public struct Service {
  public let uuid: String
  /// Where it starts in the attribute table. Paired phones remember that, and BlueZ would move it at each registration.
  public let handle: UInt16
  public let characteristics: [Characteristic]

  public init(_ uuid: String, at handle: UInt16, _ characteristics: [Characteristic]) {
    self.uuid = uuid
    self.handle = handle
    self.characteristics = characteristics
  }

  fileprivate var properties: [String: Value] {
    ["UUID": .string(uuid), "Primary": .bool(true), "Handle": .uint16(handle)]
  }
}

/// Its flags follow from which handlers it has.
public struct Characteristic {
  /// Who is asking.
  public struct Request {
    /// The device's object path.
    public let device: String
    public let mtu: Int?
  }

  public let uuid: String
  /// Nil refuses the read.
  let read: ((Request) -> [UInt8]?)?
  let write: (([UInt8], Request) -> Void)?
  /// True for each new subscriber, false when the last has gone.
  let subscribed: ((Bool) -> Void)?

  public init(
    _ uuid: String, read: ((Request) -> [UInt8]?)? = nil, write: (([UInt8], Request) -> Void)? = nil,
    subscribed: ((Bool) -> Void)? = nil
  ) {
    self.uuid = uuid
    self.read = read
    self.write = write
    self.subscribed = subscribed
  }

  func flags(needsPairing: Bool) -> [String] {
    let uses = [("read", read != nil), ("write", write != nil), ("notify", subscribed != nil)].filter(\.1).map(\.0)
    return uses + (write == nil ? [] : ["write-without-response"])
      + (needsPairing ? uses.map { "encrypt-authenticated-\($0)" } : [])
  }
}

/// A GATT application as D-Bus objects.
struct Application {
  let root: String
  let services: [Service]
  let needsPairing: Bool

  static let characteristicInterface: String = "org.bluez.GattCharacteristic1"

  private var located: [(path: String, service: String, characteristic: Characteristic)] {
    services.enumerated().flatMap { number, service in
      service.characteristics.enumerated().map {
        ("\(root)/service\(number)/char\($0)", "\(root)/service\(number)", $1)
      }
    }
  }

  var characteristics: [String: Characteristic] {
    Dictionary(uniqueKeysWithValues: located.map { ($0.path, $0.characteristic) })
  }

  var objects: [(path: String, interface: String, properties: [String: Value])] {
    services.enumerated().map {
      ("\(root)/service\($0)", "org.bluez.GattService1", $1.properties)
    }
      + located.map { path, service, characteristic in
        let flags = characteristic.flags(needsPairing: needsPairing)
        return (
          path, Self.characteristicInterface,
          ["UUID": .string(characteristic.uuid), "Service": .path(service), "Flags": .strings(flags)]
        )
      }
  }

  var managedObjects: Value {
    .dictionary(
      signature: "oa{sa{sv}}",
      objects.map {
        Value.Pair(
          .path($0.path),
          .dictionary(signature: "sa{sv}", [Value.Pair(.string($0.interface), .properties($0.properties))]))
      })
  }
}

extension Characteristic {
  /// Nil for a call that is not a characteristic's.
  func serve(_ member: String, _ arguments: Arguments) -> Result<[Value], BusError>? {
    let options = arguments[member == "WriteValue" ? 1 : 0]
    let request = Request(device: options["device"]?.text ?? "", mtu: options["mtu"]?.integer)
    switch member {
    case "WriteValue":
      write?(arguments[0].bytes ?? [], request)
    case "StartNotify", "StopNotify":
      subscribed?(member == "StartNotify")
    case "ReadValue":
      return read?(request).map { .success([.bytes(Array($0.dropFirst(options["offset"]?.integer ?? 0)))]) }
        ?? .failure(.notAuthorized)
    default:
      return nil
    }
    return .success([])
  }
}
