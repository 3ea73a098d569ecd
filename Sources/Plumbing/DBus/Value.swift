/// A D-Bus value, of the kinds that BlueZ uses.
public enum Value: Equatable {
  case bool(Bool)
  case uint16(UInt16)
  case uint32(UInt32)
  case string(String)
  case path(String)
  case bytes([UInt8])
  case strings([String])
  indirect case variant(Value)
  /// `signature` is that of one entry's key and value, such as `sv`; a received one has none.
  case dictionary(signature: String, [Pair])
  /// A received value of a kind that nothing here needs.
  case other

  public struct Pair: Equatable {
    public let key: Value
    public let value: Value

    public init(_ key: Value, _ value: Value) {
      self.key = key
      self.value = value
    }
  }

  /// `a{sv}`
  public static func properties(_ all: [String: Value]) -> Value {
    .dictionary(signature: "sv", all.sorted { $0.key < $1.key }.map { Pair(.string($0.key), .variant($0.value)) })
  }

  public var unwrapped: Value { if case .variant(let inner) = self { inner.unwrapped } else { self } }
  public var bool: Bool? { if case .bool(let value) = unwrapped { value } else { nil } }
  public var bytes: [UInt8]? { if case .bytes(let value) = unwrapped { value } else { nil } }

  public var integer: Int? {
    switch unwrapped {
    case .uint16(let value): Int(value)
    case .uint32(let value): Int(value)
    default: nil
    }
  }

  public var text: String? {
    switch unwrapped {
    case .string(let text), .path(let text): text
    default: nil
    }
  }

  /// A dictionary whose keys are strings or paths.
  public var entries: [String: Value] {
    guard case .dictionary(_, let pairs) = unwrapped else { return [:] }
    return Dictionary(pairs.compactMap { pair in pair.key.text.map { ($0, pair.value.unwrapped) } }) { $1 }
  }

  /// One entry, without the cost of hashing them all.
  public subscript(key: String) -> Value? {
    guard case .dictionary(_, let pairs) = unwrapped else { return nil }
    return pairs.last { $0.key.text == key }?.value.unwrapped
  }

  var signature: String {
    switch self {
    case .bool, .other: "b"
    case .uint16: "q"
    case .uint32: "u"
    case .string: "s"
    case .path: "o"
    case .bytes: "ay"
    case .strings: "as"
    case .variant: "v"
    case .dictionary(let signature, _): "a{\(signature)}"
    }
  }
}
