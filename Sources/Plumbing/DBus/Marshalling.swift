import CDBus

private func code(_ letter: Unicode.Scalar) -> Int32 { Int32(letter.value) }

extension Value {
  static func readAll(_ iterator: inout DBusMessageIter) -> [Value] {
    var values: [Value] = []
    values.reserveCapacity(3)
    while dbus_message_iter_get_arg_type(&iterator) != 0 {
      values.append(read(&iterator))
      dbus_message_iter_next(&iterator)
    }
    return values
  }

  private static func read(_ iterator: inout DBusMessageIter) -> Value {
    var basic: DBusBasicValue {
      var value = DBusBasicValue()
      dbus_message_iter_get_basic(&iterator, &value)
      return value
    }
    switch dbus_message_iter_get_arg_type(&iterator) {
    case code("b"): return .bool(basic.bool_val != 0)
    case code("q"): return .uint16(basic.u16)
    case code("u"): return .uint32(basic.u32)
    case code("s"): return .string(String(cString: basic.str))
    case code("o"): return .path(String(cString: basic.str))
    case code("v"): return .variant(inside(&iterator) { read(&$0) })
    case code("a"): return readArray(&iterator)
    default: return .other
    }
  }

  private static func readArray(_ iterator: inout DBusMessageIter) -> Value {
    let element = dbus_message_iter_get_element_type(&iterator)
    return inside(&iterator) { items in
      switch element {
      case code("y"):
        var start = UnsafePointer<UInt8>?.none
        var count = Int32(0)
        dbus_message_iter_get_fixed_array(&items, &start, &count)
        return .bytes(Array(UnsafeBufferPointer(start: start, count: Int(count))))
      case code("s"):
        return .strings(readAll(&items).compactMap(\.text))
      case code("e"):
        var pairs: [Pair] = []
        pairs.reserveCapacity(4)
        while dbus_message_iter_get_arg_type(&items) != 0 {
          inside(&items) { entry in
            let key = read(&entry)
            dbus_message_iter_next(&entry)
            pairs.append(Pair(key, read(&entry)))
          }
          dbus_message_iter_next(&items)
        }
        return .dictionary(signature: "", pairs)
      default:
        return .other
      }
    }
  }

  private static func inside<Result>(_ iterator: inout DBusMessageIter, _ body: (inout DBusMessageIter) -> Result)
    -> Result
  {
    var inner = DBusMessageIter()
    dbus_message_iter_recurse(&iterator, &inner)
    return body(&inner)
  }

  /// libdbus aborts on a bad string or path. A Swift string is always UTF-8, so only paths need checking.
  var isSendable: Bool {
    switch self {
    case .path(let path): dbus_validate_path(path, nil) != 0
    case .variant(let inner): inner.isSendable
    case .dictionary(let signature, let pairs):
      pairs.allSatisfy {
        $0.key.isSendable && $0.value.isSendable && $0.key.signature + $0.value.signature == signature
      }
    case .other: false
    default: true
    }
  }

  func append(to iterator: inout DBusMessageIter) {
    switch self {
    case .bool(let value): Self.append(dbus_bool_t(value ? 1 : 0), as: "b", to: &iterator)
    case .uint16(let value): Self.append(value, as: "q", to: &iterator)
    case .uint32(let value): Self.append(value, as: "u", to: &iterator)
    case .string(let text): text.withCString { Self.append($0, as: "s", to: &iterator) }
    case .path(let path): path.withCString { Self.append($0, as: "o", to: &iterator) }
    case .bytes(let bytes):
      Self.container("a", "y", in: &iterator) { for byte in bytes { Self.append(byte, as: "y", to: &$0) } }
    case .strings(let all):
      Self.container("a", "s", in: &iterator) { for text in all { Value.string(text).append(to: &$0) } }
    case .variant(let inner): Self.container("v", inner.signature, in: &iterator) { inner.append(to: &$0) }
    case .other: break
    case .dictionary(let signature, let pairs):
      Self.container("a", "{\(signature)}", in: &iterator) { entries in
        for pair in pairs {
          Self.container("e", nil, in: &entries) { entry in
            pair.key.append(to: &entry)
            pair.value.append(to: &entry)
          }
        }
      }
    }
  }

  private static func append<Basic>(_ value: Basic, as letter: Unicode.Scalar, to iterator: inout DBusMessageIter) {
    _ = withUnsafePointer(to: value) { dbus_message_iter_append_basic(&iterator, code(letter), $0) }
  }

  private static func container(
    _ letter: Unicode.Scalar, _ contents: String?, in iterator: inout DBusMessageIter,
    _ fill: (inout DBusMessageIter) -> Void
  ) {
    var inner = DBusMessageIter()
    guard dbus_message_iter_open_container(&iterator, code(letter), contents, &inner) != 0 else { return }
    fill(&inner)
    dbus_message_iter_close_container(&iterator, &inner)
  }
}
